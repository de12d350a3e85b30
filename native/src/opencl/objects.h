/* What the OpenCL back end adds to each handle. All that changes is under the context's lock. */
#ifndef GATUN_OPENCL_OBJECTS_H
#define GATUN_OPENCL_OBJECTS_H

#include "core/backend.h"
#include "opencl/driver/pocl_cache.h"
#include "opencl/program/program.h"

typedef enum queue_id {
    QUEUE_COMPUTE,
    QUEUE_UPLOAD,
    QUEUE_DOWNLOAD,
    QUEUE_READY, /* for commands that depend on nothing unfinished, so that they wait behind nothing that does */
    QUEUE_COUNT
} queue_id;

enum { QUEUE_CAPACITY = 1024 };

typedef struct pending_command {
    cl_event event;  /* NULL while it is the only unfinished command, if nothing has needed to watch it */
    uint64_t serial; /* its place among all the context's commands */
    uint64_t kind;   /* GATUN_COMMAND_ */
    uint64_t detail;
} pending_command;

typedef struct queue {
    cl_command_queue handle;
    uint64_t submitted;
    uint64_t retired;
    pending_command ring[QUEUE_CAPACITY];
} queue;

static inline pending_command *queue_slot(queue *line, uint64_t ticket) {
    return &line->ring[ticket % QUEUE_CAPACITY];
}

typedef struct failures {
    bool unreported;
    gatun_error latest;
    uint64_t spoiled_from; /* the serials that the latest failure accounts for */
    uint64_t spoiled_to;
} failures;

typedef struct context_state {
    gatun_context base;
    list link; /* in the exit gate */
    const device *device;
    shared_context *shared;
    uint64_t last_serial;
    failures failures;
    queue queues[QUEUE_COUNT];
} context_state;

typedef struct buffer_state {
    gatun_buffer base;
    cl_mem handle;

    /* Its history: the latest tickets in each queue, and the latest serials. */
    uint64_t used[QUEUE_COUNT];
    uint64_t written[QUEUE_COUNT];
    uint64_t written_serial;
    uint64_t mapped_serial;
    bool lost;
} buffer_state;

typedef struct kernel_state {
    gatun_kernel base;
    program *program;
    cl_kernel handle;
    checked_grids checked; /* needs no lock */
} kernel_state;

/* The whole of which a handle is the start. */
/* clang-format off */
#define STATE(handle) _Generic((handle), \
    gatun_context *: (context_state *)(handle), \
    const gatun_context *: (const context_state *)(handle), \
    gatun_buffer *: (buffer_state *)(handle), \
    const gatun_buffer *: (const buffer_state *)(handle), \
    gatun_kernel *: (kernel_state *)(handle), \
    const gatun_kernel *: (const kernel_state *)(handle))
/* clang-format on */

#endif
