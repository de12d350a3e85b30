/* An in-order OpenCL queue, and the events of its unfinished commands. A command's ticket counts from 1 in its queue.
 * Every function here needs the context's lock. */
#ifndef GATUN_OPENCL_QUEUE_H
#define GATUN_OPENCL_QUEUE_H

#include "opencl/objects.h"

/* Makes sure that the latest command has an event, by queueing a marker if need be. */
void queue_watch(gatun_context *context, queue_id id);

/* Retires finished commands up to `ticket`, and tells whether that one is unfinished. It does not wait. */
bool queue_is_pending(gatun_context *context, queue_id id, uint64_t ticket);

/* Retires every finished command, and tells whether none is left. It does not wait. */
bool queue_all_idle(gatun_context *context);

/* Waits for a command and retires it. The lock is released meanwhile. */
void queue_wait(gatun_context *context, queue_id id, uint64_t ticket);

/* Waits for one ticket of each queue. On return, the failure of anything that those depended on has been noticed. */
void queue_wait_all(gatun_context *context, const uint64_t tickets[QUEUE_COUNT]);

#endif
