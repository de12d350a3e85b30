/* The kernels that were compiled into the library. cmake/Kernels.cmake writes the table. */
#ifndef GATUN_BUILTIN_VARIANTS_H
#define GATUN_BUILTIN_VARIANTS_H

#include "builtin/parameters.h"

#include <stdint.h>

/* Runs one work-item. An argument is the address of its memory, or of its value at any alignment. */
typedef void variant_entry(const void *const arguments[]);

typedef struct variant {
    const char *name;
    const char *options;
    variant_entry *entry;
    const int32_t *parameters; /* up to PARAMETER_END */
} variant;

/* The last has no name. */
extern const variant VARIANTS[];

#endif
