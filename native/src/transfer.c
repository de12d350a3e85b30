/* The commands that fill, copy and map buffers. */
#include "transfer.h"

#include "buffer.h"
#include "command.h"
#include "context.h"
#include "error.h"

enum { FILL_UNIT = 128 };

static gatun_status check_device_range(const gatun_buffer *buffer, uint64_t offset, uint64_t bytes,
                                       gatun_error *error) {
    if (buffer->memory == GATUN_MEMORY_STAGING) {
        return FAIL(error, GATUN_INVALID_ARGUMENT, "Staging memory can only be copied; expected device memory");
    }
    return buffer_check_range(buffer, offset, bytes, error);
}

static gatun_status enqueue_zero(gatun_buffer *buffer, command *fill, gatun_error *error) {
    static const _Alignas(FILL_UNIT) char zeros[FILL_UNIT];
    gatun_context *context = buffer->context;
    if (buffer_is_image(buffer)) {
        size_t origin[] = {0, 0, 0};
        size_t region[] = {buffer->width, buffer->height, 1};
        cl_int code = cl.EnqueueFillImage(fill->handle, buffer->handle, zeros, origin, region, COMMAND_EVENTS(*fill));
        return command_submitted(context, fill, "clEnqueueFillImage", code, error);
    }
    /* A CPU runtime copies the pattern piece by piece; a GPU fills words in hardware. */
    size_t pattern_bytes = context_has(context, GATUN_DEVICE_CPU) ? FILL_UNIT : sizeof(cl_uint);
    cl_int code = cl.EnqueueFillBuffer(fill->handle, buffer->handle, zeros, pattern_bytes, 0, fill->detail,
                                       COMMAND_EVENTS(*fill));
    return command_submitted(context, fill, "clEnqueueFillBuffer", code, error);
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
    buffer_use use = {buffer, true};
    command fill = {.kind = GATUN_COMMAND_FILL, .detail = bytes, .queue = QUEUE_COMPUTE, .uses = &use, .use_count = 1};
    mutex_lock(&buffer->context->lock);
    gatun_status status = command_prepare(buffer->context, &fill, error);
    if (status == GATUN_OK) {
        status = enqueue_zero(buffer, &fill, error);
    }
    mutex_unlock(&buffer->context->lock);
    return status;
}

static gatun_status enqueue_copy(const gatun_buffer *from, uint64_t from_offset, const gatun_buffer *to,
                                 uint64_t to_offset, command *copy, gatun_error *error) {
    const char *call = "clEnqueueCopyBuffer";
    cl_int code = CL_SUCCESS;
    if (copy->kind == GATUN_COMMAND_UPLOAD) {
        call = "clEnqueueWriteBuffer";
        code = cl.EnqueueWriteBuffer(copy->handle, to->handle, CL_FALSE, to_offset, copy->detail,
                                     from->staging_address + from_offset, COMMAND_EVENTS(*copy));
    } else if (copy->kind == GATUN_COMMAND_DOWNLOAD) {
        call = "clEnqueueReadBuffer";
        code = cl.EnqueueReadBuffer(copy->handle, from->handle, CL_FALSE, from_offset, copy->detail,
                                    to->staging_address + to_offset, COMMAND_EVENTS(*copy));
    } else {
        code = cl.EnqueueCopyBuffer(copy->handle, from->handle, to->handle, from_offset, to_offset, copy->detail,
                                    COMMAND_EVENTS(*copy));
    }
    return command_submitted(from->context, copy, call, code, error);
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
    buffer_use uses[] = {{from, false}, {to, true}};
    command copy = {.kind = GATUN_COMMAND_COPY, .detail = bytes, .queue = QUEUE_COMPUTE, .uses = uses, .use_count = 2};
    if (upload || download) {
        copy.kind = upload ? GATUN_COMMAND_UPLOAD : GATUN_COMMAND_DOWNLOAD;
        copy.queue = upload ? QUEUE_UPLOAD : QUEUE_DOWNLOAD;
    }
    mutex_lock(&from->context->lock);
    gatun_status status = command_prepare(from->context, &copy, error);
    if (status == GATUN_OK) {
        status = enqueue_copy(from, from_offset, to, to_offset, &copy, error);
    }
    mutex_unlock(&from->context->lock);
    return status;
}

gatun_status transfer_map(gatun_buffer *buffer, uint64_t offset, uint64_t bytes, uint64_t access, queue_id id,
                          void **address, gatun_error *error) {
    buffer_use use = {buffer, (access & GATUN_ACCESS_WRITE) != 0};
    command map = {.kind = GATUN_COMMAND_MAP, .detail = bytes, .queue = id, .uses = &use, .use_count = 1};
    gatun_status status = command_prepare(buffer->context, &map, error);
    if (status != GATUN_OK) {
        return status;
    }
    cl_map_flags flags = CL_MAP_READ | (use.writes ? CL_MAP_WRITE : 0);
    if (access == GATUN_ACCESS_WRITE) {
        flags = CL_MAP_WRITE_INVALIDATE_REGION;
    }
    cl_int code = CL_SUCCESS;
    *address =
        cl.EnqueueMapBuffer(map.handle, buffer->handle, CL_FALSE, flags, offset, bytes, COMMAND_EVENTS(map), &code);
    return command_submitted(buffer->context, &map, "clEnqueueMapBuffer", code, error);
}

gatun_status transfer_unmap(gatun_buffer *buffer, void *address, uint64_t bytes, uint64_t access, queue_id id,
                            gatun_error *error) {
    gatun_context *context = buffer->context;
    buffer_use use = {buffer, (access & GATUN_ACCESS_WRITE) != 0};
    command unmap = {.kind = GATUN_COMMAND_UNMAP, .detail = bytes, .queue = id, .uses = &use, .use_count = 1};
    gatun_status status = command_prepare(context, &unmap, error);
    if (status == GATUN_OK) {
        cl_int code = cl.EnqueueUnmapMemObject(unmap.handle, buffer->handle, address, COMMAND_EVENTS(unmap));
        status = command_submitted(context, &unmap, "clEnqueueUnmapMemObject", code, error);
    }
    if (status != GATUN_OK && use.writes) {
        failure_lose_buffer(buffer, error);
    }
    return status;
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
    mutex_lock(&buffer->context->lock);
    status = transfer_map(buffer, offset, bytes, access, QUEUE_READY, &mapped, error);
    mutex_unlock(&buffer->context->lock);
    *address = status == GATUN_OK ? (uintptr_t)mapped : 0;
    return status;
}

gatun_status gatun_buffer_unmap(gatun_buffer *buffer, uint64_t address, uint64_t bytes, uint64_t access,
                                gatun_error *error) {
    mutex_lock(&buffer->context->lock);
    gatun_status status = transfer_unmap(buffer, (void *)(uintptr_t)address, bytes, access, QUEUE_READY, error);
    mutex_unlock(&buffer->context->lock);
    return status;
}
