/* The process's one pool of threads, which help callers with large jobs and otherwise sleep. */
#ifndef GATUN_BUILTIN_POOL_H
#define GATUN_BUILTIN_POOL_H

#include "core/api.h"

#include <stdatomic.h>

enum { POOL_STACK_BYTES = 2 << 20 };

/* Work in pieces that can be done in any order. The caller sets the first three members and zeroes the rest. */
typedef struct job {
    void (*work)(struct job *self); /* each thread calls it once, and it calls job_take until that fails */
    uint64_t pieces;
    uint64_t bytes; /* that the job touches: the measure of how many threads it is worth */
    uint64_t pieces_per_take;
    atomic_uint_fast64_t taken;
} job;

/* Each context opens the pool and closes it. The last to close it waits for its threads to end. */
void pool_open(void);
void pool_close(void);

/* Hands out the pieces from *first up to *end, unless none is left. */
bool job_take(job *self, uint64_t *first, uint64_t *end);

/* Does the job on up to `threads` threads, the caller's among them, which never waits for the pool to be free. It
 * takes no more than its share of the cores among the callers. A small job touches nothing that other threads share. */
void pool_run(job *self, uint64_t threads);

#endif
