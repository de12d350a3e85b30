/* With an argument, the CPU is an emulated one that lacks what the argument names. */
#include "fixtures.h"

#include <dlfcn.h>
#include <unistd.h>

static void test_description(void) {
    gatun_device_info devices[2];
    uint64_t count = 0;
    OK(gatun_devices_list(GATUN_LIST_BUILT_IN, devices, COUNT_OF(devices), &count, &error));
    CHECK(count == 1 && strcmp(devices->name, "Built-in CPU") == 0 && strcmp(devices->platform, "Gatun") == 0);
    CHECK(devices->features == (GATUN_DEVICE_BUILT_IN | GATUN_DEVICE_CPU | GATUN_DEVICE_SHARES_HOST_MEMORY |
                                GATUN_DEVICE_FP64 | GATUN_DEVICE_EXACT_DIVIDE_SQRT | GATUN_DEVICE_SUBNORMALS));
    CHECK(devices->max_group_size == 1 && devices->local_bytes == 65536 && devices->origin_alignment == 1);
    CHECK(devices->global_bytes == (uint64_t)(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)));
    CHECK(devices->max_buffer_bytes == devices->global_bytes && devices->compute_units > 0);
    OK(gatun_devices_list(GATUN_LIST_BUILT_IN, NULL, 0, &count, &error));
    CHECK(count == 0);
    CHECK(dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD) == NULL);
}

static void test_refusals(void) {
    gatun_context *context = NULL;
    FAILS(gatun_context_create(GATUN_BUILT_IN_INDEX, 0, 0, &context, &error), GATUN_INVALID_ARGUMENT, "0 threads");
    context = open_built_in(0, 1);
    gatun_buffer *buffer = NULL;
    FAILS(gatun_buffer_create(context, GATUN_MEMORY_IMAGE_F16, 2, 2, &buffer, &error), GATUN_INVALID_ARGUMENT,
          "OpenCL");
    FAILS(gatun_buffer_create(context, GATUN_MEMORY_DEVICE, UINT64_MAX, 1, &buffer, &error), GATUN_OUT_OF_MEMORY,
          "limit");

    gatun_build build = {.name = "add", .options = " -DT=int -DSIGN=1"};
    gatun_kernel *kernel = NULL;
    gatun_kernel_info info;
    FAILS(gatun_kernel_build(context, &build, &kernel, &info, &error), GATUN_INVALID_ARGUMENT,
          "'add -DT=int -DSIGN=1'");
    build.options = " -DSIGN=1 -DT=int";
    build.is_binary = 1;
    FAILS(gatun_kernel_build(context, &build, &kernel, &info, &error), GATUN_INVALID_ARGUMENT, "need OpenCL");
    build.is_binary = 0;
    OK(gatun_kernel_build(context, &build, &kernel, &info, &error));
    CHECK(info.parameters == 3 && info.max_group_size == 1);
    uint64_t bytes = 0;
    gatun_parameter parameter;
    FAILS(gatun_kernel_binary(kernel, NULL, 0, &bytes, &error), GATUN_INVALID_ARGUMENT, "need OpenCL");
    FAILS(gatun_kernel_parameter(kernel, 0, &parameter, &error), GATUN_INVALID_ARGUMENT, "need OpenCL");
    gatun_context_release(context);
}

static void test_an_old_cpu_is_refused(const char *missing) {
    gatun_context *context = NULL;
    FAILS(gatun_context_create(GATUN_BUILT_IN_INDEX, 0, 1, &context, &error), GATUN_NO_DEVICE, missing);
    gatun_device_info device;
    uint64_t count = 1;
    error.message[0] = '\0';
    FAILS(gatun_devices_list(GATUN_LIST_BUILT_IN, &device, 1, &count, &error), GATUN_NO_DEVICE, missing);
    CHECK(context == NULL && count == 0 && strstr(error.message, "PoCL") != NULL);
}

int main(int argc, char **argv) {
    if (argc > 1) {
        test_an_old_cpu_is_refused(argv[1]);
    } else {
        test_description();
        test_refusals();
    }
    return 0;
}
