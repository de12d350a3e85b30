/* The life of a buffer, from allocation to release. */
#include "opencl/driver/codes.h"
#include "opencl/entries.h"
#include "opencl/memory/transfer.h"
#include "opencl/queue/exit_gate.h"
#include "opencl/queue/failure.h"
#include "opencl/queue/queue.h"
#include "os/memory.h"

#include <stdlib.h>

/* PoCL takes memory from malloc, and glibc keeps freed blocks of up to 32 MB. From this size on we supply it. */
enum { SUPPLIED_BYTES = 2 << 20 };

static gatun_status check_allocation(gatun_error *error, const char *call, cl_int code) {
    gatun_status status = error_check(error, call, code);
    return code == CL_OUT_OF_RESOURCES ? GATUN_OUT_OF_MEMORY : status;
}

static gatun_status create_handle(gatun_buffer *buffer, cl_mem_flags place, void *block, gatun_error *error) {
    const gatun_context *context = buffer->context;
    cl_mem_flags flags = CL_MEM_READ_WRITE | place;
    cl_int code = CL_SUCCESS;
    if (!buffer_is_image(buffer)) {
        STATE(buffer)->handle = cl.CreateBuffer(STATE(context)->shared->handle, flags, buffer->bytes, block, &code);
        return check_allocation(error, "clCreateBuffer", code);
    }
    cl_image_format format = {CL_RGBA, buffer->memory == GATUN_MEMORY_IMAGE_F32 ? CL_FLOAT : CL_HALF_FLOAT};
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = buffer->width, .image_height = buffer->height};
    STATE(buffer)->handle = cl.CreateImage(STATE(context)->shared->handle, flags, &format, &shape, block, &code);
    return check_allocation(error, "clCreateImage", code);
}

typedef struct supply {
    void *block;
    size_t bytes;
} supply;

static void CL_CALLBACK free_supply(cl_mem unused, void *argument) {
    (void)unused;
    supply *memory = argument;
    if (memory->block != NULL) {
        memory_free(memory->block, memory->bytes);
    }
    free(memory);
}

static gatun_status create_supplied(gatun_buffer *buffer, gatun_error *error) {
    supply *memory = malloc(sizeof *memory);
    if (memory == NULL) {
        return error_no_host_memory(error);
    }
    *memory = (supply){memory_allocate(buffer->bytes), buffer->bytes};
    gatun_status status = memory->block != NULL ? create_handle(buffer, CL_MEM_USE_HOST_PTR, memory->block, error)
                                                : error_no_host_memory(error);
    if (status == GATUN_OK) {
        /* Queued work may use it after its release. */
        cl_int code = cl.SetMemObjectDestructorCallback(STATE(buffer)->handle, free_supply, memory);
        if (code == CL_SUCCESS) {
            return GATUN_OK;
        }
        (void)cl.ReleaseMemObject(STATE(buffer)->handle);
        status = check_allocation(error, "clSetMemObjectDestructorCallback", code);
    }
    free_supply(NULL, memory);
    return status;
}

static gatun_status allocate(gatun_buffer *buffer, gatun_error *error) {
    if (STATE(buffer->context)->device->is_pocl_cpu && buffer->bytes >= SUPPLIED_BYTES) {
        return create_supplied(buffer, error);
    }
    /* Without ALLOC_HOST_PTR, PoCL allocates at the first launch, and aborts if it cannot. */
    bool on_host =
        buffer->memory == GATUN_MEMORY_STAGING || context_has(buffer->context, GATUN_DEVICE_SHARES_HOST_MEMORY);
    return create_handle(buffer, on_host ? CL_MEM_ALLOC_HOST_PTR : 0, NULL, error);
}

/* A discrete GPU's driver allocates on first use. This use stays out of the ring, as its failure spoils nothing. */
static gatun_status commit(gatun_buffer *buffer, gatun_error *error) {
    cl_event event = NULL;
    cl_int code =
        cl.EnqueueMigrateMemObjects(STATE(buffer->context)->queues[QUEUE_READY].handle, 1, &STATE(buffer)->handle,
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
    buffer->address = cl.EnqueueMapBuffer(STATE(buffer->context)->queues[QUEUE_READY].handle, STATE(buffer)->handle,
                                          CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, buffer->bytes, 0, NULL, NULL, &code);
    return check_allocation(error, "clEnqueueMapBuffer", code);
}

gatun_status opencl_buffer_create(gatun_buffer *buffer, gatun_error *error) {
    exit_gate_enter();
    gatun_status status = allocate(buffer, error);
    if (status == GATUN_OK) {
        if (buffer->memory == GATUN_MEMORY_STAGING) {
            status = pin(buffer, error);
        } else if (!context_has(buffer->context, GATUN_DEVICE_SHARES_HOST_MEMORY)) {
            status = commit(buffer, error);
        }
        if (status != GATUN_OK) {
            (void)cl.ReleaseMemObject(STATE(buffer)->handle);
        }
    }
    exit_gate_leave();
    return status;
}

void opencl_buffer_release(gatun_buffer *buffer) {
    gatun_context *context = buffer->context;
    mutex_lock(&context->lock);
    /* The driver does not know that queued transfers use staging memory. The unmapping holds it until they end. */
    gatun_error unwanted;
    if (buffer->address != NULL &&
        transfer_unmap(buffer, buffer->address, buffer->bytes, GATUN_ACCESS_READ, QUEUE_READY, &unwanted) != GATUN_OK) {
        queue_wait_all(context, STATE(buffer)->used);
    }
    mutex_unlock(&context->lock);

    /* Freeing can be slow, and on a GPU can wait for the device. */
    exit_gate_enter();
    (void)cl.ReleaseMemObject(STATE(buffer)->handle);
    exit_gate_leave();
}

void opencl_buffer_recycle(gatun_buffer *buffer) {
    mutex_lock(&buffer->context->lock);
    STATE(buffer)->lost = false;
    STATE(buffer)->written_serial = 0;
    STATE(buffer)->mapped_serial = 0;
    mutex_unlock(&buffer->context->lock);
}

bool opencl_buffer_busy(gatun_buffer *buffer) {
    bool busy = false;
    mutex_lock(&buffer->context->lock);
    for (queue_id id = 0; id < QUEUE_COUNT && !busy; id++) {
        busy = queue_is_pending(buffer->context, id, STATE(buffer)->used[id]);
    }
    mutex_unlock(&buffer->context->lock);
    return busy;
}

gatun_status opencl_buffer_wait(gatun_buffer *buffer, gatun_error *error) {
    gatun_context *context = buffer->context;
    mutex_lock(&context->lock);
    queue_wait_all(context, STATE(buffer)->used);
    gatun_status status = failure_report(context, error);
    if (status == GATUN_OK) {
        status = failure_check_buffer(buffer, error);
    }
    mutex_unlock(&context->lock);
    return status;
}
