#ifndef GATUN_CONTEXT_H
#define GATUN_CONTEXT_H

#include "devices.h"
#include "failure.h"
#include "list.h"
#include "os/thread.h"
#include "queue.h"
#include "timings.h"

struct gatun_context {
    list link; /* in the exit gate */
    const device *device;
    cl_context handle;

    /* Guards what follows, the buffers' histories and the kernels' arguments. It is never held during a wait. */
    mutex lock;
    list buffers;
    list kernels;
    uint64_t last_serial;
    failures failures;
    timings timings;
    queue queues[QUEUE_COUNT];
};

static inline bool context_has(const gatun_context *context, uint64_t feature) {
    return (context->device->info.features & feature) != 0;
}

#endif
