#include "shim.h"
#include "support.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static gatun_status try_build(gatun_context *context, const gatun_build *build) {
    gatun_kernel *kernel = NULL;
    gatun_kernel_info info;
    gatun_status status = gatun_kernel_build(context, build, &kernel, &info, &error);
    CHECK((kernel != NULL) == (status == GATUN_OK));
    return status;
}

static void test_failed_builds_say_why(gatun_context *context) {
    char log[4096];
    gatun_build build = source_build("kernel void broken(global int *out) { *out = undeclared_name; }", "broken");
    build.log = log;
    build.log_bytes = sizeof log;
    FAILS(try_build(context, &build), GATUN_BUILD_FAILED, "CL_BUILD_PROGRAM_FAILURE");
    CHECK(strstr(log, "undeclared_name") != NULL);
    build.log_bytes = 5;
    CHECK(try_build(context, &build) == GATUN_BUILD_FAILED && strlen(log) == 4);

    build = source_build(SOURCE, "absent");
    FAILS(try_build(context, &build), GATUN_INVALID_ARGUMENT, "sum_pixels");
    build = source_build("", "absent");
    FAILS(try_build(context, &build), GATUN_INVALID_ARGUMENT, "empty");
}

static void expect_parameter(gatun_kernel *kernel, uint64_t index, const char *declaration, uint64_t space,
                             uint64_t access) {
    gatun_parameter parameter;
    OK(gatun_kernel_parameter(kernel, index, &parameter, &error));
    char actual[sizeof parameter];
    (void)snprintf(actual, sizeof actual, "%s %s", parameter.type, parameter.name);
    CHECK(strcmp(actual, declaration) == 0);
    CHECK(parameter.space == space);
    CHECK(parameter.access == access);
}

static void test_signatures(gatun_context *context) {
    gatun_kernel *add = build_kernel(context, "add");
    expect_parameter(add, 0, "int* in", GATUN_SPACE_GLOBAL, GATUN_ACCESS_READ);
    expect_parameter(add, 1, "int* out", GATUN_SPACE_GLOBAL, READ_WRITE);
    expect_parameter(add, 2, "int amount", GATUN_SPACE_PRIVATE, GATUN_ACCESS_READ);
    gatun_kernel *reverse = build_kernel(context, "reverse");
    expect_parameter(reverse, 0, "int* in", GATUN_SPACE_CONSTANT, GATUN_ACCESS_READ);
    expect_parameter(reverse, 2, "int* tile", GATUN_SPACE_LOCAL, READ_WRITE);
    expect_parameter(build_kernel(context, "sum_pixels"), 0, "image2d_t in", GATUN_SPACE_GLOBAL, GATUN_ACCESS_READ);
    gatun_parameter parameter;
    FAILS(gatun_kernel_parameter(add, 3, &parameter, &error), GATUN_INVALID_ARGUMENT, "has 3");
}

static const char IN_SIXTEENS[] = "kernel __attribute__((reqd_work_group_size(16, 1, 1)))\n"
                                  "void count(global int *in, global int *out, int first) {\n"
                                  "    out[get_global_id(0)] = first + get_global_id(0);\n"
                                  "}";

static void expect_limit_under_a_reported_eight(gatun_context *context, uint64_t limit) {
    gatun_build build = source_build(IN_SIXTEENS, "count");
    gatun_kernel *kernel = NULL;
    gatun_kernel_info info;
    shim_limit_groups(8);
    OK(gatun_kernel_build(context, &build, &kernel, &info, &error));
    CHECK(info.max_group_size == limit);
}

static void test_a_binary_runs(gatun_context *context) {
    gatun_build build = source_build(IN_SIXTEENS, "count");
    gatun_kernel *kernel = NULL;
    gatun_kernel_info info;
    OK(gatun_kernel_build(context, &build, &kernel, &info, &error));
    OK(gatun_kernel_binary(kernel, NULL, 0, &build.code_bytes, &error));
    char *binary = malloc(build.code_bytes);
    OK(gatun_kernel_binary(kernel, binary, build.code_bytes, &build.code_bytes, &error));
    gatun_kernel_release(kernel);

    build.code = binary;
    build.is_binary = 1;
    OK(gatun_kernel_build(context, &build, &kernel, &info, &error));
    free(binary);
    CHECK(info.parameters == 3 && info.required_group[0] == 16 && info.max_group_size >= 16);
    gatun_buffer *out = new_buffer(context, GATUN_MEMORY_DEVICE);
    OK(queue_add(kernel, NULL, out, 12));
    OK(expect_sequence(out, 12));
}

static void *build_long_expression(void *context) {
    enum { TERMS = 3000 };
    static char source[100 + TERMS * 4];
    char *end = stpcpy(source, "kernel void deep(global float *out, float x) { *out = x");
    for (int i = 0; i < TERMS; i++) {
        end = stpcpy(end, " + x");
    }
    (void)stpcpy(end, "; }");
    gatun_build build = source_build(source, "deep");
    OK(try_build(context, &build));
    return NULL;
}

static void test_builds_do_not_use_the_callers_stack(gatun_context *context) {
    pthread_attr_t small;
    pthread_t thread;
    CHECK(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, 256 << 10) == 0);
    CHECK(pthread_create(&thread, &small, build_long_expression, context) == 0 && pthread_join(thread, NULL) == 0);
    (void)pthread_attr_destroy(&small);
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "nvidia") == 0) {
        shim_pretend_nvidia();
    }
    gatun_context *context = open_context(0);
    if (argc == 1) {
        test_failed_builds_say_why(context);
        test_signatures(context);
        test_a_binary_runs(context);
        test_builds_do_not_use_the_callers_stack(context);
    }
    /* NVIDIA's driver runs the groups that a kernel requires, whatever limit it reports. */
    expect_limit_under_a_reported_eight(context, strstr(test_device()->platform, "NVIDIA") != NULL ? 16 : 8);
    close_last_context(context);
    return 0;
}
