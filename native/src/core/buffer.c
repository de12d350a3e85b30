#include "core/buffer.h"

#include "core/error.h"
#include "os/memory.h"

#include <stdlib.h>

gatun_status buffer_check_range(const gatun_buffer *buffer, uint64_t offset, uint64_t bytes, gatun_error *error) {
    if (buffer_is_image(buffer)) {
        return FAIL(error, GATUN_INVALID_ARGUMENT, "An image has no range of bytes; expected a buffer");
    }
    if (bytes == 0 || offset > buffer->bytes || bytes > buffer->bytes - offset) {
        return FAIL(error, GATUN_INVALID_ARGUMENT,
                    "%" PRIu64 " bytes at offset %" PRIu64 " are not a range of a buffer of %" PRIu64 " bytes", bytes,
                    offset, buffer->bytes);
    }
    return GATUN_OK;
}

static gatun_status check_device_range(const gatun_buffer *buffer, uint64_t offset, uint64_t bytes,
                                       gatun_error *error) {
    if (buffer->memory == GATUN_MEMORY_STAGING) {
        return FAIL(error, GATUN_INVALID_ARGUMENT, "Staging memory can only be copied; expected device memory");
    }
    return buffer_check_range(buffer, offset, bytes, error);
}

static gatun_status check_size(const gatun_buffer *buffer, gatun_error *error) {
    const gatun_device_info *limits = buffer->context->device;
    if (buffer->memory > GATUN_MEMORY_IMAGE_F16) {
        return FAIL(error, GATUN_INVALID_ARGUMENT, "There is no kind of memory %" PRIu64, buffer->memory);
    }
    bool image = buffer_is_image(buffer);
    if (buffer->width == 0 || buffer->height == 0 || (!image && buffer->height != 1)) {
        return FAIL(error, GATUN_INVALID_ARGUMENT,
                    "Cannot allocate %" PRIu64 " x %" PRIu64
                    "; expected positive sizes, and a height of 1 for a buffer",
                    buffer->width, buffer->height);
    }
    if (image && !context_has(buffer->context, GATUN_DEVICE_IMAGES)) {
        return FAIL(error, GATUN_INVALID_ARGUMENT, "Images need an OpenCL device that supports them, which %s is not",
                    limits->name);
    }
    if (image && (buffer->width > limits->max_image_width || buffer->height > limits->max_image_height)) {
        return FAIL(error, GATUN_INVALID_ARGUMENT,
                    "An image of %" PRIu64 " x %" PRIu64 " pixels exceeds the device's limit of %" PRIu64 " x %" PRIu64,
                    buffer->width, buffer->height, limits->max_image_width, limits->max_image_height);
    }
    if (buffer->bytes > limits->max_buffer_bytes) {
        return FAIL(error, GATUN_OUT_OF_MEMORY,
                    "%" PRIu64 " bytes exceed the device's limit of %" PRIu64 " for one buffer", buffer->bytes,
                    limits->max_buffer_bytes);
    }
    return GATUN_OK;
}

gatun_status gatun_buffer_create(gatun_context *context, uint64_t memory, uint64_t width, uint64_t height,
                                 gatun_buffer **out, gatun_error *error) {
    *out = NULL;
    gatun_buffer *buffer = calloc(1, context->backend->buffer_bytes);
    if (buffer == NULL) {
        return error_no_host_memory(error);
    }
    *buffer = (gatun_buffer){.context = context, .memory = memory, .bytes = width, .width = width, .height = height};
    if (buffer_is_image(buffer)) {
        buffer->bytes = width * height * 4 * (memory == GATUN_MEMORY_IMAGE_F32 ? sizeof(float) : sizeof(uint16_t));
    }
    gatun_status status = check_size(buffer, error);
    if (status == GATUN_OK) {
        status = context->backend->buffer_create(buffer, error);
    }
    if (status != GATUN_OK) {
        free(buffer);
        return status;
    }
    mutex_lock(&context->lock);
    list_add(&context->buffers, &buffer->link);
    mutex_unlock(&context->lock);
    *out = buffer;
    return GATUN_OK;
}

