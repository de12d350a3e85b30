/* A launch on the caller's memory, which is the device's only for the duration of one call. */
#include "buffer.h"
#include "context.h"
#include "error.h"
#include "kernel.h"
#include "launch.h"
#include "transfer.h"

/* Sets the size of each slot that an argument names. */
static gatun_status measure_slots(const gatun_launch *launch, void *const addresses[], gatun_buffer slots[],
                                  gatun_error *error) {
    for (size_t i = 0; i < launch->argument_count; i++) {
        const gatun_argument *argument = &launch->arguments[i];
        if (argument->kind != GATUN_ARGUMENT_HOST) {
            continue;
        }
        uint64_t slot = argument->offset;
        if (slot >= GATUN_HOST_SLOTS || addresses[slot] == NULL || argument->bytes == 0 ||
            (slots[slot].bytes != 0 && slots[slot].bytes != argument->bytes)) {
            return FAIL(error, GATUN_INVALID_ARGUMENT,
                        "Argument %zu is %" PRIu64 " bytes of host slot %" PRIu64
                        "; expected a filled slot below %d, with one positive size",
                        i, argument->bytes, slot, GATUN_HOST_SLOTS);
        }
        slots[slot].bytes = argument->bytes;
    }
    return GATUN_OK;
}

static gatun_status wrap(gatun_context *context, void *address, gatun_buffer *slot, gatun_error *error) {
    /* READ_WRITE even for inputs: Intel's runtime copies a READ_ONLY buffer unless it is aligned to 128 bytes. */
    cl_int code = CL_SUCCESS;
    slot->handle =
        cl.CreateBuffer(context->handle, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, slot->bytes, address, &code);
    if (slot->handle != NULL) {
        slot->context = context;
        list_add(&context->buffers, &slot->link);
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

static gatun_status run(const gatun_launch *launch, gatun_buffer slots[], gatun_error *error) {
    gatun_context *context = launch->kernel->context;
    gatun_status status = launch_submit(launch, slots, error);
    if (status != GATUN_OK) {
        return status;
    }
    for (size_t i = 0; i < GATUN_HOST_SLOTS && status == GATUN_OK; i++) {
        if (slots[i].written_serial != 0) {
            status = write_back(&slots[i], error);
        }
    }
    uint64_t tickets[QUEUE_COUNT] = {[QUEUE_COMPUTE] = context->queues[QUEUE_COMPUTE].submitted};
    queue_wait_all(context, tickets);
    if (status != GATUN_OK) {
        /* The kernel has run, so the caller must not take this for a refusal and launch again. */
        return GATUN_DEVICE_FAILED;
    }
    status = failure_report(context, error);
    for (size_t i = 0; i < GATUN_HOST_SLOTS && status == GATUN_OK; i++) {
        status = failure_check_buffer(&slots[i], error);
    }
    return status;
}

gatun_status gatun_launch_on_host(const gatun_launch *launch, void *slot0, void *slot1, void *slot2, void *slot3,
                                  gatun_error *error) {
    void *const addresses[GATUN_HOST_SLOTS] = {slot0, slot1, slot2, slot3};
    gatun_buffer slots[GATUN_HOST_SLOTS] = {0};
    gatun_status status = launch_check(launch, error);
    if (status == GATUN_OK) {
        status = measure_slots(launch, addresses, slots, error);
    }

    gatun_context *context = launch->kernel->context;
    mutex_lock(&context->lock);
    for (size_t i = 0; i < GATUN_HOST_SLOTS && status == GATUN_OK; i++) {
        if (slots[i].bytes != 0) {
            status = wrap(context, addresses[i], &slots[i], error);
        }
    }
    if (status == GATUN_OK) {
        status = run(launch, slots, error);
    }
    for (size_t i = 0; i < GATUN_HOST_SLOTS; i++) {
        if (slots[i].handle != NULL) {
            list_remove(&slots[i].link);
            (void)cl.ReleaseMemObject(slots[i].handle);
        }
    }
    mutex_unlock(&context->lock);
    return status;
}
