#include "opencl/queue/command.h"

#include "opencl/driver/codes.h"
#include "opencl/queue/failure.h"
#include "opencl/queue/queue.h"

static bool is_full(const queue *line) {
    return line->submitted - line->retired == QUEUE_CAPACITY;
}

/* Returns false if it had to wait, since other threads may have filled any queue meanwhile. */
static bool has_room(gatun_context *context, queue_id id) {
    const queue *line = &STATE(context)->queues[id];
    if (!is_full(line)) {
        return true;
    }
    /* Room for many, so that a thread that runs ahead of the device does not sleep once per command. */
    queue_wait(context, id, line->retired + QUEUE_CAPACITY / 8);
    return false;
}

/* The latest ticket in queue `id` that the command must follow. */
static uint64_t predecessor(const command *next, queue_id id) {
    uint64_t latest = 0;
    for (size_t i = 0; i < next->use_count; i++) {
        const buffer_use *use = &next->uses[i];
        /* An unmapping follows readers too: its own mapping is one. */
        bool exclusive = use->writes || next->kind == GATUN_COMMAND_UNMAP;
        uint64_t ticket = exclusive ? STATE(use->buffer)->used[id] : STATE(use->buffer)->written[id];
        latest = ticket > latest ? ticket : latest;
    }
    return latest;
}

/* The queue where a command waits behind least. Right after its only predecessor, it waits for nothing more. */
static queue_id best_queue(const gatun_context *context, const uint64_t awaited[QUEUE_COUNT]) {
    size_t predecessors = 0;
    queue_id last = QUEUE_READY;
    for (queue_id id = 0; id < QUEUE_READY; id++) {
        predecessors += awaited[id] != 0;
        last = awaited[id] != 0 ? id : last;
    }
    const queue *line = &STATE(context)->queues[last];
    bool follows_directly = predecessors == 1 && awaited[last] == line->submitted && !is_full(line);
    return predecessors == 0 || follows_directly ? last : QUEUE_DOWNLOAD;
}

gatun_status command_prepare(gatun_context *context, command *next, gatun_error *error) {
    bool may_move = next->queue == QUEUE_READY;
    while (!has_room(context, next->queue) || (may_move && !has_room(context, QUEUE_DOWNLOAD))) {
    }

    uint64_t awaited[QUEUE_COUNT] = {0};
    for (queue_id id = 0; id < QUEUE_COUNT; id++) {
        uint64_t ticket = id != next->queue || may_move ? predecessor(next, id) : 0;
        awaited[id] = queue_is_pending(context, id, ticket) ? ticket : 0;
    }
    if (may_move) {
        next->queue = best_queue(context, awaited);
    }
    queue_watch(context, next->queue);
    const queue *line = &STATE(context)->queues[next->queue];
    next->handle = line->handle;
    next->wait_count = 0;
    for (queue_id id = 0; id < QUEUE_COUNT; id++) {
        if (awaited[id] != 0 && id != next->queue) {
            next->wait_list[next->wait_count++] = queue_slot(&STATE(context)->queues[id], awaited[id])->event;
        }
    }

    /* An event costs NVIDIA microseconds, and a launch that is alone and then waited for needs none. */
    next->unwatched = next->kind == GATUN_COMMAND_LAUNCH && STATE(context)->device->finish_reports_faults &&
                      context->timings.ring == NULL && next->wait_count == 0 && line->retired == line->submitted;

    /* Last, because retiring can bring a failure to light. A mapping must end even on a lost buffer. */
    gatun_status status = GATUN_OK;
    for (size_t i = 0; i < next->use_count && status == GATUN_OK && next->kind != GATUN_COMMAND_UNMAP; i++) {
        status = failure_check_buffer(next->uses[i].buffer, error);
    }
    return status;
}

gatun_status command_submitted(gatun_context *context, const command *next, const char *call, cl_int code,
                               gatun_error *error) {
    if (code != CL_SUCCESS) {
        return error_check(error, call, code);
    }
    queue *line = &STATE(context)->queues[next->queue];
    uint64_t ticket = ++line->submitted;
    uint64_t serial = ++STATE(context)->last_serial;
    *queue_slot(line, ticket) =
        (pending_command){.event = next->event, .serial = serial, .kind = next->kind, .detail = next->detail};
    for (size_t i = 0; i < next->use_count; i++) {
        gatun_buffer *buffer = next->uses[i].buffer;
        STATE(buffer)->used[next->queue] = ticket;
        if (next->uses[i].writes) {
            STATE(buffer)->written[next->queue] = ticket;
            STATE(buffer)->written_serial = serial;
        }
        if (next->kind == GATUN_COMMAND_MAP) {
            STATE(buffer)->mapped_serial = serial;
        }
    }
    /* Other queues may come to wait for this event, which OpenCL allows only after a flush. */
    code = cl.Flush(line->handle);
    if (code != CL_SUCCESS) {
        failure_of_call(context, "clFlush", code);
    }
    return GATUN_OK;
}
