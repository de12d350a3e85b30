#include "opencl/memory/regions.h"

bool regions_need_copies(const gatun_launch *launch) {
    bool faulty = STATE(launch->kernel->context)->device->faulty_sub_buffers;
    for (size_t i = 0; faulty && i < launch->argument_count; i++) {
        if (is_region(&launch->arguments[i])) {
            return true;
        }
    }
    return false;
}

/* A region that is passed twice has one copy, so that the kernel reads what it has written. */
static size_t first_use(const gatun_launch *launch, const gatun_argument *region) {
    const gatun_argument *first = launch->arguments;
    while (!is_region(first) || first->buffer != region->buffer || first->offset != region->offset ||
           first->bytes != region->bytes) {
        first++;
    }
    return (size_t)(first - launch->arguments);
}

static gatun_status copy_out(const gatun_argument *region, gatun_buffer **copy, gatun_error *error) {
    gatun_status status =
        gatun_buffer_create(region->buffer->context, GATUN_MEMORY_DEVICE, region->bytes, 1, copy, error);
    return status == GATUN_OK ? gatun_buffer_copy(region->buffer, region->offset, *copy, 0, region->bytes, error)
                              : status;
}

gatun_status regions_launch_on_copies(const gatun_launch *launch, const host_slot memory[], gatun_error *error) {
    gatun_launch changed = *launch;
    gatun_buffer *copies[GATUN_MAX_ARGUMENTS] = {0};
    gatun_status status = GATUN_OK;
    for (size_t i = 0; i < launch->argument_count && status == GATUN_OK; i++) {
        if (is_region(&launch->arguments[i])) {
            size_t first = first_use(launch, &launch->arguments[i]);
            status = first == i ? copy_out(&launch->arguments[i], &copies[i], error) : GATUN_OK;
            changed.arguments[i].buffer = copies[first];
            changed.arguments[i].offset = 0;
        }
    }
    if (status == GATUN_OK) {
        const backend *owner = launch->kernel->context->backend;
        status =
            memory != NULL ? owner->launch_on_host(&changed, memory, error) : owner->launch_queued(&changed, error);
    }
    for (size_t i = 0; i < launch->argument_count && status == GATUN_OK; i++) {
        const gatun_argument *region = &launch->arguments[i];
        if (is_region(region) && (region->access & GATUN_ACCESS_WRITE) != 0) {
            status =
                gatun_buffer_copy(changed.arguments[i].buffer, 0, region->buffer, region->offset, region->bytes, error);
        }
    }
    for (size_t i = 0; i < launch->argument_count; i++) {
        gatun_buffer_release(copies[i]);
    }
    return status;
}
