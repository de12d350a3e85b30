/* The device times of retired commands, in a context that is profiled. */
#ifndef GATUN_TIMINGS_H
#define GATUN_TIMINGS_H

#include "queue.h"

/* One call can retire every queue's whole ring. */
enum { TIMINGS_CAPACITY = 2 * QUEUE_COUNT * QUEUE_CAPACITY };

typedef struct timings {
    gatun_timing *ring; /* NULL unless profiled */
    uint64_t added;
    uint64_t taken;
} timings;

/* Needs the context's lock. */
void timings_add(gatun_context *context, const pending_command *command);

#endif
