/* PoCL passes all code through files in a folder, and aborts the process if it cannot write, load or parse one. */
#ifndef GATUN_OPENCL_POCL_CACHE_H
#define GATUN_OPENCL_POCL_CACHE_H

#include "core/api.h"

/* Finds the folder as PoCL does. It precedes the calls below, and the caller serialises it. */
void pocl_cache_locate(void);

const char *pocl_cache_folder(void);

/* Fails with GATUN_BUILD_FAILED unless the folder will do for a build. */
gatun_status pocl_cache_check_build(gatun_error *error);

/* The latest kinds of grid for which a kernel's launch was checked. */
typedef struct checked_grids {
    _Atomic uint64_t hashes[16];
    _Atomic size_t added;
} checked_grids;

/* Checks likewise if the launch is of a kind for which PoCL may have to compile the kernel again. */
gatun_status pocl_cache_check_launch(const gatun_launch *launch, checked_grids *checked, gatun_error *error);

/* Tells whether the path is code in the folder that is empty or cut short. It deletes such a file. */
bool pocl_cache_discards(const char *path);

#endif
