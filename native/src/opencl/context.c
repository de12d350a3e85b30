#include "opencl/codes.h"
#include "opencl/devices.h"
#include "opencl/entries.h"
#include "opencl/exit_gate.h"
#include "opencl/failure.h"
#include "opencl/queue.h"
#include "os/signals.h"

static gatun_status open_device(gatun_context *context, gatun_error *error) {
    bool profile = context->timings.ring != NULL;
    const device *entry = STATE(context)->device;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)entry->platform, 0};
    cl_int code = CL_SUCCESS;
    STATE(context)->handle = cl.CreateContext(properties, 1, &entry->id, NULL, NULL, &code);
    gatun_status status = error_check(error, "clCreateContext", code);
    for (queue_id id = 0; id < QUEUE_COUNT && status == GATUN_OK; id++) {
        STATE(context)->queues[id].handle =
            cl.CreateCommandQueue(STATE(context)->handle, entry->id, profile ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
        status = error_check(error, "clCreateCommandQueue", code);
    }
    return status;
}

static void destroy(gatun_context *context) {
    for (queue_id id = 0; id < QUEUE_COUNT; id++) {
        if (STATE(context)->queues[id].handle != NULL) {
            (void)cl.ReleaseCommandQueue(STATE(context)->queues[id].handle);
        }
    }
    if (STATE(context)->handle != NULL) {
        (void)cl.ReleaseContext(STATE(context)->handle);
    }
}

gatun_status opencl_context_create(gatun_context *context, uint64_t index, uint64_t threads, gatun_error *error) {
    (void)threads;
    gatun_status status = devices_get(index, &STATE(context)->device, error);
    if (status != GATUN_OK) {
        return status;
    }
    context->device = &STATE(context)->device->info;

    exit_gate_enter();
    signals_save();
    status = open_device(context, error);
    signals_restore();
    exit_gate_arm();
    if (status == GATUN_OK) {
        exit_gate_watch(context);
    } else {
        destroy(context);
    }
    exit_gate_leave();
    return status;
}

gatun_status opencl_context_finish(gatun_context *context, gatun_error *error) {
    mutex_lock(&context->lock);
    uint64_t tickets[QUEUE_COUNT];
    for (queue_id id = 0; id < QUEUE_COUNT; id++) {
        tickets[id] = STATE(context)->queues[id].submitted;
    }
    queue_wait_all(context, tickets);
    gatun_status status = failure_report(context, error);
    mutex_unlock(&context->lock);
    return status;
}

void opencl_context_poll(gatun_context *context) {
    mutex_lock(&context->lock);
    (void)queue_all_idle(context);
    mutex_unlock(&context->lock);
}

void opencl_context_release(gatun_context *context) {
    /* Releasing staging memory queues its unmapping. */
    gatun_error unwanted;
    (void)opencl_context_finish(context, &unwanted);

    exit_gate_enter();
    exit_gate_forget(context);
    destroy(context);
    exit_gate_leave();
}
