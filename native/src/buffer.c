/* The life of a buffer, from allocation to release. */
#include "buffer.h"

#include "context.h"
#include "error.h"
#include "exit_gate.h"
#include "transfer.h"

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

static gatun_status check_size(const gatun_buffer *buffer, gatun_error *error) {
    const gatun_device_info *limits = &buffer->context->device->info;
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

static gatun_status check_allocation(gatun_error *error, const char *call, cl_int code) {
    gatun_status status = error_check(error, call, code);
    return code == CL_OUT_OF_RESOURCES ? GATUN_OUT_OF_MEMORY : status;
}

static gatun_status create_handle(gatun_buffer *buffer, gatun_error *error) {
    const gatun_context *context = buffer->context;
    /* Without ALLOC_HOST_PTR, PoCL allocates at the first launch, and aborts if it cannot. */
    bool on_host = buffer->memory == GATUN_MEMORY_STAGING || context_has(context, GATUN_DEVICE_SHARES_HOST_MEMORY);
    cl_mem_flags flags = CL_MEM_READ_WRITE | (on_host ? CL_MEM_ALLOC_HOST_PTR : 0);
    cl_int code = CL_SUCCESS;
    if (!buffer_is_image(buffer)) {
        buffer->handle = cl.CreateBuffer(context->handle, flags, buffer->bytes, NULL, &code);
        return check_allocation(error, "clCreateBuffer", code);
    }
    cl_image_format format = {CL_RGBA, buffer->memory == GATUN_MEMORY_IMAGE_F32 ? CL_FLOAT : CL_HALF_FLOAT};
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = buffer->width, .image_height = buffer->height};
    buffer->handle = cl.CreateImage(context->handle, flags, &format, &shape, NULL, &code);
    return check_allocation(error, "clCreateImage", code);
}

/* A discrete GPU's driver allocates on first use. This use stays out of the ring, as its failure spoils nothing. */
static gatun_status commit(gatun_buffer *buffer, gatun_error *error) {
    cl_event event = NULL;
    cl_int code = cl.EnqueueMigrateMemObjects(buffer->context->queues[QUEUE_READY].handle, 1, &buffer->handle,
                                              CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, &event);
    if (code != CL_SUCCESS) {
        return check_allocation(error, "clEnqueueMigrateMemObjects", code);
    }
    code = cl.WaitForEvents(1, &event);
    (void)cl.ReleaseEvent(event);
    gatun_status status = check_allocation(error, "clWaitForEvents", code);
    return code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST ? GATUN_OUT_OF_MEMORY : status;
}

/* Staging memory stays mapped for life: transfers to and from that address run at the speed of the bus. */
static gatun_status pin(gatun_buffer *buffer, gatun_error *error) {
    cl_int code = CL_SUCCESS;
    buffer->staging_address = cl.EnqueueMapBuffer(buffer->context->queues[QUEUE_READY].handle, buffer->handle, CL_TRUE,
                                                  CL_MAP_READ | CL_MAP_WRITE, 0, buffer->bytes, 0, NULL, NULL, &code);
    return check_allocation(error, "clEnqueueMapBuffer", code);
}

static gatun_status allocate(gatun_buffer *buffer, gatun_error *error) {
    exit_gate_enter();
    gatun_status status = create_handle(buffer, error);
    if (status == GATUN_OK) {
        if (buffer->memory == GATUN_MEMORY_STAGING) {
            status = pin(buffer, error);
        } else if (!context_has(buffer->context, GATUN_DEVICE_SHARES_HOST_MEMORY)) {
            status = commit(buffer, error);
        }
        if (status != GATUN_OK) {
            (void)cl.ReleaseMemObject(buffer->handle);
        }
    }
    exit_gate_leave();
    return status;
}

gatun_status gatun_buffer_create(gatun_context *context, uint64_t memory, uint64_t width, uint64_t height,
                                 gatun_buffer **out, gatun_error *error) {
    *out = NULL;
    gatun_buffer *buffer = malloc(sizeof *buffer);
    if (buffer == NULL) {
        return error_no_host_memory(error);
    }
    *buffer = (gatun_buffer){.context = context, .memory = memory, .bytes = width, .width = width, .height = height};
    if (buffer_is_image(buffer)) {
        buffer->bytes = width * height * 4 * (memory == GATUN_MEMORY_IMAGE_F32 ? sizeof(cl_float) : sizeof(cl_half));
    }
    gatun_status status = check_size(buffer, error);
    if (status == GATUN_OK) {
        status = allocate(buffer, error);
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
    gatun_context *context = buffer->context;
    mutex_lock(&context->lock);
    /* The driver does not know that queued transfers use staging memory. The unmapping holds it until they end. */
    gatun_error unwanted;
    if (buffer->staging_address != NULL && transfer_unmap(buffer, buffer->staging_address, buffer->bytes,
                                                          GATUN_ACCESS_READ, QUEUE_READY, &unwanted) != GATUN_OK) {
        queue_wait_all(context, buffer->used);
    }
    list_remove(&buffer->link);
    mutex_unlock(&context->lock);

    /* Freeing can be slow, and on a GPU can wait for the device. */
    exit_gate_enter();
    (void)cl.ReleaseMemObject(buffer->handle);
    exit_gate_leave();
    free(buffer);
}

void gatun_buffer_recycle(gatun_buffer *buffer) {
    mutex_lock(&buffer->context->lock);
    buffer->lost = false;
    buffer->written_serial = 0;
    buffer->mapped_serial = 0;
    mutex_unlock(&buffer->context->lock);
}

uint64_t gatun_buffer_address(gatun_buffer *staging) {
    return (uintptr_t)staging->staging_address;
}

uint64_t gatun_buffer_busy(gatun_buffer *buffer) {
    bool busy = false;
    mutex_lock(&buffer->context->lock);
    for (queue_id id = 0; id < QUEUE_COUNT && !busy; id++) {
        busy = queue_is_pending(buffer->context, id, buffer->used[id]);
    }
    mutex_unlock(&buffer->context->lock);
    return busy;
}

gatun_status gatun_buffer_wait(gatun_buffer *buffer, gatun_error *error) {
    gatun_context *context = buffer->context;
    mutex_lock(&context->lock);
    queue_wait_all(context, buffer->used);
    gatun_status status = failure_report(context, error);
    if (status == GATUN_OK) {
        status = failure_check_buffer(buffer, error);
    }
    mutex_unlock(&context->lock);
    return status;
}
