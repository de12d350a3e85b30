#include "core/context.h"

#include "core/error.h"

#include <stdlib.h>

static void destroy(gatun_context *context) {
    mutex_destroy(&context->lock);
    free(context->timings.ring);
    free(context);
}

gatun_status context_create(const backend *maker, uint64_t index, uint64_t flags, uint64_t threads, gatun_context **out,
                            gatun_error *error) {
    *out = NULL;
    gatun_context *context = calloc(1, maker->context_bytes);
    if (context == NULL) {
        return error_no_host_memory(error);
    }
    context->backend = maker;
    mutex_init(&context->lock);
    list_init(&context->buffers);
    list_init(&context->kernels);
    gatun_status status = GATUN_OK;
    if ((flags & GATUN_CONTEXT_PROFILE) != 0) {
        context->timings.ring = malloc(TIMINGS_CAPACITY * sizeof(gatun_timing));
        status = context->timings.ring != NULL ? GATUN_OK : error_no_host_memory(error);
    }
    if (status == GATUN_OK) {
        status = maker->context_create(context, index, threads, error);
    }
    if (status != GATUN_OK) {
        destroy(context);
        return status;
    }
    *out = context;
    return GATUN_OK;
}

void gatun_context_release(gatun_context *context) {
    if (context == NULL) {
        return;
    }
    gatun_error unwanted;
    (void)gatun_context_finish(context, &unwanted);
    while (context->buffers.next != &context->buffers) {
        gatun_buffer_release((gatun_buffer *)context->buffers.next);
    }
    while (context->kernels.next != &context->kernels) {
        gatun_kernel_release((gatun_kernel *)context->kernels.next);
    }
    if (context->backend->context_release != NULL) {
        context->backend->context_release(context);
    }
    destroy(context);
}

gatun_status gatun_context_finish(gatun_context *context, gatun_error *error) {
    return context->backend->context_finish != NULL ? context->backend->context_finish(context, error) : GATUN_OK;
}

uint64_t gatun_context_backlog(gatun_context *context) {
    return context->backend->context_backlog != NULL ? context->backend->context_backlog(context) : 0;
}

uint64_t gatun_context_binary_key(gatun_context *context) {
    return context->binary_key;
}

uint64_t gatun_context_timings(gatun_context *context, gatun_timing *out, uint64_t capacity) {
    timings *store = &context->timings;
    uint64_t count = 0;
    (void)gatun_context_backlog(context);
    mutex_lock(&context->lock);
    while (count < capacity && store->taken < store->added) {
        out[count++] = store->ring[store->taken++ % TIMINGS_CAPACITY];
    }
    mutex_unlock(&context->lock);
    return count;
}
