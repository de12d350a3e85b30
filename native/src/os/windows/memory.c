#include "os/memory.h"

#include <malloc.h>
#include <windows.h>

uint64_t memory_physical_bytes(void) {
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    (void)GlobalMemoryStatusEx(&status);
    return status.ullTotalPhys;
}

/* The heap itself takes a large block from the system, and gives it back. Huge pages would need a privilege. */
void *memory_allocate(size_t bytes) {
    return _aligned_malloc(bytes, MEMORY_ALIGNMENT);
}

void memory_free(void *block, size_t bytes) {
    (void)bytes;
    _aligned_free(block);
}

void memory_trim(void) {
    (void)_heapmin();
}

void memory_limit(void *block, size_t usable_bytes, size_t bytes) {
    (void)block, (void)usable_bytes, (void)bytes;
}
