#include "os/linux/imports.h"

#include <stdint.h>

#if defined(__GLIBC__) && (defined(__x86_64__) || defined(__aarch64__))

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __x86_64__
enum { CALL_SLOT = R_X86_64_JUMP_SLOT, ADDRESS_SLOT = R_X86_64_GLOB_DAT };
#else
enum { CALL_SLOT = R_AARCH64_JUMP_SLOT, ADDRESS_SLOT = R_AARCH64_GLOB_DAT };
#endif

enum { MAX_DEPENDENCIES = 512 };

typedef struct object {
    uintptr_t base;
    const Elf64_Dyn *dynamic;
    uintptr_t read_only_from; /* the pages that the dynamic linker protects after relocation */
    uintptr_t read_only_to;
} object;

typedef struct walk {
    const Elf64_Dyn *driver;
    const char *function;
    uintptr_t replacement;
    size_t needed_count;
    const char *needed[MAX_DEPENDENCIES];
} walk;

static uintptr_t page_of(uintptr_t address) {
    return address & ~((uintptr_t)sysconf(_SC_PAGESIZE) - 1);
}

static object describe(const struct dl_phdr_info *info) {
    object result = {.base = info->dlpi_addr};
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[i];
        uintptr_t start = result.base + segment->p_vaddr;
        if (segment->p_type == PT_DYNAMIC) {
            result.dynamic = (const Elf64_Dyn *)start;
        } else if (segment->p_type == PT_GNU_RELRO) {
            result.read_only_from = page_of(start);
            result.read_only_to = page_of(start + segment->p_memsz);
        }
    }
    return result;
}

static uint64_t dynamic_value(const object *library, int64_t tag) {
    for (const Elf64_Dyn *entry = library->dynamic; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag) {
            return entry->d_un.d_val;
        }
    }
    return 0;
}

/* glibc makes these addresses absolute, except in a read-only dynamic section. */
static const void *dynamic_table(const object *library, int64_t tag) {
    uintptr_t address = dynamic_value(library, tag);
    return (const void *)(address < library->base ? library->base + address : address);
}

static void redirect(const object *library, uintptr_t slot, uintptr_t replacement) {
    bool read_only = slot >= library->read_only_from && slot < library->read_only_to;
    void *page = (void *)page_of(slot);
    if (read_only && mprotect(page, 1, PROT_READ | PROT_WRITE) != 0) {
        return;
    }
    *(volatile uintptr_t *)slot = replacement;
    if (read_only) {
        (void)mprotect(page, 1, PROT_READ);
    }
}

static void redirect_imports(const walk *state, const object *library, int64_t table_tag, int64_t size_tag) {
    const char *names = dynamic_table(library, DT_STRTAB);
    const Elf64_Sym *symbols = dynamic_table(library, DT_SYMTAB);
    const Elf64_Rela *relocations = dynamic_table(library, table_tag);
    size_t count = dynamic_value(library, size_tag) / sizeof *relocations;
    /* The leading relocations, most of a large library's, name no symbol. */
    for (size_t i = table_tag == DT_RELA ? dynamic_value(library, DT_RELACOUNT) : 0; i < count; i++) {
        uint64_t type = ELF64_R_TYPE(relocations[i].r_info);
        if ((type == CALL_SLOT || type == ADDRESS_SLOT) &&
            strcmp(names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name, state->function) == 0) {
            redirect(library, library->base + relocations[i].r_offset, state->replacement);
        }
    }
}

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

static bool is_needed(const walk *state, const char *path) {
    for (size_t i = 0; i < state->needed_count; i++) {
        if (strcmp(file_name(state->needed[i]), file_name(path)) == 0) {
            return true;
        }
    }
    return false;
}

/* Objects come in load order, so a dependency that is met after the driver was loaded for it. Those that the process
 * already had come earlier, and one that another thread loads meanwhile is not among the needed. */
static int visit(struct dl_phdr_info *info, size_t size, void *argument) {
    (void)size;
    walk *state = argument;
    object library = describe(info);
    if (library.dynamic == NULL || (library.dynamic != state->driver && !is_needed(state, info->dlpi_name))) {
        return 0;
    }
    redirect_imports(state, &library, DT_JMPREL, DT_PLTRELSZ);
    redirect_imports(state, &library, DT_RELA, DT_RELASZ);
    const char *names = dynamic_table(&library, DT_STRTAB);
    for (const Elf64_Dyn *entry = library.dynamic; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_NEEDED && state->needed_count < MAX_DEPENDENCIES) {
            state->needed[state->needed_count++] = names + entry->d_un.d_val;
        }
    }
    return 0;
}

void imports_redirect(void *library, const char *function, any_function replacement) {
    struct link_map *map = NULL;
    if (dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) == 0) {
        walk state = {.driver = map->l_ld, .function = function, .replacement = (uintptr_t)replacement};
        (void)dl_iterate_phdr(visit, &state);
    }
}

#else

void imports_redirect(void *library, const char *function, any_function replacement) {
    (void)library;
    (void)function;
    (void)replacement;
}

#endif
