/* A kernel gets a part of a buffer as a sub-buffer. But PoCL 7 frees those on its own threads, while the next command
 * on the buffer reads their list without a lock, and then aborts. There a kernel gets a copy of the part instead. */
#ifndef GATUN_OPENCL_REGIONS_H
#define GATUN_OPENCL_REGIONS_H

#include "opencl/objects.h"

static inline bool is_region(const gatun_argument *argument) {
    return argument->kind == GATUN_ARGUMENT_BUFFER && argument->buffer != NULL && argument->offset != 0;
}

bool regions_need_copies(const gatun_launch *launch);

/* Makes the launch on copies, and queues the return of the written ones. `memory` is NULL for a queued launch. */
gatun_status regions_launch_on_copies(const gatun_launch *launch, const host_slot memory[], gatun_error *error);

#endif
