#include "builtin/command.h"

void command_run(gatun_context *context, uint64_t kind, uint64_t detail, job *work) {
    bool profiled = context->timings.ring != NULL;
    uint64_t start = profiled ? clock_nanos() : 0;
    if (work != NULL) {
        pool_run(work, ((const builtin_context *)context)->threads);
    }
    if (profiled) {
        gatun_timing timing = {.command = kind, .detail = detail, .start_nanos = start, .end_nanos = clock_nanos()};
        mutex_lock(&context->lock);
        timings_add(&context->timings, timing);
        mutex_unlock(&context->lock);
    }
}
