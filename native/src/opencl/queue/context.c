#include "opencl/driver/codes.h"
#include "opencl/driver/devices.h"
#include "opencl/entries.h"
#include "opencl/queue/exit_gate.h"
#include "opencl/queue/failure.h"
#include "opencl/queue/queue.h"
#include "os/signals.h"

static gatun_status open_queues(gatun_context *context, gatun_error *error) {
    shared_context *shared = STATE(context)->shared;
    cl_command_queue_properties flags = context->timings.ring != NULL ? CL_QUEUE_PROFILING_ENABLE : 0;
    STATE(context)->queues[QUEUE_COMPUTE].handle = shared->compute;
    cl_int code = CL_SUCCESS;
    for (queue_id id = 0; id < QUEUE_COUNT && code == CL_SUCCESS; id++) {
        queue *line = &STATE(context)->queues[id];
        if (line->handle == NULL) {
            line->handle = cl.CreateCommandQueue(shared->handle, shared->device->id, flags, &code);
        }
    }
    if (code != CL_SUCCESS) {
        shared->failed = true;
    }
    return error_check(error, "clCreateCommandQueue", code);
}

static void destroy(gatun_context *context) {
    shared_context *shared = STATE(context)->shared;
    for (queue_id id = 0; id < QUEUE_COUNT; id++) {
        cl_command_queue handle = STATE(context)->queues[id].handle;
        if (handle != NULL && handle != shared->compute) {
            (void)cl.ReleaseCommandQueue(handle);
        }
    }
    shared_leave(shared);
}

gatun_status opencl_context_create(gatun_context *context, uint64_t index, uint64_t threads, gatun_error *error) {
    (void)threads;
    gatun_status status = devices_get(index, &STATE(context)->device, error);
    if (status != GATUN_OK) {
        return status;
    }
    context->device = &STATE(context)->device->info;

    exit_gate_enter();
    signals_mend();
    status = shared_join(STATE(context)->device, &STATE(context)->shared, error);
    if (status == GATUN_OK) {
        context->binary_key = STATE(context)->shared->queue_number;
        status = open_queues(context, error);
    }
    signals_mend();
    exit_gate_arm();
    if (status == GATUN_OK) {
        exit_gate_watch(context);
    } else if (STATE(context)->shared != NULL) {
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

uint64_t opencl_context_backlog(gatun_context *context) {
    uint64_t backlog = 0;
    mutex_lock(&context->lock);
    (void)queue_all_idle(context);
    for (queue_id id = 0; id < QUEUE_COUNT; id++) {
        backlog += STATE(context)->queues[id].submitted - STATE(context)->queues[id].retired;
    }
    mutex_unlock(&context->lock);
    return backlog;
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
