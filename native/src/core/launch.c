/* Checks everything about a launch that a driver might not. */
#include "core/buffer.h"
#include "core/error.h"

static gatun_status check_buffer(const gatun_context *context, const gatun_argument *argument, gatun_error *error) {
    const gatun_buffer *buffer = argument->buffer;
    if (buffer == NULL) {
        return GATUN_OK;
    }
    if (buffer->context != context || buffer->memory == GATUN_MEMORY_STAGING) {
        return FAIL(error, GATUN_INVALID_ARGUMENT, "A buffer argument must be device memory of the kernel's context");
    }
    if (argument->offset == 0) {
        return GATUN_OK;
    }
    uint64_t alignment = context->device->origin_alignment;
    if (argument->offset % alignment != 0) {
        return FAIL(error, GATUN_INVALID_ARGUMENT,
                    "A buffer argument starts at byte %" PRIu64 "; the device needs a multiple of %" PRIu64,
                    argument->offset, alignment);
    }
    return buffer_check_range(buffer, argument->offset, argument->bytes, error);
}

static gatun_status check_argument(const gatun_context *context, const gatun_argument *argument, uint64_t *local_bytes,
                                   gatun_error *error) {
    switch (argument->kind) {
    case GATUN_ARGUMENT_BUFFER:
        return check_buffer(context, argument, error);
    case GATUN_ARGUMENT_HOST:
        return GATUN_OK;
    case GATUN_ARGUMENT_VALUE:
        if (argument->offset > GATUN_VALUE_BYTES || argument->bytes > GATUN_VALUE_BYTES - argument->offset) {
            return FAIL(error, GATUN_INVALID_ARGUMENT,
                        "A value of %" PRIu64 " bytes at offset %" PRIu64
                        " exceeds the limit of %d bytes for all values",
                        argument->bytes, argument->offset, GATUN_VALUE_BYTES);
        }
        return GATUN_OK;
    case GATUN_ARGUMENT_LOCAL:
        *local_bytes = argument->bytes > UINT64_MAX - *local_bytes ? UINT64_MAX : *local_bytes + argument->bytes;
        return GATUN_OK;
    default:
        return FAIL(error, GATUN_INVALID_ARGUMENT, "There is no kind of argument %" PRIu32, argument->kind);
    }
}

static gatun_status check_grid(const gatun_launch *launch, gatun_error *error) {
    if (launch->dimensions < 1 || launch->dimensions > 3) {
        return FAIL(error, GATUN_INVALID_ARGUMENT, "The grid has %" PRIu64 " dimensions; expected 1 to 3",
                    launch->dimensions);
    }
    for (size_t axis = 0; axis < launch->dimensions; axis++) {
        uint64_t global = launch->global[axis];
        uint64_t local = launch->local[axis];
        if (global == 0 || (local == 0) != (launch->local[0] == 0) || (local != 0 && global % local != 0)) {
            return FAIL(error, GATUN_INVALID_ARGUMENT,
                        "Axis %zu of the grid has %" PRIu64 " items in groups of %" PRIu64
                        "; expected one or more whole groups",
                        axis, global, local);
        }
    }
    return GATUN_OK;
}

static gatun_status check_launch(const gatun_launch *launch, gatun_error *error) {
    const gatun_kernel *kernel = launch->kernel;
    if (launch->argument_count != kernel->info.parameters || launch->argument_count > GATUN_MAX_ARGUMENTS) {
        return FAIL(error, GATUN_INVALID_ARGUMENT,
                    "The launch has %" PRIu64 " arguments; the kernel takes %" PRIu64 ", and the limit is %d",
                    launch->argument_count, kernel->info.parameters, GATUN_MAX_ARGUMENTS);
    }
    gatun_status status = check_grid(launch, error);
    uint64_t local_bytes = kernel->declared_local_bytes;
    for (size_t i = 0; i < launch->argument_count && status == GATUN_OK; i++) {
        status = check_argument(kernel->context, &launch->arguments[i], &local_bytes, error);
    }
    /* PoCL would abort. */
    uint64_t limit = kernel->context->device->local_bytes;
    if (status == GATUN_OK && local_bytes > limit) {
        return FAIL(error, GATUN_INVALID_ARGUMENT,
                    "The launch needs %" PRIu64 " bytes of local memory; the device has %" PRIu64, local_bytes, limit);
    }
    return status;
}

/* Sets the size of each slot that an argument names. */
static gatun_status measure_slots(const gatun_launch *launch, host_slot slots[], gatun_error *error) {
    for (size_t i = 0; i < launch->argument_count; i++) {
        const gatun_argument *argument = &launch->arguments[i];
        if (argument->kind != GATUN_ARGUMENT_HOST) {
            continue;
        }
        uint64_t slot = argument->offset;
        if (slot >= GATUN_HOST_SLOTS || slots[slot].address == NULL || argument->bytes == 0 ||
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

gatun_status gatun_launch_queued(const gatun_launch *launch, gatun_error *error) {
    gatun_status status = check_launch(launch, error);
    if (status != GATUN_OK) {
        return status;
    }
    for (size_t i = 0; i < launch->argument_count; i++) {
        if (launch->arguments[i].kind == GATUN_ARGUMENT_HOST) {
            return FAIL(error, GATUN_INVALID_ARGUMENT, "Argument %zu is host memory, which a queued launch cannot use",
                        i);
        }
    }
    return launch->kernel->context->backend->launch_queued(launch, error);
}

gatun_status gatun_launch_on_host(const gatun_launch *launch, void *slot0, void *slot1, void *slot2, void *slot3,
                                  gatun_error *error) {
    host_slot slots[GATUN_HOST_SLOTS] = {{slot0, 0}, {slot1, 0}, {slot2, 0}, {slot3, 0}};
    gatun_status status = check_launch(launch, error);
    if (status == GATUN_OK) {
        status = measure_slots(launch, slots, error);
    }
    return status == GATUN_OK ? launch->kernel->context->backend->launch_on_host(launch, slots, error) : status;
}
