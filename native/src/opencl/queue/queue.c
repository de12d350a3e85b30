#include "opencl/queue/queue.h"

#include "opencl/queue/failure.h"

#include <string.h>

static pending_command *oldest(queue *line) {
    return queue_slot(line, line->retired + 1);
}

_Static_assert(TIMINGS_CAPACITY >= 2 * QUEUE_COUNT * QUEUE_CAPACITY, "One call can retire every queue's whole ring");

static cl_int read_time(const pending_command *command, cl_profiling_info moment, uint64_t *nanos) {
    return cl.GetEventProfilingInfo(command->event, moment, sizeof *nanos, nanos, NULL);
}

static void add_timing(gatun_context *context, const pending_command *command) {
    gatun_timing timing = {.command = command->kind, .detail = command->detail};
    cl_int code = read_time(command, CL_PROFILING_COMMAND_START, &timing.start_nanos);
    if (code == CL_SUCCESS) {
        code = read_time(command, CL_PROFILING_COMMAND_END, &timing.end_nanos);
    }
    if (code == CL_SUCCESS) {
        timings_add(&context->timings, timing);
    } else if (code != CL_PROFILING_INFO_NOT_AVAILABLE) {
        failure_of_call(context, "clGetEventProfilingInfo", code);
    }
}

/* `result` is CL_COMPLETE, or the failure that `call` made known. */
static void retire_oldest(gatun_context *context, queue *line, const char *call, cl_int result) {
    pending_command *command = oldest(line);
    if (result < 0) {
        failure_of_command(context, command, call, result);
    } else if (context->timings.ring != NULL) {
        add_timing(context, command);
    }
    if (command->event != NULL) {
        (void)cl.ReleaseEvent(command->event);
    }
    line->retired++;
}

static cl_int read_state(const pending_command *command, cl_int *state) {
    return cl.GetEventInfo(command->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *state, state, NULL);
}

void queue_watch(gatun_context *context, queue_id id) {
    queue *line = &STATE(context)->queues[id];
    if (line->retired == line->submitted || oldest(line)->event != NULL) {
        return;
    }
    cl_event marker = NULL;
    const char *call = "clEnqueueMarkerWithWaitList";
    cl_int code = cl.EnqueueMarkerWithWaitList(line->handle, 0, NULL, &marker);
    if (code == CL_SUCCESS) {
        oldest(line)->event = marker;
        call = "clFlush";
        code = cl.Flush(line->handle);
    }
    if (code != CL_SUCCESS) {
        (void)cl.Finish(line->handle);
        retire_oldest(context, line, call, code);
    }
}

bool queue_is_pending(gatun_context *context, queue_id id, uint64_t ticket) {
    queue *line = &STATE(context)->queues[id];
    if (line->retired < ticket) {
        queue_watch(context, id);
    }
    while (line->retired < ticket) {
        cl_int state = CL_QUEUED;
        cl_int code = read_state(oldest(line), &state);
        if (code != CL_SUCCESS) {
            /* The command may be running yet, so only a wait can retire it. */
            failure_of_command(context, oldest(line), "clGetEventInfo", code);
            return true;
        }
        if (state > CL_COMPLETE) {
            return true;
        }
        retire_oldest(context, line, "its event", state);
    }
    return false;
}

bool queue_all_idle(gatun_context *context) {
    bool idle = true;
    for (queue_id id = 0; id < QUEUE_COUNT; id++) {
        idle &= !queue_is_pending(context, id, STATE(context)->queues[id].submitted);
    }
    return idle;
}

/* Retires the commands up to `ticket`, which are all over; clWaitForEvents on that one gave `outcome`. */
static void retire_finished(gatun_context *context, queue *line, uint64_t ticket, cl_int outcome) {
    while (line->retired < ticket) {
        bool awaited = line->retired + 1 == ticket;
        cl_int state = CL_COMPLETE;
        cl_int code = awaited && outcome == CL_SUCCESS ? CL_SUCCESS : read_state(oldest(line), &state);
        /* NVIDIA reports a kernel's fault as a failure of the wait, without saying which command it was. */
        bool blamed = outcome != CL_SUCCESS && (awaited || outcome != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        if (code == CL_SUCCESS && state < 0) {
            retire_oldest(context, line, "its event", state);
        } else if (blamed) {
            retire_oldest(context, line, "clWaitForEvents", outcome);
        } else {
            retire_oldest(context, line, "clGetEventInfo", code);
        }
    }
}

void queue_wait(gatun_context *context, queue_id id, uint64_t ticket) {
    queue *line = &STATE(context)->queues[id];
    if (ticket <= line->retired) {
        return;
    }
    if (queue_slot(line, ticket)->event == NULL) {
        mutex_unlock(&context->lock);
        cl_int finished = cl.Finish(line->handle);
        mutex_lock(&context->lock);
        if (line->retired < ticket) {
            retire_oldest(context, line, "clFinish", finished);
        }
        return;
    }
    /* Another thread may retire the command, and release its event, while this one waits. */
    cl_event event = queue_slot(line, ticket)->event;
    cl_int retained = cl.RetainEvent(event);
    mutex_unlock(&context->lock);
    cl_int outcome = retained == CL_SUCCESS ? cl.WaitForEvents(1, &event) : CL_SUCCESS;
    if (retained != CL_SUCCESS || outcome != CL_SUCCESS) {
        /* A command can fail while earlier ones still run. */
        cl_int finished = cl.Finish(line->handle);
        outcome = outcome != CL_SUCCESS ? outcome : finished;
    }
    mutex_lock(&context->lock);
    if (retained == CL_SUCCESS) {
        (void)cl.ReleaseEvent(event);
    } else if (ticket > line->retired) {
        failure_of_command(context, queue_slot(line, ticket), "clRetainEvent", retained);
    }
    retire_finished(context, line, ticket, outcome);
}

void queue_wait_all(gatun_context *context, const uint64_t tickets[QUEUE_COUNT]) {
    /* The originals may move on while the lock is released. */
    uint64_t awaited[QUEUE_COUNT];
    memcpy(awaited, tickets, sizeof awaited);
    for (queue_id id = 0; id < QUEUE_COUNT; id++) {
        queue_wait(context, id, awaited[id]);
    }
    /* A driver may run a command although one that it waited for, on another queue, has failed. */
    (void)queue_all_idle(context);
}
