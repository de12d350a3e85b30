/* Fixtures for OpenCL. */
#ifndef GATUN_TESTS_SUPPORT_H
#define GATUN_TESTS_SUPPORT_H

#include "check.h"

/* The fixtures' buffers hold COUNT ints. */
enum { COUNT = 1024, BYTES = COUNT * sizeof(int32_t), READ_WRITE = GATUN_ACCESS_READ | GATUN_ACCESS_WRITE };

/* The kernels `add(const int *in, int *out, int amount)`, `sum_pixels` and `reverse`. */
extern const char SOURCE[];

/* The device under test: the first GPU, or else the first device. */
const gatun_device_info *test_device(void);
uint64_t test_device_index(void);

gatun_context *open_context(uint64_t flags);

/* Also checks that no OpenCL object has outlived it. */
void close_last_context(gatun_context *context);

gatun_build source_build(const char *source, const char *name);
gatun_kernel *build_kernel(gatun_context *context, const char *name);

gatun_buffer *new_buffer(gatun_context *context, uint64_t memory);
int32_t *staged_values(gatun_buffer *staging);

/* A sequence from `first` is first, first + 1, and so on. */
void fill_sequence(int32_t *values, int32_t first);
bool is_sequence(const int32_t *values, int32_t first);
gatun_status write_sequence(gatun_buffer *buffer, int32_t first);

/* Either fails, or ends the test unless the buffer holds the sequence. */
gatun_status expect_sequence(gatun_buffer *buffer, int32_t first);

gatun_buffer *new_sequence(gatun_context *context, int32_t first);

/* Prepares `add` over COUNT items. */
void prepare_add(gatun_launch *launch, gatun_kernel *add, gatun_buffer *in, gatun_buffer *out, int32_t amount);
gatun_status queue_add(gatun_kernel *add, gatun_buffer *in, gatun_buffer *out, int32_t amount);

gatun_argument host_argument(uint64_t slot, uint32_t access);

#endif
