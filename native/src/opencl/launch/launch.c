#include "opencl/launch/launch.h"

#include "opencl/driver/codes.h"
#include "opencl/entries.h"
#include "opencl/memory/regions.h"
#include "opencl/queue/command.h"

static gatun_buffer *buffer_of(const gatun_argument *argument, buffer_state slots[]) {
    if (argument->kind == GATUN_ARGUMENT_HOST) {
        return &slots[argument->offset].base;
    }
    return argument->kind == GATUN_ARGUMENT_BUFFER ? argument->buffer : NULL;
}

/* The sub-buffers of one launch. */
typedef struct regions {
    size_t count;
    cl_mem handles[GATUN_MAX_ARGUMENTS];
} regions;

static gatun_status set_argument(const gatun_launch *launch, cl_uint index, buffer_state slots[], regions *made,
                                 gatun_error *error) {
    const gatun_argument *argument = &launch->arguments[index];
    const gatun_buffer *buffer = buffer_of(argument, slots);
    cl_mem memory = buffer != NULL ? STATE(buffer)->handle : NULL;
    const void *value = (const void *)&memory;
    size_t bytes = sizeof(cl_mem);
    cl_int code = CL_SUCCESS;
    if (argument->kind == GATUN_ARGUMENT_VALUE || argument->kind == GATUN_ARGUMENT_LOCAL) {
        value = argument->kind == GATUN_ARGUMENT_VALUE ? launch->values + argument->offset : NULL;
        bytes = argument->bytes;
    } else if (is_region(argument)) {
        cl_buffer_region region = {argument->offset, argument->bytes};
        memory = cl.CreateSubBuffer(memory, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
        if (code != CL_SUCCESS) {
            return error_check(error, "clCreateSubBuffer", code);
        }
        made->handles[made->count++] = memory;
    }
    code = cl.SetKernelArg(STATE(launch->kernel)->handle, index, bytes, value);
    if (code != CL_SUCCESS) {
        return FAIL(error, error_status(code), "clSetKernelArg failed with %s (%d) for argument %u",
                    error_code_name(code), code, index);
    }
    return GATUN_OK;
}

gatun_status launch_check_driver(const gatun_launch *launch, gatun_error *error) {
    bool is_pocl = STATE(launch->kernel->context)->device->is_pocl_cpu;
    return is_pocl ? pocl_cache_check_launch(launch, &STATE(launch->kernel)->checked, error) : GATUN_OK;
}

gatun_status launch_submit(const gatun_launch *launch, buffer_state slots[], gatun_error *error) {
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
        const size_t global[] = {launch->global[0], launch->global[1], launch->global[2]};
        const size_t local[] = {launch->local[0], launch->local[1], launch->local[2]};
        cl_int code = cl.EnqueueNDRangeKernel(run.handle, STATE(launch->kernel)->handle, (cl_uint)launch->dimensions,
                                              NULL, global, local[0] != 0 ? local : NULL, COMMAND_EVENTS(run));
        status = command_submitted(context, &run, "clEnqueueNDRangeKernel", code, error);
    }
    for (size_t i = 0; i < made.count; i++) {
        (void)cl.ReleaseMemObject(made.handles[i]);
    }
    return status;
}

gatun_status opencl_launch_queued(const gatun_launch *launch, gatun_error *error) {
    if (regions_need_copies(launch)) {
        return regions_launch_on_copies(launch, NULL, error);
    }
    gatun_context *context = launch->kernel->context;
    gatun_status status = launch_check_driver(launch, error);
    if (status == GATUN_OK) {
        mutex_lock(&context->lock);
        status = launch_submit(launch, NULL, error);
        mutex_unlock(&context->lock);
    }
    return status;
}
