/* The life of a context. */
#ifndef GATUN_CORE_CONTEXT_H
#define GATUN_CORE_CONTEXT_H

#include "core/backend.h"

/* gatun_context_create, once the back end is known. */
gatun_status context_create(const backend *maker, uint64_t index, uint64_t flags, uint64_t threads, gatun_context **out,
                            gatun_error *error);

#endif
