#include "builtin/launch.h"

#include "builtin/command.h"
#include "builtin/cpu.h"
#include "builtin/work_item.h"
#include "core/error.h"
#include "os/memory.h"

typedef struct run {
    job job; /* its pieces are work-items, the first axis fastest */
    const gatun_launch *launch;
    const host_slot *slots;
    work_item grid;
    uint64_t local_bytes;
} run;

static const variant *variant_of(const gatun_launch *launch) {
    return ((const builtin_kernel *)launch->kernel)->variant;
}

static uint64_t aligned(uint64_t bytes) {
    return bytes + -bytes % MEMORY_ALIGNMENT;
}

static void find_arguments(const run *plan, const char *local, const void *addresses[]) {
    const gatun_launch *launch = plan->launch;
    for (size_t i = 0; i < launch->argument_count; i++) {
        const gatun_argument *argument = &launch->arguments[i];
        if (argument->kind == GATUN_ARGUMENT_VALUE) {
            addresses[i] = launch->values + argument->offset;
        } else if (argument->kind == GATUN_ARGUMENT_BUFFER) {
            addresses[i] = argument->buffer != NULL ? argument->buffer->address + argument->offset : NULL;
        } else if (argument->kind == GATUN_ARGUMENT_HOST) {
            addresses[i] = plan->slots[argument->offset].address;
        } else {
            addresses[i] = local;
            local += aligned(argument->bytes);
        }
    }
}

/* A thread that lacks the memory for it leaves the work to the others. */
static void run_items(job *self) {
    const run *plan = (const run *)self;
    work_item item = plan->grid;
    const char *local = plan->local_bytes > 0 ? work_item_local_memory(plan->local_bytes) : "";
    if (local == NULL || !work_item_enter(&item)) {
        return;
    }
    const void *addresses[GATUN_MAX_ARGUMENTS];
    find_arguments(plan, local, addresses);
    variant_entry *entry = variant_of(plan->launch)->entry;
    uint64_t float_mode = cpu_swap_float_mode(CPU_IEEE_MODE);
    for (uint64_t next = 0, end = 0; job_take(self, &next, &end);) {
        uint64_t row = next / item.count[0];
        item.id[0] = next % item.count[0];
        item.id[1] = row % item.count[1];
        item.id[2] = row / item.count[1];
        for (; next < end; next++) {
            entry(addresses);
            for (size_t axis = 0; axis < 3 && ++item.id[axis] == item.count[axis]; axis++) {
                item.id[axis] = 0;
            }
        }
    }
    (void)cpu_swap_float_mode(float_mode);
}

static gatun_status measure_grid(run *plan, gatun_error *error) {
    const gatun_launch *launch = plan->launch;
    for (size_t axis = 0; axis < launch->dimensions; axis++) {
        int64_t items = 0;
        if (launch->local[axis] > 1 || __builtin_mul_overflow(plan->job.pieces, launch->global[axis], &items)) {
            return FAIL(error, GATUN_INVALID_ARGUMENT,
                        "Axis %zu of the grid has %" PRIu64 " items in groups of %" PRIu64
                        "; the built-in device runs groups of 1, and fewer than 2^63 in all",
                        axis, launch->global[axis], launch->local[axis]);
        }
        plan->grid.count[axis] = launch->global[axis];
        plan->job.pieces = (uint64_t)items;
    }
    return GATUN_OK;
}

static bool fits(const gatun_argument *argument, int32_t parameter) {
    switch (argument->kind) {
    case GATUN_ARGUMENT_VALUE:
        return parameter > 0 && argument->bytes == (uint64_t)parameter;
    case GATUN_ARGUMENT_LOCAL:
        return parameter == PARAMETER_LOCAL && argument->bytes > 0;
    default:
        return parameter == PARAMETER_MEMORY;
    }
}

static gatun_status refuse_argument(const gatun_launch *launch, size_t index, gatun_error *error) {
    static const char *const KINDS[] = {[GATUN_ARGUMENT_BUFFER] = "a buffer",
                                        [GATUN_ARGUMENT_HOST] = "host memory",
                                        [GATUN_ARGUMENT_VALUE] = "a value",
                                        [GATUN_ARGUMENT_LOCAL] = "local memory"};
    const gatun_argument *argument = &launch->arguments[index];
    int32_t parameter = variant_of(launch)->parameters[index];
    gatun_error wanted;
    if (parameter > 0) {
        error_format(&wanted, "a value of %" PRId32 " bytes", parameter);
    } else {
        error_format(&wanted, "%s", parameter == PARAMETER_LOCAL ? "some local memory" : "a buffer or host memory");
    }
    return FAIL(error, GATUN_INVALID_ARGUMENT, "Argument %zu is %s of %" PRIu64 " bytes; %s takes %s", index,
                KINDS[argument->kind], argument->bytes, variant_of(launch)->name, wanted.message);
}

static gatun_status measure_arguments(run *plan, gatun_error *error) {
    const gatun_launch *launch = plan->launch;
    const int32_t *parameters = variant_of(launch)->parameters;
    for (size_t i = 0; i < launch->argument_count; i++) {
        const gatun_argument *argument = &launch->arguments[i];
        if (!fits(argument, parameters[i])) {
            return refuse_argument(launch, i, error);
        }
        if (argument->kind == GATUN_ARGUMENT_LOCAL) {
            plan->local_bytes = aligned(plan->local_bytes) + argument->bytes;
        } else if (parameters[i] == PARAMETER_MEMORY) {
            plan->job.bytes += argument->bytes;
        }
    }
    return GATUN_OK;
}

static void *start_run(void *plan) {
    const gatun_launch *launch = ((run *)plan)->launch;
    command_run(launch->kernel->context, GATUN_COMMAND_LAUNCH, launch->tag, &((run *)plan)->job);
    return NULL;
}

gatun_status builtin_launch(const gatun_launch *launch, const host_slot slots[], gatun_error *error) {
    run plan = {.job = {.work = run_items, .pieces = 1}, .launch = launch, .slots = slots, .grid.count = {1, 1, 1}};
    gatun_status status = measure_grid(&plan, error);
    if (status == GATUN_OK) {
        status = measure_arguments(&plan, error);
    }
    if (status != GATUN_OK) {
        return status;
    }
    if (thread_has_kernel_stack()) {
        (void)start_run(&plan);
    } else {
        (void)thread_run(start_run, &plan, POOL_STACK_BYTES);
    }
    /* A thread that starts on the work goes on until none is left. */
    return plan.job.taken > 0 ? GATUN_OK : error_no_host_memory(error);
}
