#include "builtin/backend.h"

#include "builtin/buffer.h"
#include "builtin/cpu.h"
#include "builtin/launch.h"
#include "builtin/objects.h"
#include "builtin/pool.h"
#include "builtin/work_item.h"
#include "core/error.h"
#include "os/memory.h"

#include <string.h>

static mutex lock = MUTEX_INITIALIZER;
static bool ready;
static gatun_device_info device = {
    .features = GATUN_DEVICE_BUILT_IN | GATUN_DEVICE_CPU | GATUN_DEVICE_SHARES_HOST_MEMORY | GATUN_DEVICE_FP64 |
                GATUN_DEVICE_EXACT_DIVIDE_SQRT | GATUN_DEVICE_SUBNORMALS,
    .max_group_size = 1,
    .local_bytes = LOCAL_BYTES,
    .origin_alignment = 1,
    .name = "Built-in CPU",
    .platform = "Gatun",
    .driver = CPU_INSTRUCTIONS,
};

static gatun_status prepare(gatun_error *error) {
    mutex_lock(&lock);
    gatun_status status = ready ? GATUN_OK : cpu_check(error);
    if (!ready && status == GATUN_OK) {
        device.compute_units = thread_processors();
        device.global_bytes = device.max_buffer_bytes = device.constant_bytes = memory_physical_bytes();
        status = work_item_prepare(error);
        ready = status == GATUN_OK;
    }
    mutex_unlock(&lock);
    return status;
}

static gatun_status list_device(uint64_t flags, gatun_device_info *devices, uint64_t capacity, uint64_t *count,
                                gatun_error *error) {
    (void)flags;
    gatun_status status = prepare(error);
    *count = status == GATUN_OK && capacity > 0;
    if (*count > 0) {
        devices[0] = device;
    }
    return status;
}

static gatun_status create_context(gatun_context *context, uint64_t index, uint64_t threads, gatun_error *error) {
    (void)index;
    if (threads == 0) {
        return FAIL(error, GATUN_INVALID_ARGUMENT, "The context is to use 0 threads; expected 1 or more");
    }
    context->device = &device;
    ((builtin_context *)context)->threads = threads;
    gatun_status status = prepare(error);
    if (status == GATUN_OK) {
        pool_open();
    }
    return status;
}

static void release_context(gatun_context *context) {
    (void)context;
    pool_close();
}

static gatun_status needs_opencl(const char *what, gatun_error *error) {
    return FAIL(error, GATUN_INVALID_ARGUMENT, "%s need OpenCL; the built-in device has no compiler", what);
}

static gatun_status find_variant(gatun_kernel *kernel, const gatun_build *build, gatun_error *error) {
    if (build->is_binary) {
        return needs_opencl("Binaries", error);
    }
    for (const variant *each = VARIANTS; each->name != NULL; each++) {
        if (strcmp(each->name, build->name) == 0 && strcmp(each->options, build->options) == 0) {
            ((builtin_kernel *)kernel)->variant = each;
            kernel->info = (gatun_kernel_info){.max_group_size = 1, .required_group = {1, 1, 1}};
            while (each->parameters[kernel->info.parameters] != PARAMETER_END) {
                kernel->info.parameters++;
            }
            return GATUN_OK;
        }
    }
    return FAIL(error, GATUN_INVALID_ARGUMENT, "The built-in device has no variant '%s%s'; other kernels need OpenCL",
                build->name, build->options);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the table fixes the type */
static gatun_status refuse_binary(gatun_kernel *kernel, char *out, uint64_t capacity, uint64_t *bytes,
                                  gatun_error *error) {
    (void)kernel, (void)out, (void)capacity, (void)bytes;
    return needs_opencl("Binaries", error);
}

static gatun_status refuse_parameter(gatun_kernel *kernel, uint64_t index, gatun_parameter *out, gatun_error *error) {
    (void)kernel, (void)index, (void)out;
    return needs_opencl("Descriptions of parameters", error);
}

static gatun_status launch_queued(const gatun_launch *launch, gatun_error *error) {
    return builtin_launch(launch, NULL, error);
}

const backend builtin_backend = {
    .context_bytes = sizeof(builtin_context),
    .buffer_bytes = sizeof(gatun_buffer),
    .kernel_bytes = sizeof(builtin_kernel),
    .devices_list = list_device,
    .context_create = create_context,
    .context_release = release_context,
    .buffer_create = builtin_buffer_create,
    .buffer_release = builtin_buffer_release,
    .buffer_zero = builtin_buffer_zero,
    .buffer_copy = builtin_buffer_copy,
    .buffer_map = builtin_buffer_map,
    .buffer_unmap = builtin_buffer_unmap,
    .kernel_build = find_variant,
    .kernel_binary = refuse_binary,
    .kernel_parameter = refuse_parameter,
    .launch_queued = launch_queued,
    .launch_on_host = builtin_launch,
};
