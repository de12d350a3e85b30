/* What the built-in device adds to the handles. */
#ifndef GATUN_BUILTIN_OBJECTS_H
#define GATUN_BUILTIN_OBJECTS_H

#include "builtin/variants.h"
#include "core/backend.h"

enum { LOCAL_BYTES = 64 << 10 };

typedef struct builtin_context {
    gatun_context base;
    uint64_t threads;
} builtin_context;

typedef struct builtin_kernel {
    gatun_kernel base;
    const variant *variant;
} builtin_kernel;

#endif
