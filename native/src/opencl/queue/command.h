/* Orders a command after the earlier ones on its buffers, whichever queues those went to. With the context's lock held,
 * the caller runs command_prepare, then the clEnqueue function, then command_submitted. */
#ifndef GATUN_OPENCL_COMMAND_H
#define GATUN_OPENCL_COMMAND_H

#include "opencl/objects.h"

typedef struct buffer_use {
    gatun_buffer *buffer;
    bool writes;
} buffer_use;

typedef struct command {
    uint64_t kind; /* GATUN_COMMAND_ */
    uint64_t detail;
    queue_id queue; /* QUEUE_READY becomes another if the command has to wait */
    const buffer_use *uses;
    size_t use_count;

    /* For the clEnqueue function. */
    cl_command_queue handle;
    cl_uint wait_count;
    cl_event wait_list[QUEUE_COUNT];
    bool unwatched; /* it asks for no event */
    cl_event event;
} command;

/* The last three arguments of a clEnqueue function. */
#define COMMAND_EVENTS(next)                                                                                           \
    (next).wait_count, (next).wait_count > 0 ? (next).wait_list : NULL, (next).unwatched ? NULL : &(next).event

/* Fails if a buffer is lost. If the queue is full, it releases the lock and waits for room. */
gatun_status command_prepare(gatun_context *context, command *next, gatun_error *error);

/* Takes the result of the function `call`; on success it records the command and starts the device on it. */
gatun_status command_submitted(gatun_context *context, const command *next, const char *call, cl_int code,
                               gatun_error *error);

#endif
