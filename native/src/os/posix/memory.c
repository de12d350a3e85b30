#include "os/memory.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef GATUN_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif

enum { HUGE_PAGE_BYTES = 2 << 20 };

static size_t page_bytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

uint64_t memory_physical_bytes(void) {
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * page_bytes();
}

static bool is_mapped(size_t bytes) {
#ifdef GATUN_ADDRESS_SANITIZER
    bytes = 0; /* It guards the heap alone. */
#endif
    return bytes >= HUGE_PAGE_BYTES;
}

void *memory_allocate(size_t bytes) {
    if (!is_mapped(bytes)) {
        void *block = NULL;
        return posix_memalign(&block, MEMORY_ALIGNMENT, bytes) == 0 ? block : NULL;
    }
    bytes += -bytes % page_bytes();
    char *mapped = mmap(NULL, bytes + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) {
        return NULL;
    }
    size_t before = -(uintptr_t)mapped % HUGE_PAGE_BYTES;
    if (before > 0) {
        (void)munmap(mapped, before);
    }
    (void)munmap(mapped + before + bytes, HUGE_PAGE_BYTES - before);
#ifdef MADV_HUGEPAGE
    (void)madvise(mapped + before, bytes, MADV_HUGEPAGE);
#endif
    return mapped + before;
}

void memory_free(void *block, size_t bytes) {
    if (is_mapped(bytes)) {
        (void)munmap(block, bytes);
    } else {
        free(block);
    }
}

void memory_trim(void) {
#ifdef __GLIBC__
    (void)malloc_trim(0);
#endif
}

void memory_limit(void *block, size_t usable_bytes, size_t bytes) {
#ifdef GATUN_ADDRESS_SANITIZER
    __asan_unpoison_memory_region(block, usable_bytes);
    __asan_poison_memory_region((char *)block + usable_bytes, bytes - usable_bytes);
#else
    (void)block;
    (void)usable_bytes;
    (void)bytes;
#endif
}
