/* Fails each OpenCL call and each queued command in turn. The failure must be reported, leak nothing, give no wrong
 * data and leave the context usable. */
#include "shim.h"
#include "support.h"

#include <stdio.h>

static bool has_failed[64]; /* by the index of shim_function */

static gatun_context *context;
static gatun_kernel *add;
static gatun_kernel *sum_pixels;

/* A scenario is a series of steps that stops at the first failure. */
static gatun_status status;
#define STEP(call) (void)(status == GATUN_OK && (status = (call)))

static void open_and_close(void) {
    gatun_context *opened = NULL;
    STEP(gatun_context_create(0, 0, 1, &opened, &error));
    CHECK((opened != NULL) == (status == GATUN_OK));
    gatun_context_release(opened);
}

static const char TINY[] = "kernel void tiny(global int *out) { *out = 1; }";
static char binary[1 << 20];
static uint64_t binary_bytes;

static void build_from_source(void) {
    gatun_build build = source_build(TINY, "tiny");
    gatun_kernel *kernel = NULL;
    gatun_kernel_info info;
    gatun_parameter parameter;
    STEP(gatun_kernel_build(context, &build, &kernel, &info, &error));
    STEP(gatun_kernel_parameter(kernel, 0, &parameter, &error));
    STEP(gatun_kernel_binary(kernel, binary, sizeof binary, &binary_bytes, &error));
    gatun_kernel_release(kernel);
}

static void build_from_binary(void) {
    gatun_build build = {.name = "tiny", .options = "", .code = binary, .code_bytes = binary_bytes, .is_binary = 1};
    gatun_kernel *kernel = NULL;
    gatun_kernel_info info;
    STEP(gatun_kernel_build(context, &build, &kernel, &info, &error));
    gatun_kernel_release(kernel);
}

static void compute(void) {
    static int32_t first;
    static int32_t host[COUNT];
    static gatun_launch launch;
    /* New values each time, so that a skipped command cannot leave the right ones behind. */
    first += 10;
    uint64_t origin = test_device()->origin_alignment;
    gatun_buffer *staging = NULL;
    gatun_buffer *image = NULL;
    gatun_buffer *small = NULL;
    gatun_buffer *large = NULL;
    STEP(gatun_buffer_create(context, GATUN_MEMORY_STAGING, BYTES, 1, &staging, &error));
    STEP(gatun_buffer_create(context, GATUN_MEMORY_IMAGE_F32, 32, COUNT / 32, &image, &error));
    STEP(gatun_buffer_create(context, GATUN_MEMORY_DEVICE, BYTES, 1, &small, &error));
    STEP(gatun_buffer_create(context, GATUN_MEMORY_DEVICE, origin + BYTES, 1, &large, &error));

    STEP(gatun_buffer_zero(image, 0, &error));
    STEP(queue_add(sum_pixels, image, small, first));
    STEP(gatun_buffer_copy(small, 0, staging, 0, BYTES, &error));
    STEP(gatun_buffer_zero(small, BYTES, &error));
    STEP(gatun_buffer_wait(staging, &error));
    CHECK(status != GATUN_OK || is_sequence(staged_values(staging), first));

    STEP(gatun_buffer_copy(staging, 0, large, origin, BYTES, &error));
    prepare_add(&launch, add, large, NULL, 1);
    launch.arguments[0].offset = origin;
    launch.arguments[0].bytes = BYTES;
    launch.arguments[1] = host_argument(0, GATUN_ACCESS_WRITE);
    STEP(gatun_launch_on_host(&launch, host, NULL, NULL, NULL, &error));
    CHECK(status != GATUN_OK || is_sequence(host, first + 1));

    STEP(write_sequence(small, first + 2));
    STEP(gatun_buffer_copy(small, 0, large, 0, BYTES, &error));
    STEP(expect_sequence(large, first + 2));
    STEP(gatun_context_finish(context, &error));

    /* A launch on an idle queue that is waited for alone, and one that another follows. */
    STEP(queue_add(add, large, small, 1));
    STEP(gatun_context_finish(context, &error));
    STEP(queue_add(add, small, large, 1));
    STEP(queue_add(add, large, small, 1));
    STEP(expect_sequence(small, first + 5));

    gatun_buffer *buffers[] = {staging, image, small, large};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        gatun_buffer_release(buffers[i]);
    }
    gatun_error later;
    gatun_status finished = gatun_context_finish(context, status == GATUN_OK ? &error : &later);
    STEP(finished);
}

static const char *note_failed_call(void) {
    const char *call = shim_failed_call();
    for (int64_t i = 0; shim_function(i)[0] != '\0'; i++) {
        has_failed[i] |= strcmp(call, shim_function(i)) == 0;
    }
    return call;
}

