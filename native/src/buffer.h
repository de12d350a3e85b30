#ifndef GATUN_BUFFER_H
#define GATUN_BUFFER_H

#include "list.h"
#include "queue.h"

struct gatun_buffer {
    list link; /* in the context */
    gatun_context *context;
    cl_mem handle;
    uint64_t memory; /* GATUN_MEMORY_ */
    uint64_t bytes;
    uint64_t width; /* of an image */
    uint64_t height;
    char *staging_address;

    /* Its history, under the context's lock: the latest tickets in each queue, and the latest serials. */
    uint64_t used[QUEUE_COUNT];
    uint64_t written[QUEUE_COUNT];
    uint64_t written_serial;
    uint64_t mapped_serial;
    bool lost;
};

static inline bool buffer_is_image(const gatun_buffer *buffer) {
    return buffer->memory == GATUN_MEMORY_IMAGE_F32 || buffer->memory == GATUN_MEMORY_IMAGE_F16;
}

/* Fails unless the buffer is not an image and holds `bytes` bytes, at least one, at `offset`. */
gatun_status buffer_check_range(const gatun_buffer *buffer, uint64_t offset, uint64_t bytes, gatun_error *error);

#endif
