/* A launch on the caller's memory, which is the device's only for the duration of one call. */
#include "opencl/codes.h"
#include "opencl/entries.h"
#include "opencl/failure.h"
#include "opencl/launch.h"
#include "opencl/queue.h"
#include "opencl/transfer.h"

static gatun_status wrap(gatun_context *context, host_slot memory, buffer_state *slot, gatun_error *error) {
    /* READ_WRITE even for inputs: Intel's runtime copies a READ_ONLY buffer unless it is aligned to 128 bytes. */
    cl_int code = CL_SUCCESS;
    slot->handle = cl.CreateBuffer(STATE(context)->handle, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, memory.bytes,
                                   memory.address, &code);
    if (slot->handle != NULL) {
        slot->base = (gatun_buffer){.context = context, .bytes = memory.bytes};
        list_add(&context->buffers, &slot->base.link);
    }
    return error_check(error, "clCreateBuffer", code);
}

/* Mapping makes a driver that worked on a copy write it back. An input is never mapped: it may be read-only. */
static gatun_status write_back(gatun_buffer *slot, gatun_error *error) {
    void *address = NULL;
    gatun_status status = transfer_map(slot, 0, slot->bytes, GATUN_ACCESS_READ, QUEUE_COMPUTE, &address, error);
    return status == GATUN_OK ? transfer_unmap(slot, address, slot->bytes, GATUN_ACCESS_READ, QUEUE_COMPUTE, error)
                              : status;
}

static gatun_status run(const gatun_launch *launch, buffer_state slots[], gatun_error *error) {
    gatun_context *context = launch->kernel->context;
    gatun_status status = launch_submit(launch, slots, error);
    if (status != GATUN_OK) {
        return status;
    }
    for (size_t i = 0; i < GATUN_HOST_SLOTS && status == GATUN_OK; i++) {
        if (slots[i].written_serial != 0) {
            status = write_back(&slots[i].base, error);
        }
    }
    uint64_t tickets[QUEUE_COUNT] = {[QUEUE_COMPUTE] = STATE(context)->queues[QUEUE_COMPUTE].submitted};
    queue_wait_all(context, tickets);
    if (status != GATUN_OK) {
        /* The kernel has run, so the caller must not take this for a refusal and launch again. */
        return GATUN_DEVICE_FAILED;
    }
    status = failure_report(context, error);
    for (size_t i = 0; i < GATUN_HOST_SLOTS && status == GATUN_OK; i++) {
        status = failure_check_buffer(&slots[i].base, error);
    }
    return status;
}

gatun_status opencl_launch_on_host(const gatun_launch *launch, const host_slot memory[], gatun_error *error) {
    buffer_state slots[GATUN_HOST_SLOTS] = {0};
    gatun_status status = GATUN_OK;
    gatun_context *context = launch->kernel->context;
    mutex_lock(&context->lock);
    for (size_t i = 0; i < GATUN_HOST_SLOTS && status == GATUN_OK; i++) {
        if (memory[i].bytes != 0) {
            status = wrap(context, memory[i], &slots[i], error);
        }
    }
    if (status == GATUN_OK) {
        status = run(launch, slots, error);
    }
    for (size_t i = 0; i < GATUN_HOST_SLOTS; i++) {
        if (slots[i].handle != NULL) {
            list_remove(&slots[i].base.link);
            (void)cl.ReleaseMemObject(slots[i].handle);
        }
    }
    mutex_unlock(&context->lock);
    return status;
}