void gatun_buffer_release(gatun_buffer *buffer) {
    if (buffer == NULL) {
        return;
    }
    mutex_lock(&buffer->context->lock);
    list_remove(&buffer->link);
    mutex_unlock(&buffer->context->lock);
    buffer->context->backend->buffer_release(buffer);
    free(buffer);
}

void gatun_trim_heap(void) {
    memory_trim();
}

void gatun_buffer_recycle(gatun_buffer *buffer) {
    if (buffer->context->backend->buffer_recycle != NULL) {
        buffer->context->backend->buffer_recycle(buffer);
    }
}

uint64_t gatun_buffer_address(gatun_buffer *buffer) {
    return (uintptr_t)buffer->address;
}

uint64_t gatun_buffer_busy(gatun_buffer *buffer) {
    const backend *owner = buffer->context->backend;
    return owner->buffer_busy != NULL && owner->buffer_busy(buffer);
}

gatun_status gatun_buffer_wait(gatun_buffer *buffer, gatun_error *error) {
    const backend *owner = buffer->context->backend;
    return owner->buffer_wait != NULL ? owner->buffer_wait(buffer, error) : GATUN_OK;
}

gatun_status gatun_buffer_zero(gatun_buffer *buffer, uint64_t bytes, gatun_error *error) {
    if (buffer_is_image(buffer)) {
        bytes = buffer->bytes;
    } else if (bytes % FILL_UNIT != 0) {
        return FAIL(error, GATUN_INVALID_ARGUMENT, "Cannot zero %" PRIu64 " bytes; expected a multiple of %d", bytes,
                    FILL_UNIT);
    } else if (check_device_range(buffer, 0, bytes, error) != GATUN_OK) {
        return GATUN_INVALID_ARGUMENT;
    }
    return buffer->context->backend->buffer_zero(buffer, bytes, error);
}

gatun_status gatun_buffer_copy(gatun_buffer *from, uint64_t from_offset, gatun_buffer *to, uint64_t to_offset,
                               uint64_t bytes, gatun_error *error) {
    bool upload = from->memory == GATUN_MEMORY_STAGING;
    bool download = to->memory == GATUN_MEMORY_STAGING;
    if (from == to || from->context != to->context || (upload && download)) {
        return FAIL(error, GATUN_INVALID_ARGUMENT,
                    "A copy needs two buffers of one context, at most one of them staging");
    }
    if (buffer_check_range(from, from_offset, bytes, error) != GATUN_OK ||
        buffer_check_range(to, to_offset, bytes, error) != GATUN_OK) {
        return GATUN_INVALID_ARGUMENT;
    }
    uint64_t kind = GATUN_COMMAND_COPY;
    if (upload || download) {
        kind = upload ? GATUN_COMMAND_UPLOAD : GATUN_COMMAND_DOWNLOAD;
    }
    return from->context->backend->buffer_copy(kind, from, from_offset, to, to_offset, bytes, error);
}

gatun_status gatun_buffer_map(gatun_buffer *buffer, uint64_t offset, uint64_t bytes, uint64_t access, uint64_t *address,
                              gatun_error *error) {
    *address = 0;
    if (access == 0 || access > (GATUN_ACCESS_READ | GATUN_ACCESS_WRITE)) {
        return FAIL(error, GATUN_INVALID_ARGUMENT, "The access is %" PRIu64 "; expected read, write or both", access);
    }
    gatun_status status = check_device_range(buffer, offset, bytes, error);
    if (status != GATUN_OK) {
        return status;
    }
    void *mapped = NULL;
    status = buffer->context->backend->buffer_map(buffer, offset, bytes, access, &mapped, error);
    *address = status == GATUN_OK ? (uintptr_t)mapped : 0;
    return status;
}

gatun_status gatun_buffer_unmap(gatun_buffer *buffer, uint64_t address, uint64_t bytes, uint64_t access,
                                gatun_error *error) {
    return buffer->context->backend->buffer_unmap(buffer, (void *)(uintptr_t)address, bytes, access, error);
}
