/* An in-order OpenCL queue, and the events of its unfinished commands. A command's ticket counts from 1 in its queue.
 * Every function here needs the context's lock. */
#ifndef GATUN_QUEUE_H
#define GATUN_QUEUE_H

#include "opencl.h"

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

/* Makes sure that the latest command has an event, by queueing a marker if need be. */
void queue_watch(gatun_context *context, queue_id id);

/* Retires finished commands up to `ticket`, and tells whether that one is unfinished. It does not wait. */
bool queue_is_pending(gatun_context *context, queue_id id, uint64_t ticket);

/* Waits for a command and retires it. The lock is released meanwhile. */
void queue_wait(gatun_context *context, queue_id id, uint64_t ticket);

/* Waits for one ticket of each queue. On return, the failure of anything that those depended on has been noticed. */
void queue_wait_all(gatun_context *context, const uint64_t tickets[QUEUE_COUNT]);

#endif
