#include "opencl/queue/failure.h"

#include "opencl/driver/codes.h"

static const char *const COMMAND_NAMES[] = {
    [GATUN_COMMAND_LAUNCH] = "launch", [GATUN_COMMAND_FILL] = "fill",         [GATUN_COMMAND_COPY] = "copy",
    [GATUN_COMMAND_UPLOAD] = "upload", [GATUN_COMMAND_DOWNLOAD] = "download", [GATUN_COMMAND_MAP] = "map",
    [GATUN_COMMAND_UNMAP] = "unmap",
};

void failure_of_command(gatun_context *context, const pending_command *command, const char *call, cl_int code) {
    failures *state = &STATE(context)->failures;
    STATE(context)->shared->failed = true;
    /* The commands that were queued behind a failed one often fail with it. */
    bool is_new = command->serial < state->spoiled_from || command->serial > state->spoiled_to;
    for (list *link = context->buffers.next; link != &context->buffers; link = link->next) {
        gatun_buffer *buffer = (gatun_buffer *)link;
        STATE(buffer)->lost |= is_new && STATE(buffer)->written_serial >= command->serial;
        /* Whoever awaits a failed mapping must not read it, even if another thread takes the report. */
        STATE(buffer)->lost |= command->kind == GATUN_COMMAND_MAP && STATE(buffer)->mapped_serial >= command->serial;
    }
    if (!is_new) {
        return;
    }
    state->spoiled_from = command->serial;
    state->spoiled_to = STATE(context)->last_serial;
    if (!state->unreported) {
        state->unreported = true;
        error_format(&state->latest, "A queued %s failed: %s gave %s (%d)", COMMAND_NAMES[command->kind], call,
                     error_code_name(code), code);
    }
}

void failure_of_call(gatun_context *context, const char *call, cl_int code) {
    if (!STATE(context)->failures.unreported) {
        STATE(context)->failures.unreported = error_check(&STATE(context)->failures.latest, call, code) != GATUN_OK;
    }
}

void failure_lose_buffer(gatun_buffer *buffer, const gatun_error *cause) {
    STATE(buffer)->lost = true;
    if (!STATE(buffer->context)->failures.unreported) {
        STATE(buffer->context)->failures.latest = *cause;
    }
}

gatun_status failure_report(gatun_context *context, gatun_error *error) {
    if (!STATE(context)->failures.unreported) {
        return GATUN_OK;
    }
    STATE(context)->failures.unreported = false;
    *error = STATE(context)->failures.latest;
    return GATUN_DEVICE_FAILED;
}

gatun_status failure_check_buffer(const gatun_buffer *buffer, gatun_error *error) {
    if (!STATE(buffer)->lost) {
        return GATUN_OK;
    }
    return FAIL(error, GATUN_DEVICE_FAILED, "The contents were lost to an earlier failure. %s",
                STATE(buffer->context)->failures.latest.message);
}
