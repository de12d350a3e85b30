/* The times of a profiled context's finished commands, oldest first. The context's lock guards them. */
#ifndef GATUN_CORE_TIMINGS_H
#define GATUN_CORE_TIMINGS_H

#include "core/api.h"

enum { TIMINGS_CAPACITY = 8192 };

typedef struct timings {
    gatun_timing *ring; /* NULL unless profiled */
    uint64_t added;
    uint64_t taken;
} timings;

/* A full store drops the timing. */
static inline void timings_add(timings *store, gatun_timing timing) {
    if (store->added - store->taken < TIMINGS_CAPACITY) {
        store->ring[store->added++ % TIMINGS_CAPACITY] = timing;
    }
}

#endif
