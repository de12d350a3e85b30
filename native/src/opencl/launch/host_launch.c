/* A launch on the caller's memory, which is the device's only for the duration of one call. */
#include "opencl/driver/codes.h"
#include "opencl/entries.h"
#include "opencl/launch/launch.h"
#include "opencl/memory/regions.h"
#include "opencl/memory/transfer.h"
#include "opencl/queue/exit_gate.h"
#include "opencl/queue/failure.h"
#include "opencl/queue/queue.h"

static bool is_written(const gatun_launch *launch, size_t slot) {
    bool written = false;
    for (size_t i = 0; i < launch->argument_count; i++) {
        const gatun_argument *argument = &launch->arguments[i];
        written |= argument->kind == GATUN_ARGUMENT_HOST && argument->offset == slot &&
                   (argument->access & GATUN_ACCESS_WRITE) != 0;
    }
    return written;
}

static gatun_status wrap(gatun_context *context, host_slot memory, bool written, buffer_state *slot,
                         gatun_error *error) {
    /* An input's pages may be read-only, which Intel's GPUs accept only if neither kernels nor the host can write to
     * the buffer. But Intel's CPU runtime copies a READ_ONLY buffer unless it is aligned to 128 bytes. */
    cl_mem_flags access = written || context_has(context, GATUN_DEVICE_CPU) ? CL_MEM_READ_WRITE
                                                                            : CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
    cl_int code = CL_SUCCESS;
    slot->base = (gatun_buffer){.context = context, .bytes = memory.bytes};
    slot->handle = cl.CreateBuffer(STATE(context)->shared->handle, access | CL_MEM_USE_HOST_PTR, memory.bytes,
                                   memory.address, &code);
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

/* While they are in the context's list, a failure can mark them as lost. */
static gatun_status run_listed(const gatun_launch *launch, buffer_state slots[], gatun_error *error) {
    gatun_context *context = launch->kernel->context;
    mutex_lock(&context->lock);
    for (size_t i = 0; i < GATUN_HOST_SLOTS; i++) {
        list_add(&context->buffers, &slots[i].base.link);
    }
    gatun_status status = run(launch, slots, error);
    for (size_t i = 0; i < GATUN_HOST_SLOTS; i++) {
        list_remove(&slots[i].base.link);
    }
    mutex_unlock(&context->lock);
    return status;
}

gatun_status opencl_launch_on_host(const gatun_launch *launch, const host_slot memory[], gatun_error *error) {
    if (regions_need_copies(launch)) {
        return regions_launch_on_copies(launch, memory, error);
    }
    buffer_state slots[GATUN_HOST_SLOTS] = {0};
    gatun_status status = launch_check_driver(launch, error);
    /* A driver may pin or copy the memory here, so the context is not locked. */
    exit_gate_enter();
    for (size_t i = 0; i < GATUN_HOST_SLOTS && status == GATUN_OK; i++) {
        if (memory[i].bytes != 0) {
            status = wrap(launch->kernel->context, memory[i], is_written(launch, i), &slots[i], error);
        }
    }
    exit_gate_leave();
    if (status == GATUN_OK) {
        status = run_listed(launch, slots, error);
    }
    exit_gate_enter();
    for (size_t i = 0; i < GATUN_HOST_SLOTS; i++) {
        if (slots[i].handle != NULL) {
            (void)cl.ReleaseMemObject(slots[i].handle);
        }
    }
    exit_gate_leave();
    return status;
}
