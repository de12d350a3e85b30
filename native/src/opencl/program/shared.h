/* The OpenCL context that a device's contexts have in common, so that they can share programs.
 *
 * PoCL before 7 aborts when two queues run programs of the same text and options at once. There a device has up to four
 * of these, each with a build option of its own and with one compute queue for all of its contexts. */
#ifndef GATUN_OPENCL_SHARED_H
#define GATUN_OPENCL_SHARED_H

#include "core/list.h"
#include "opencl/driver/device_info.h"
#include "os/thread.h"

typedef struct shared_context {
    list link;
    size_t users;
    const device *device;
    cl_context handle;
    cl_command_queue compute; /* NULL where each context has its own */
    uint64_t queue_number;    /* from 1 and unique in the process, if there is such a queue */
    _Atomic bool failed;      /* a fault can ruin an OpenCL context, so later contexts get a new one */

    mutex lock; /* guards the list, and is never held over a driver's call */
    list programs;
} shared_context;

/* Both are called inside the exit gate. */
gatun_status shared_join(const device *entry, shared_context **out, gatun_error *error);
void shared_leave(shared_context *shared);

#endif
