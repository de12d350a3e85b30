#include "launch.h"

#include "buffer.h"
#include "command.h"
#include "context.h"
#include "error.h"
#include "kernel.h"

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
    uint64_t alignment = context->device->info.origin_alignment;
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

gatun_status launch_check(const gatun_launch *launch, gatun_error *error) {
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
    uint64_t limit = kernel->context->device->info.local_bytes;
    if (status == GATUN_OK && local_bytes > limit) {
        return FAIL(error, GATUN_INVALID_ARGUMENT,
                    "The launch needs %" PRIu64 " bytes of local memory; the device has %" PRIu64, local_bytes, limit);
    }
    return status;
}

static gatun_buffer *buffer_of(const gatun_argument *argument, gatun_buffer slots[]) {
    if (argument->kind == GATUN_ARGUMENT_HOST) {
        return &slots[argument->offset];
    }
    return argument->kind == GATUN_ARGUMENT_BUFFER ? argument->buffer : NULL;
}

/* The sub-buffers of one launch. */
typedef struct regions {
    size_t count;
    cl_mem handles[GATUN_MAX_ARGUMENTS];
} regions;

static gatun_status set_argument(const gatun_launch *launch, cl_uint index, gatun_buffer slots[], regions *made,
                                 gatun_error *error) {
    const gatun_argument *argument = &launch->arguments[index];
    const gatun_buffer *buffer = buffer_of(argument, slots);
    cl_mem memory = buffer != NULL ? buffer->handle : NULL;
    const void *value = (const void *)&memory;
    size_t bytes = sizeof(cl_mem);
    cl_int code = CL_SUCCESS;
    if (argument->kind == GATUN_ARGUMENT_VALUE || argument->kind == GATUN_ARGUMENT_LOCAL) {
        value = argument->kind == GATUN_ARGUMENT_VALUE ? launch->values + argument->offset : NULL;
        bytes = argument->bytes;
    } else if (argument->kind == GATUN_ARGUMENT_BUFFER && buffer != NULL && argument->offset != 0) {
        cl_buffer_region region = {argument->offset, argument->bytes};
        memory = cl.CreateSubBuffer(memory, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
        if (code != CL_SUCCESS) {
            return error_check(error, "clCreateSubBuffer", code);
        }
        made->handles[made->count++] = memory;
    }
    code = cl.SetKernelArg(launch->kernel->handle, index, bytes, value);
    if (code != CL_SUCCESS) {
        return FAIL(error, error_status(code), "clSetKernelArg failed with %s (%d) for argument %u",
                    error_code_name(code), code, index);
    }
    return GATUN_OK;
}

gatun_status launch_submit(const gatun_launch *launch, gatun_buffer slots[], gatun_error *error) {
    gatun_context *context = launch->kernel->context;
    buffer_use uses[GATUN_MAX_ARGUMENTS];
    command run = {.kind = GATUN_COMMAND_LAUNCH, .detail = launch->tag, .queue = QUEUE_COMPUTE, .uses = uses};
    for (size_t i = 0; i < launch->argument_count; i++) {
        gatun_buffer *buffer = buffer_of(&launch->arguments[i], slots);
        if (buffer != NULL) {
            uses[run.use_count++] = (buffer_use){buffer, (launch->arguments[i].access & GATUN_ACCESS_WRITE) != 0};
        }
    }

    /* This comes first since it may release the lock, which the arguments need until the launch is queued. */
    gatun_status status = command_prepare(context, &run, error);
    regions made;
    made.count = 0;
    for (cl_uint i = 0; i < launch->argument_count && status == GATUN_OK; i++) {
        status = set_argument(launch, i, slots, &made, error);
    }
    if (status == GATUN_OK) {
        cl_int code =
            cl.EnqueueNDRangeKernel(run.handle, launch->kernel->handle, (cl_uint)launch->dimensions, NULL,
                                    launch->global, launch->local[0] != 0 ? launch->local : NULL, COMMAND_EVENTS(run));
        status = command_submitted(context, &run, "clEnqueueNDRangeKernel", code, error);
    }
    for (size_t i = 0; i < made.count; i++) {
        (void)cl.ReleaseMemObject(made.handles[i]);
    }
    return status;
}

gatun_status gatun_launch_queued(const gatun_launch *launch, gatun_error *error) {
    gatun_status status = launch_check(launch, error);
    if (status != GATUN_OK) {
        return status;
    }
    for (size_t i = 0; i < launch->argument_count; i++) {
        if (launch->arguments[i].kind == GATUN_ARGUMENT_HOST) {
            return FAIL(error, GATUN_INVALID_ARGUMENT, "Argument %zu is host memory, which a queued launch cannot use",
                        i);
        }
    }
    gatun_context *context = launch->kernel->context;
    mutex_lock(&context->lock);
    status = launch_submit(launch, NULL, error);
    mutex_unlock(&context->lock);
    return status;
}
