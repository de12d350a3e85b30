#include "shim.h"
#include "support.h"

#include <sys/mman.h>

static gatun_context *context;
static gatun_kernel *add;
static gatun_launch launch;

static void test_inputs_and_kernel_may_be_released_while_queued(void) {
    gatun_kernel *kernel = build_kernel(context, "add");
    gatun_buffer *in = new_sequence(context, 5);
    gatun_buffer *out = new_buffer(context, GATUN_MEMORY_DEVICE);
    OK(queue_add(kernel, in, out, 10));
    gatun_buffer_release(in);
    gatun_kernel_release(kernel);
    OK(expect_sequence(out, 15));
}

static void test_a_buffer_argument_may_be_null_or_a_range(void) {
    uint64_t origin = test_device()->origin_alignment;
    gatun_buffer *large = NULL;
    OK(gatun_buffer_create(context, GATUN_MEMORY_DEVICE, origin + BYTES, 1, &large, &error));
    prepare_add(&launch, add, NULL, large, 7);
    launch.arguments[1].offset = origin;
    launch.arguments[1].bytes = BYTES;
    OK(gatun_launch_queued(&launch, &error));
    gatun_buffer *out = new_buffer(context, GATUN_MEMORY_DEVICE);
    OK(gatun_buffer_copy(large, origin, out, 0, BYTES, &error));
    OK(expect_sequence(out, 7));

    launch.arguments[1].offset = 1;
    FAILS(gatun_launch_queued(&launch, &error), GATUN_INVALID_ARGUMENT, "multiple of");
    launch.arguments[1].offset = 2 * origin;
    FAILS(gatun_launch_queued(&launch, &error), GATUN_INVALID_ARGUMENT, "not a range");
}

static void test_local_memory(void) {
    gatun_buffer *middle = new_buffer(context, GATUN_MEMORY_DEVICE);
    gatun_buffer *ends = new_sequence(context, 9);
    prepare_add(&launch, build_kernel(context, "reverse"), ends, middle, 0);
    launch.arguments[2] = (gatun_argument){.kind = GATUN_ARGUMENT_LOCAL, .bytes = 16 * sizeof(int32_t)};
    OK(gatun_launch_queued(&launch, &error));
    OK(gatun_buffer_zero(ends, BYTES, &error));
    launch.arguments[0].buffer = middle;
    launch.arguments[1].buffer = ends;
    OK(gatun_launch_queued(&launch, &error));
    OK(expect_sequence(ends, 9));

    launch.arguments[2].bytes = test_device()->local_bytes + 1;
    FAILS(gatun_launch_queued(&launch, &error), GATUN_INVALID_ARGUMENT, "local memory");
}

static void test_host_memory(void) {
    int32_t *read_only = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(read_only != MAP_FAILED);
    fill_sequence(read_only, 20);
    CHECK(mprotect(read_only, BYTES, PROT_READ) == 0);
    static _Alignas(128) int32_t padded[1 + COUNT];
    int32_t *misaligned = padded + 1;

    prepare_add(&launch, add, NULL, NULL, 3);
    launch.arguments[0] = host_argument(3, GATUN_ACCESS_READ);
    launch.arguments[1] = host_argument(1, GATUN_ACCESS_WRITE);
    OK(gatun_launch_on_host(&launch, NULL, misaligned, NULL, read_only, &error));
    CHECK(munmap(read_only, BYTES) == 0);
    CHECK(is_sequence(misaligned, 23) && padded[0] == 0);

    launch.arguments[0] = host_argument(1, GATUN_ACCESS_READ);
    OK(gatun_launch_on_host(&launch, NULL, misaligned, NULL, NULL, &error));
    CHECK(is_sequence(misaligned, 26));

    FAILS(gatun_launch_on_host(&launch, misaligned, NULL, NULL, NULL, &error), GATUN_INVALID_ARGUMENT, "slot 1");
    FAILS(gatun_launch_queued(&launch, &error), GATUN_INVALID_ARGUMENT, "host memory");
}

static void test_bad_launches_are_refused(void) {
    gatun_buffer *buffer = new_sequence(context, 0);
    prepare_add(&launch, add, buffer, buffer, 1);
    launch.argument_count = 2;
    FAILS(gatun_launch_queued(&launch, &error), GATUN_INVALID_ARGUMENT, "takes 3");
    launch.argument_count = 3;
    launch.local[0] = 7;
    FAILS(gatun_launch_queued(&launch, &error), GATUN_INVALID_ARGUMENT, "groups of 7");
    launch.global[0] = launch.local[0] = 2 * test_device()->max_group_size;
    FAILS(gatun_launch_queued(&launch, &error), GATUN_INVALID_ARGUMENT, "CL_INVALID_WORK_");
    prepare_add(&launch, add, buffer, buffer, 1);
    launch.arguments[2].offset = GATUN_VALUE_BYTES - 1;
    FAILS(gatun_launch_queued(&launch, &error), GATUN_INVALID_ARGUMENT, "all values");
    OK(expect_sequence(buffer, 0));
}

static void test_no_timing_is_lost(void) {
    enum { LAUNCHES = 2500 };
    static gatun_timing timings[LAUNCHES + 1];
    gatun_context *profiled = open_context(GATUN_CONTEXT_PROFILE);
    prepare_add(&launch, build_kernel(profiled, "add"), NULL, new_buffer(profiled, GATUN_MEMORY_DEVICE), 0);
    uint64_t count = 0;
    for (launch.tag = 0; launch.tag < LAUNCHES; launch.tag++) {
        OK(gatun_launch_queued(&launch, &error));
        count += gatun_context_timings(profiled, timings + count, COUNT_OF(timings) - count);
    }
    OK(gatun_context_finish(profiled, &error));
    count += gatun_context_timings(profiled, timings + count, COUNT_OF(timings) - count);
    CHECK(count == LAUNCHES);
    for (uint64_t i = 0; i < count; i++) {
        CHECK(timings[i].command == GATUN_COMMAND_LAUNCH && timings[i].detail == i);
        CHECK(timings[i].start_nanos > 0 && timings[i].end_nanos >= timings[i].start_nanos);
    }
    gatun_context_release(profiled);
    CHECK(gatun_context_timings(context, timings, 1) == 0);
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "integrated") == 0) {
        shim_pretend_integrated();
    }
    context = open_context(0);
    add = build_kernel(context, "add");
    test_inputs_and_kernel_may_be_released_while_queued();
    test_a_buffer_argument_may_be_null_or_a_range();
    test_local_memory();
    test_host_memory();
    test_bad_launches_are_refused();
    test_no_timing_is_lost();
    close_last_context(context);
    return 0;
}
