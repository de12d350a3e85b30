/* The back end that needs no driver: kernels that were compiled with the library, run on the host's own threads. */
#ifndef GATUN_BUILTIN_BACKEND_H
#define GATUN_BUILTIN_BACKEND_H

#include "core/backend.h"

extern const backend builtin_backend;

#endif
