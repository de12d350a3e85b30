/* The ELF libraries in the process, and the tables through which they call each other. */
#ifndef GATUN_OS_LINUX_LOADED_H
#define GATUN_OS_LINUX_LOADED_H

#include "os/library.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct loaded {
    const char *path;
    const char *name; /* by which other libraries need it */
    uintptr_t base;
    uintptr_t dynamic;
    uintptr_t from;
    uintptr_t to;
    uintptr_t read_only_from; /* the pages that the dynamic linker protects after relocation */
    uintptr_t read_only_to;
} loaded;

typedef struct redirection {
    const char *import;
    any_function replacement; /* NULL leaves it as it is */
} redirection;

/* Visits the libraries in the order of their loading. The dynamic linker is locked meanwhile, so `visit` must not call
 * it. */
void loaded_each(void (*visit)(const loaded *library, void *state), void *state);

static inline bool loaded_holds(const loaded *library, uintptr_t address) {
    return address >= library->from && address < library->to;
}

bool loaded_needs(const loaded *library, const loaded *dependency);

/* Tells whether the library has any of these imports. It is for a visitor alone, whose lock keeps two threads from
 * changing one page's protection. It changes nothing without glibc. */
bool loaded_redirect(const loaded *library, const redirection wanted[], size_t count);

#endif
