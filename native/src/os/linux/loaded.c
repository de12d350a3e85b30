#include "os/linux/loaded.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __x86_64__
enum { CALL_SLOT = R_X86_64_JUMP_SLOT, ADDRESS_SLOT = R_X86_64_GLOB_DAT };
#else
enum { CALL_SLOT = R_AARCH64_JUMP_SLOT, ADDRESS_SLOT = R_AARCH64_GLOB_DAT };
#endif

#ifdef __GLIBC__
enum { CAN_REDIRECT = true };
#else
enum { CAN_REDIRECT = false };
#endif

static uintptr_t page_of(uintptr_t address) {
    return address & ~((uintptr_t)sysconf(_SC_PAGESIZE) - 1);
}

static uint64_t dynamic_value(const loaded *library, int64_t tag) {
    for (const Elf64_Dyn *entry = (const Elf64_Dyn *)library->dynamic; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag) {
            return entry->d_un.d_val;
        }
    }
    return 0;
}

/* glibc makes these addresses absolute, except in a read-only dynamic section. */
static const void *dynamic_table(const loaded *library, int64_t tag) {
    uintptr_t address = dynamic_value(library, tag);
    return (const void *)(address < library->base ? library->base + address : address);
}

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

typedef struct tour {
    void (*visit)(const loaded *library, void *state);
    void *state;
} tour;

static int describe(struct dl_phdr_info *info, size_t size, void *argument) {
    (void)size;
    loaded library = {.path = info->dlpi_name, .base = info->dlpi_addr, .from = UINTPTR_MAX};
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[i];
        uintptr_t start = library.base + segment->p_vaddr;
        if (segment->p_type == PT_LOAD) {
            library.from = start < library.from ? start : library.from;
            library.to = start + segment->p_memsz;
        } else if (segment->p_type == PT_DYNAMIC) {
            library.dynamic = start;
        } else if (segment->p_type == PT_GNU_RELRO) {
            library.read_only_from = page_of(start);
            library.read_only_to = page_of(start + segment->p_memsz);
        }
    }
    /* The program itself has no path. */
    if (library.dynamic != 0 && library.path[0] != '\0') {
        uint64_t name = dynamic_value(&library, DT_SONAME);
        library.name = name != 0 ? (const char *)dynamic_table(&library, DT_STRTAB) + name : file_name(library.path);
        const tour *round = argument;
        round->visit(&library, round->state);
    }
    return 0;
}

void loaded_each(void (*visit)(const loaded *library, void *state), void *state) {
    (void)dl_iterate_phdr(describe, &(tour){visit, state});
}

bool loaded_needs(const loaded *library, const loaded *dependency) {
    const char *names = dynamic_table(library, DT_STRTAB);
    for (const Elf64_Dyn *entry = (const Elf64_Dyn *)library->dynamic; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_NEEDED && strcmp(file_name(names + entry->d_un.d_val), dependency->name) == 0) {
            return true;
        }
    }
    return false;
}

static void write_slot(const loaded *library, uintptr_t slot, any_function replacement) {
    bool read_only = slot >= library->read_only_from && slot < library->read_only_to;
    void *page = (void *)page_of(slot);
    if (!CAN_REDIRECT || replacement == NULL || (read_only && mprotect(page, 1, PROT_READ | PROT_WRITE) != 0)) {
        return;
    }
    *(volatile any_function *)slot = replacement;
    if (read_only) {
        (void)mprotect(page, 1, PROT_READ);
    }
}

static bool redirect_table(const loaded *library, int64_t table_tag, int64_t size_tag, const redirection wanted[],
                           size_t count) {
    const char *names = dynamic_table(library, DT_STRTAB);
    const Elf64_Sym *symbols = dynamic_table(library, DT_SYMTAB);
    const Elf64_Rela *relocations = dynamic_table(library, table_tag);
    size_t length = dynamic_value(library, size_tag) / sizeof *relocations;
    bool found = false;
    /* The leading relocations, most of a large library's, name no symbol. */
    for (size_t i = table_tag == DT_RELA ? dynamic_value(library, DT_RELACOUNT) : 0; i < length; i++) {
        uint64_t type = ELF64_R_TYPE(relocations[i].r_info);
        for (size_t j = 0; j < count && (type == CALL_SLOT || type == ADDRESS_SLOT); j++) {
            if (strcmp(names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name, wanted[j].import) == 0) {
                found = true;
                write_slot(library, library->base + relocations[i].r_offset, wanted[j].replacement);
            }
        }
    }
    return found;
}

bool loaded_redirect(const loaded *library, const redirection wanted[], size_t count) {
    bool called = redirect_table(library, DT_JMPREL, DT_PLTRELSZ, wanted, count);
    return redirect_table(library, DT_RELA, DT_RELASZ, wanted, count) || called;
}
