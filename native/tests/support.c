#include "support.h"

#include "shim.h"

#include <stdio.h>
#include <stdlib.h>

gatun_error error;

const char SOURCE[] = "kernel void add(global const int *in, global int *out, int amount) {\n"
                      "    size_t i = get_global_id(0);\n"
                      "    out[i] = (in ? in[i] : (int)i) + amount;\n"
                      "}\n"
                      "kernel void sum_pixels(read_only image2d_t in, global int *out, int amount) {\n"
                      "    const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST;\n"
                      "    int i = get_global_id(0);\n"
                      "    float4 pixel = read_imagef(in, nearest, (int2)(i % 32, i / 32));\n"
                      "    out[i] = (any(pixel != 0.0f) ? -1 : i + amount);\n"
                      "}\n"
                      "kernel void reverse(constant int *in, global int *out, local int *tile) {\n"
                      "    tile[get_local_id(0)] = in[get_global_id(0)];\n"
                      "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                      "    out[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];\n"
                      "}\n";

void fail_test(const char *file, int line, const char *expectation) {
    (void)fprintf(stderr, "%s:%d: expected %s\n  last error: %s\n  shim: call '%s', command '%s'\n", file, line,
                  expectation, error.message, shim_failed_call(), shim_failed_command());
    _Exit(EXIT_FAILURE);
}

static gatun_device_info devices[16];

uint64_t test_device_index(void) {
    uint64_t count = 0;
    OK(gatun_devices_list(0, devices, COUNT_OF(devices), &count, &error));
    for (uint64_t i = 0; i < count; i++) {
        if ((devices[i].features & GATUN_DEVICE_GPU) != 0) {
            return i;
        }
    }
    return 0;
}

const gatun_device_info *test_device(void) {
    return &devices[test_device_index()];
}

gatun_context *open_context(uint64_t flags) {
    gatun_context *context = NULL;
    OK(gatun_context_create(test_device_index(), flags, 1, &context, &error));
    return context;
}

void close_last_context(gatun_context *context) {
    gatun_context_release(context);
    CHECK(shim_live_references() == 0);
}

gatun_build source_build(const char *source, const char *name) {
    return (gatun_build){.name = name, .options = "-cl-kernel-arg-info", .code = source, .code_bytes = strlen(source)};
}

gatun_kernel *build_kernel(gatun_context *context, const char *name) {
    gatun_build build = source_build(SOURCE, name);
    gatun_kernel *kernel = NULL;
    gatun_kernel_info info;
    OK(gatun_kernel_build(context, &build, &kernel, &info, &error));
    return kernel;
}

gatun_buffer *new_buffer(gatun_context *context, uint64_t memory) {
    gatun_buffer *buffer = NULL;
    OK(gatun_buffer_create(context, memory, BYTES, 1, &buffer, &error));
    return buffer;
}

int32_t *staged_values(gatun_buffer *staging) {
    return (int32_t *)(uintptr_t)gatun_buffer_address(staging);
}

void fill_sequence(int32_t *values, int32_t first) {
    for (int32_t i = 0; i < COUNT; i++) {
        values[i] = first + i;
    }
}

bool is_sequence(const int32_t *values, int32_t first) {
    for (int32_t i = 0; i < COUNT; i++) {
        if (values[i] != first + i) {
            return false;
        }
    }
    return true;
}

static gatun_status visit_mapping(gatun_buffer *buffer, uint64_t access, int32_t first) {
    uint64_t address = 0;
    gatun_status status = gatun_buffer_map(buffer, 0, BYTES, access, &address, &error);
    if (status != GATUN_OK) {
        CHECK(address == 0);
        return status;
    }
    status = gatun_buffer_wait(buffer, &error);
    if (status == GATUN_OK && access == GATUN_ACCESS_WRITE) {
        fill_sequence((int32_t *)(uintptr_t)address, first);
    }
    CHECK(status != GATUN_OK || is_sequence((const int32_t *)(uintptr_t)address, first));
    gatun_error second;
    gatun_status unmapped = gatun_buffer_unmap(buffer, address, BYTES, access, status == GATUN_OK ? &error : &second);
    return status != GATUN_OK ? status : unmapped;
}

gatun_status write_sequence(gatun_buffer *buffer, int32_t first) {
    return visit_mapping(buffer, GATUN_ACCESS_WRITE, first);
}

gatun_status expect_sequence(gatun_buffer *buffer, int32_t first) {
    return visit_mapping(buffer, GATUN_ACCESS_READ, first);
}

gatun_buffer *new_sequence(gatun_context *context, int32_t first) {
    gatun_buffer *buffer = new_buffer(context, GATUN_MEMORY_DEVICE);
    OK(write_sequence(buffer, first));
    return buffer;
}

void prepare_add(gatun_launch *launch, gatun_kernel *add, gatun_buffer *in, gatun_buffer *out, int32_t amount) {
    *launch = (gatun_launch){
        .kernel = add,
        .dimensions = 1,
        .global = {COUNT},
        .local = {16},
        .argument_count = 3,
        .arguments = {{.kind = GATUN_ARGUMENT_BUFFER, .access = GATUN_ACCESS_READ, .buffer = in},
                      {.kind = GATUN_ARGUMENT_BUFFER, .access = GATUN_ACCESS_WRITE, .buffer = out},
                      {.kind = GATUN_ARGUMENT_VALUE, .offset = 8, .bytes = sizeof amount}},
    };
    memcpy(launch->values + 8, &amount, sizeof amount);
}

gatun_status queue_add(gatun_kernel *add, gatun_buffer *in, gatun_buffer *out, int32_t amount) {
    gatun_launch launch;
    prepare_add(&launch, add, in, out, amount);
    return gatun_launch_queued(&launch, &error);
}

gatun_argument host_argument(uint64_t slot, uint32_t access) {
    return (gatun_argument){.kind = GATUN_ARGUMENT_HOST, .access = access, .offset = slot, .bytes = BYTES};
}
