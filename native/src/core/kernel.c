/* The life of a kernel. */
#include "core/backend.h"
#include "core/error.h"

#include <stdlib.h>

gatun_status gatun_kernel_build(gatun_context *context, const gatun_build *build, gatun_kernel **out,
                                gatun_kernel_info *info, gatun_error *error) {
    *out = NULL;
    if (build->log_bytes > 0) {
        build->log[0] = '\0';
    }
    gatun_kernel *kernel = calloc(1, context->backend->kernel_bytes);
    if (kernel == NULL) {
        return error_no_host_memory(error);
    }
    kernel->context = context;
    gatun_status status = context->backend->kernel_build(kernel, build, error);
    if (status != GATUN_OK) {
        free(kernel);
        return status;
    }
    mutex_lock(&context->lock);
    list_add(&context->kernels, &kernel->link);
    mutex_unlock(&context->lock);
    *info = kernel->info;
    *out = kernel;
    return GATUN_OK;
}

void gatun_kernel_release(gatun_kernel *kernel) {
    if (kernel == NULL) {
        return;
    }
    mutex_lock(&kernel->context->lock);
    list_remove(&kernel->link);
    mutex_unlock(&kernel->context->lock);
    if (kernel->context->backend->kernel_release != NULL) {
        kernel->context->backend->kernel_release(kernel);
    }
    free(kernel);
}

gatun_status gatun_kernel_binary(gatun_kernel *kernel, char *out, uint64_t capacity, uint64_t *bytes,
                                 gatun_error *error) {
    *bytes = 0;
    return kernel->context->backend->kernel_binary(kernel, out, capacity, bytes, error);
}

gatun_status gatun_kernel_parameter(gatun_kernel *kernel, uint64_t index, gatun_parameter *out, gatun_error *error) {
    if (index >= kernel->info.parameters) {
        return FAIL(error, GATUN_INVALID_ARGUMENT, "There is no parameter %" PRIu64 ": the kernel has %" PRIu64, index,
                    kernel->info.parameters);
    }
    return kernel->context->backend->kernel_parameter(kernel, index, out, error);
}
