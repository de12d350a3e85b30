/* Fixtures for the built-in device, whose kernels here are those of kernels/probe. */
#ifndef GATUN_TESTS_BUILTIN_FIXTURES_H
#define GATUN_TESTS_BUILTIN_FIXTURES_H

#include "../check.h"

/* LARGE ints are worth many threads, and SMALL ones are not. */
enum { SMALL = 1000, LARGE = 300 * 1000 };

gatun_context *open_built_in(uint64_t flags, uint64_t threads);
gatun_kernel *find_kernel(gatun_context *context, const char *name, const char *options);

gatun_buffer *new_ints(gatun_context *context, uint64_t count);
int32_t *ints_of(gatun_buffer *buffer);

/* Whether the values are first, first + 1, and so on. */
bool counts_from(const int32_t *values, uint64_t count, int32_t first);

/* A launch is started, and then given each argument in turn. Values are packed with no alignment. */
void start_launch(gatun_launch *launch, gatun_kernel *kernel, uint64_t items);
void pass_buffer(gatun_launch *launch, gatun_buffer *buffer, uint64_t bytes);
void pass_host(gatun_launch *launch, uint64_t slot, uint64_t bytes);
void pass_value(gatun_launch *launch, const void *value, uint64_t bytes);
void pass_local(gatun_launch *launch, uint64_t bytes);

/* Starts `add`, with all its arguments, to make `out` count from `first`. */
void start_counting(gatun_launch *launch, gatun_context *context, gatun_buffer *out, uint64_t count, int32_t first);

/* The pool's threads, and those of them that are not asleep. */
int count_workers(void);
int count_wakeful_workers(void);

#endif