static void run(void (*scenario)(void)) {
    int64_t references = shim_live_references();
    status = GATUN_OK;
    scenario();
    CHECK(shim_live_references() == references);
}

static void expect_recovery(void (*scenario)(void)) {
    shim_fail_calls_from(0);
    shim_fail_command(0);
    run(scenario);
    OK(status);
}

/* Calls are counted by function, since the number of polls between two others varies from run to run. */
static void fail_each_call_of(const char *function, void (*scenario)(void)) {
    for (int64_t n = 1;; n++) {
        shim_fail_call(function, n);
        run(scenario);
        const char *call = note_failed_call();
        if (call[0] == '\0') {
            OK(status);
            return;
        }
        /* A release has nobody to tell. The last unmapping is that of gatun_buffer_release. */
        bool releasing = strstr(call, "clRelease") != NULL || strcmp(call, "clEnqueueUnmapMemObject") == 0;
        if (status != GATUN_OK || !releasing) {
            CHECK(status != GATUN_OK && strstr(error.message, call) != NULL);
            CHECK(strstr(error.message, "CL_OUT_OF_RESOURCES") != NULL);
        }
        if (scenario == compute) {
            expect_recovery(scenario);
        }
    }
}

static void fail_each_call(void (*scenario)(void)) {
    for (int64_t i = 0; shim_function(i)[0] != '\0'; i++) {
        fail_each_call_of(shim_function(i), scenario);
    }
    expect_recovery(scenario);
}

static void fail_each_command(void) {
    for (int64_t n = 1;; n++) {
        shim_fail_command(n);
        run(compute);
        if (shim_failed_command()[0] == '\0') {
            CHECK(n > 10);
            shim_fail_command(0);
            return;
        }
        CHECK(status != GATUN_OK);
        expect_recovery(compute);
    }
}

/* The calls that deal with one failure may fail too. */
static void fail_each_call_after_a_failure(void) {
    gatun_buffer *out = new_buffer(context, GATUN_MEMORY_DEVICE);
    for (int64_t n = 1; n == 1 || note_failed_call()[0] != '\0'; n++) {
        shim_fail_calls_from(0);
        gatun_buffer_recycle(out);
        shim_fail_command(1);
        OK(queue_add(add, NULL, out, 0));
        shim_fail_call("", n);
        CHECK(gatun_context_finish(context, &error) == GATUN_DEVICE_FAILED);
        FAILS(gatun_buffer_wait(out, &error), GATUN_DEVICE_FAILED, "lost");
    }

    char log[256];
    gatun_build build = source_build("not OpenCL C", "none");
    build.log = log;
    build.log_bytes = sizeof log;
    for (int64_t n = 3; n == 3 || note_failed_call()[0] != '\0'; n++) {
        gatun_kernel *kernel = NULL;
        gatun_kernel_info info;
        shim_fail_call("", n);
        CHECK(gatun_kernel_build(context, &build, &kernel, &info, &error) == GATUN_BUILD_FAILED);
    }
    expect_recovery(compute);
}

/* The first success fixes the list, so here every call from the nth on fails. */
static void fail_each_call_of_the_listing(void) {
    gatun_device_info first;
    uint64_t count = 0;
    for (int64_t n = 1; count == 0; n++) {
        shim_fail_calls_from(n);
        status = gatun_devices_list(0, &first, 1, &count, &error);
        (void)note_failed_call();
        if (count == 0) {
            FAILS(status, GATUN_NO_DEVICE, "CL_OUT_OF_RESOURCES");
        }
    }
    OK(status);
    shim_fail_calls_from(0);
}

int main(void) {
    /* Such a device takes every path that the others take, and also commits its memory. */
    shim_pretend_discrete();
    shim_pretend_nvidia();
    fail_each_call_of_the_listing();
    fail_each_call(open_and_close);

    /* Without profiling, some launches have no event. */
    context = open_context(0);
    add = build_kernel(context, "add");
    sum_pixels = build_kernel(context, "sum_pixels");
    fail_each_call(compute);
    fail_each_command();
    gatun_context_release(context);

    context = open_context(GATUN_CONTEXT_PROFILE);
    add = build_kernel(context, "add");
    sum_pixels = build_kernel(context, "sum_pixels");
    fail_each_call(build_from_source);
    fail_each_call(build_from_binary);
    fail_each_call(compute);
    fail_each_command();
    fail_each_call_after_a_failure();
    close_last_context(context);

    for (int64_t i = 0; shim_function(i)[0] != '\0'; i++) {
        (void)snprintf(error.message, sizeof error.message, "%s never failed", shim_function(i));
        /* Only PoCL under its own name gets that call, which memory_test fails. */
        CHECK(has_failed[i] || strcmp(shim_function(i), "clSetMemObjectDestructorCallback") == 0);
    }
    return 0;
}
