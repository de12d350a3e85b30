#include "context.h"

#include "error.h"
#include "exit_gate.h"
#include "os/signals.h"

#include <stdlib.h>

static gatun_status open_device(gatun_context *context, bool profile, gatun_error *error) {
    const device *entry = context->device;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)entry->platform, 0};
    cl_int code = CL_SUCCESS;
    context->handle = cl.CreateContext(properties, 1, &entry->id, NULL, NULL, &code);
    gatun_status status = error_check(error, "clCreateContext", code);
    for (queue_id id = 0; id < QUEUE_COUNT && status == GATUN_OK; id++) {
        context->queues[id].handle =
            cl.CreateCommandQueue(context->handle, entry->id, profile ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
        status = error_check(error, "clCreateCommandQueue", code);
    }
    if (status == GATUN_OK && profile) {
        context->timings.ring = malloc(TIMINGS_CAPACITY * sizeof(gatun_timing));
        status = context->timings.ring != NULL ? GATUN_OK : error_no_host_memory(error);
    }
    return status;
}

static void destroy(gatun_context *context) {
    for (queue_id id = 0; id < QUEUE_COUNT; id++) {
        if (context->queues[id].handle != NULL) {
            (void)cl.ReleaseCommandQueue(context->queues[id].handle);
        }
    }
    if (context->handle != NULL) {
        (void)cl.ReleaseContext(context->handle);
    }
    mutex_destroy(&context->lock);
    free(context->timings.ring);
    free(context);
}

gatun_status gatun_context_create(uint64_t index, uint64_t flags, gatun_context **out, gatun_error *error) {
    *out = NULL;
    const device *entry = NULL;
    gatun_status status = devices_get(index, &entry, error);
    if (status != GATUN_OK) {
        return status;
    }
    gatun_context *context = calloc(1, sizeof *context);
    if (context == NULL) {
        return error_no_host_memory(error);
    }
    context->device = entry;
    mutex_init(&context->lock);
    list_init(&context->buffers);
    list_init(&context->kernels);

    exit_gate_enter();
    signals_save();
    status = open_device(context, (flags & GATUN_CONTEXT_PROFILE) != 0, error);
    signals_restore();
    exit_gate_arm();
    if (status == GATUN_OK) {
        exit_gate_watch(context);
        *out = context;
    } else {
        destroy(context);
    }
    exit_gate_leave();
    return status;
}

gatun_status gatun_context_finish(gatun_context *context, gatun_error *error) {
    mutex_lock(&context->lock);
    uint64_t tickets[QUEUE_COUNT];
    for (queue_id id = 0; id < QUEUE_COUNT; id++) {
        tickets[id] = context->queues[id].submitted;
    }
    queue_wait_all(context, tickets);
    gatun_status status = failure_report(context, error);
    mutex_unlock(&context->lock);
    return status;
}

void gatun_context_release(gatun_context *context) {
    if (context == NULL) {
        return;
    }
    gatun_error unwanted;
    (void)gatun_context_finish(context, &unwanted);
    while (context->buffers.next != &context->buffers) {
        gatun_buffer_release((gatun_buffer *)context->buffers.next);
    }
    while (context->kernels.next != &context->kernels) {
        gatun_kernel_release((gatun_kernel *)context->kernels.next);
    }
    /* Releasing staging memory queues its unmapping. */
    (void)gatun_context_finish(context, &unwanted);

    exit_gate_enter();
    exit_gate_forget(context);
    destroy(context);
    exit_gate_leave();
}
