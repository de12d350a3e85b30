/* The commands that fill, copy and map buffers. */
#include "opencl/memory/transfer.h"

#include "opencl/entries.h"
#include "opencl/queue/command.h"
#include "opencl/queue/failure.h"

static gatun_status enqueue_zero(gatun_buffer *buffer, command *fill, gatun_error *error) {
    static const _Alignas(FILL_UNIT) char zeros[FILL_UNIT];
    gatun_context *context = buffer->context;
    if (buffer_is_image(buffer)) {
        size_t origin[] = {0, 0, 0};
        size_t region[] = {buffer->width, buffer->height, 1};
        cl_int code =
            cl.EnqueueFillImage(fill->handle, STATE(buffer)->handle, zeros, origin, region, COMMAND_EVENTS(*fill));
        return command_submitted(context, fill, "clEnqueueFillImage", code, error);
    }
    /* A CPU runtime copies the pattern piece by piece; a GPU fills words in hardware. */
    size_t pattern_bytes = context_has(context, GATUN_DEVICE_CPU) ? FILL_UNIT : sizeof(cl_uint);
    cl_int code = cl.EnqueueFillBuffer(fill->handle, STATE(buffer)->handle, zeros, pattern_bytes, 0, fill->detail,
                                       COMMAND_EVENTS(*fill));
    return command_submitted(context, fill, "clEnqueueFillBuffer", code, error);
}

gatun_status opencl_buffer_zero(gatun_buffer *buffer, uint64_t bytes, gatun_error *error) {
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
        code = cl.EnqueueWriteBuffer(copy->handle, STATE(to)->handle, CL_FALSE, to_offset, copy->detail,
                                     from->address + from_offset, COMMAND_EVENTS(*copy));
    } else if (copy->kind == GATUN_COMMAND_DOWNLOAD) {
        call = "clEnqueueReadBuffer";
        code = cl.EnqueueReadBuffer(copy->handle, STATE(from)->handle, CL_FALSE, from_offset, copy->detail,
                                    to->address + to_offset, COMMAND_EVENTS(*copy));
    } else {
        code = cl.EnqueueCopyBuffer(copy->handle, STATE(from)->handle, STATE(to)->handle, from_offset, to_offset,
                                    copy->detail, COMMAND_EVENTS(*copy));
    }
    return command_submitted(from->context, copy, call, code, error);
}

gatun_status opencl_buffer_copy(uint64_t kind, gatun_buffer *from, uint64_t from_offset, gatun_buffer *to,
                                uint64_t to_offset, uint64_t bytes, gatun_error *error) {
    buffer_use uses[] = {{from, false}, {to, true}};
    command copy = {.kind = kind, .detail = bytes, .queue = QUEUE_COMPUTE, .uses = uses, .use_count = 2};
    if (kind != GATUN_COMMAND_COPY) {
        copy.queue = kind == GATUN_COMMAND_UPLOAD ? QUEUE_UPLOAD : QUEUE_DOWNLOAD;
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
    *address = cl.EnqueueMapBuffer(map.handle, STATE(buffer)->handle, CL_FALSE, flags, offset, bytes,
                                   COMMAND_EVENTS(map), &code);
    return command_submitted(buffer->context, &map, "clEnqueueMapBuffer", code, error);
}

gatun_status transfer_unmap(gatun_buffer *buffer, void *address, uint64_t bytes, uint64_t access, queue_id id,
                            gatun_error *error) {
    gatun_context *context = buffer->context;
    buffer_use use = {buffer, (access & GATUN_ACCESS_WRITE) != 0};
    command unmap = {.kind = GATUN_COMMAND_UNMAP, .detail = bytes, .queue = id, .uses = &use, .use_count = 1};
    gatun_status status = command_prepare(context, &unmap, error);
    if (status == GATUN_OK) {
        cl_int code = cl.EnqueueUnmapMemObject(unmap.handle, STATE(buffer)->handle, address, COMMAND_EVENTS(unmap));
        status = command_submitted(context, &unmap, "clEnqueueUnmapMemObject", code, error);
    }
    if (status != GATUN_OK && use.writes) {
        failure_lose_buffer(buffer, error);
    }
    return status;
}

gatun_status opencl_buffer_map(gatun_buffer *buffer, uint64_t offset, uint64_t bytes, uint64_t access, void **address,
                               gatun_error *error) {
    mutex_lock(&buffer->context->lock);
    gatun_status status = transfer_map(buffer, offset, bytes, access, QUEUE_READY, address, error);
    mutex_unlock(&buffer->context->lock);
    return status;
}

gatun_status opencl_buffer_unmap(gatun_buffer *buffer, void *address, uint64_t bytes, uint64_t access,
                                 gatun_error *error) {
    mutex_lock(&buffer->context->lock);
    gatun_status status = transfer_unmap(buffer, address, bytes, access, QUEUE_READY, error);
    mutex_unlock(&buffer->context->lock);
    return status;
}
