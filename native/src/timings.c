#include "timings.h"

#include "context.h"

static cl_int read_time(const pending_command *command, cl_profiling_info moment, uint64_t *nanos) {
    return cl.GetEventProfilingInfo(command->event, moment, sizeof *nanos, nanos, NULL);
}

void timings_add(gatun_context *context, const pending_command *command) {
    timings *store = &context->timings;
    if (store->added - store->taken == TIMINGS_CAPACITY) {
        return;
    }
    gatun_timing timing = {.command = command->kind, .detail = command->detail};
    cl_int code = read_time(command, CL_PROFILING_COMMAND_START, &timing.start_nanos);
    if (code == CL_SUCCESS) {
        code = read_time(command, CL_PROFILING_COMMAND_END, &timing.end_nanos);
    }
    if (code == CL_SUCCESS) {
        store->ring[store->added++ % TIMINGS_CAPACITY] = timing;
    } else if (code != CL_PROFILING_INFO_NOT_AVAILABLE) {
        failure_of_call(context, "clGetEventProfilingInfo", code);
    }
}

uint64_t gatun_context_timings(gatun_context *context, gatun_timing *out, uint64_t capacity) {
    timings *store = &context->timings;
    uint64_t count = 0;
    mutex_lock(&context->lock);
    for (queue_id id = 0; id < QUEUE_COUNT; id++) {
        (void)queue_is_pending(context, id, context->queues[id].submitted);
    }
    while (count < capacity && store->taken < store->added) {
        out[count++] = store->ring[store->taken++ % TIMINGS_CAPACITY];
    }
    mutex_unlock(&context->lock);
    return count;
}
