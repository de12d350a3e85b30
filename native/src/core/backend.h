/* The handles of gatun.h, and the functions that a back end supplies for them. The core checks arguments, allocates
 * handles and keeps their lists. A back end's own struct for a handle starts with the one here. */
#ifndef GATUN_CORE_BACKEND_H
#define GATUN_CORE_BACKEND_H

#include "core/list.h"
#include "core/timings.h"
#include "os/thread.h"

struct gatun_context {
    const struct backend *backend;
    const gatun_device_info *device; /* lives as long as the process */
    uint64_t binary_key;

    /* Guards what follows, and what the back end adds. It is never held during a wait. */
    mutex lock;
    list buffers;
    list kernels;
    timings timings;
};

struct gatun_buffer {
    list link; /* in the context */
    gatun_context *context;
    uint64_t memory; /* GATUN_MEMORY_ */
    uint64_t bytes;
    uint64_t width; /* of an image */
    uint64_t height;
    char *address; /* NULL unless the host can reach it without a mapping */
};

struct gatun_kernel {
    list link; /* in the context */
    gatun_context *context;
    gatun_kernel_info info;
    uint64_t declared_local_bytes;
};

typedef struct host_slot {
    void *address;
    uint64_t bytes; /* 0 if no argument names it */
} host_slot;

enum { FILL_UNIT = 128 };

/* Each does the work of its namesake in gatun.h, on checked arguments and without the context's lock. A function that
 * fills a new handle gets it zeroed but for the core's part, and frees what it made if it fails. */
typedef struct backend {
    size_t context_bytes;
    size_t buffer_bytes;
    size_t kernel_bytes;

    gatun_status (*devices_list)(uint64_t flags, gatun_device_info *devices, uint64_t capacity, uint64_t *count,
                                 gatun_error *error);

    gatun_status (*context_create)(gatun_context *context, uint64_t index, uint64_t threads, gatun_error *error);

    gatun_status (*buffer_create)(gatun_buffer *buffer, gatun_error *error);
    void (*buffer_release)(gatun_buffer *buffer);
    gatun_status (*buffer_zero)(gatun_buffer *buffer, uint64_t bytes, gatun_error *error);
    gatun_status (*buffer_copy)(uint64_t kind, gatun_buffer *from, uint64_t from_offset, gatun_buffer *to,
                                uint64_t to_offset, uint64_t bytes, gatun_error *error); /* kind: GATUN_COMMAND_ */
    gatun_status (*buffer_map)(gatun_buffer *buffer, uint64_t offset, uint64_t bytes, uint64_t access, void **address,
                               gatun_error *error);
    gatun_status (*buffer_unmap)(gatun_buffer *buffer, void *address, uint64_t bytes, uint64_t access,
                                 gatun_error *error);

    gatun_status (*kernel_build)(gatun_kernel *kernel, const gatun_build *build, gatun_error *error);
    gatun_status (*kernel_binary)(gatun_kernel *kernel, char *out, uint64_t capacity, uint64_t *bytes,
                                  gatun_error *error);
    gatun_status (*kernel_parameter)(gatun_kernel *kernel, uint64_t index, gatun_parameter *out, gatun_error *error);

    gatun_status (*launch_queued)(const gatun_launch *launch, gatun_error *error);
    gatun_status (*launch_on_host)(const gatun_launch *launch, const host_slot slots[], gatun_error *error);

    /* NULL where there is nothing to do, as when every command is finished once its call returns. */
    void (*context_release)(gatun_context *context); /* after its buffers and kernels */
    gatun_status (*context_finish)(gatun_context *context, gatun_error *error);
    uint64_t (*context_backlog)(gatun_context *context); /* also adds the timings of commands that have finished */
    void (*buffer_recycle)(gatun_buffer *buffer);
    bool (*buffer_busy)(gatun_buffer *buffer);
    gatun_status (*buffer_wait)(gatun_buffer *buffer, gatun_error *error);
    void (*kernel_release)(gatun_kernel *kernel);
} backend;

static inline bool context_has(const gatun_context *context, uint64_t feature) {
    return (context->device->features & feature) != 0;
}

static inline bool buffer_is_image(const gatun_buffer *buffer) {
    return buffer->memory == GATUN_MEMORY_IMAGE_F32 || buffer->memory == GATUN_MEMORY_IMAGE_F16;
}

#endif
