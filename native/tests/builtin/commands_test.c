/* Launches, fills, copies and mappings, as one caller sees them. */
#include "fixtures.h"

static gatun_launch launch;

static void test_every_item_runs_once(gatun_context *context, uint64_t count) {
    gatun_buffer *out = new_ints(context, count + 1);
    start_counting(&launch, context, out, count, 7);
    OK(gatun_launch_queued(&launch, &error));
    CHECK(counts_from(ints_of(out), count, 7) && !gatun_buffer_busy(out));

    /* In place, so that an item that ran twice would show. */
    launch.kernel = find_kernel(context, "add", " -DSIGN=-1 -DT=int");
    launch.arguments[0] = launch.arguments[1];
    launch.dimensions = 3;
    memcpy(launch.global, (uint64_t[]){25, 4, count / 100}, sizeof launch.global);
    launch.local[0] = 0;
    OK(gatun_launch_queued(&launch, &error));
    CHECK(counts_from(ints_of(out), count, 0) && ints_of(out)[count] == 0);

    start_counting(&launch, context, out, count, 5);
    launch.arguments[1].offset = sizeof(int32_t);
    OK(gatun_launch_queued(&launch, &error));
    CHECK(ints_of(out)[0] == 0 && counts_from(ints_of(out) + 1, count, 5));
}

static void test_values_and_local_memory(gatun_context *context) {
    static int64_t out[LARGE];
    start_launch(&launch, find_kernel(context, "unpack", ""), LARGE);
    pass_host(&launch, 2, sizeof out);
    pass_value(&launch, &(char){3}, 1);
    pass_value(&launch, (int64_t[40]){[39] = 20}, 40 * sizeof(int64_t));
    pass_value(&launch, (double[]){0, 0, 0, 100}, 4 * sizeof(double));
    pass_local(&launch, 1);
    pass_local(&launch, 65535);
    memset(out, 0, sizeof out);
    OK(gatun_launch_on_host(&launch, NULL, NULL, out, NULL, &error));
    for (int64_t i = 0; i < LARGE; i++) {
        CHECK(out[i] == 123 + 2 * i);
    }
    launch.arguments[5].bytes++;
    FAILS(gatun_launch_on_host(&launch, NULL, NULL, out, NULL, &error), GATUN_INVALID_ARGUMENT, "65537 bytes of local");
}

static void test_host_slots_may_overlap(gatun_context *context) {
    _Alignas(128) int32_t values[] = {-1, 10, 11, 12, -1};
    start_launch(&launch, find_kernel(context, "add", " -DSIGN=1 -DT=int"), 3);
    pass_host(&launch, 3, 4 * sizeof(int32_t));
    pass_host(&launch, 0, 3 * sizeof(int32_t));
    pass_value(&launch, &(int32_t){5}, sizeof(int32_t));
    OK(gatun_launch_on_host(&launch, values + 1, NULL, NULL, values + 1, &error));
    CHECK(values[0] == -1 && counts_from(values + 1, 3, 15) && values[4] == -1);
}

static void expect_refusal(gatun_launch *bad, const char *text) {
    FAILS(gatun_launch_queued(bad, &error), GATUN_INVALID_ARGUMENT, text);
    *bad = launch;
}

static void test_bad_launches_are_refused(gatun_context *context) {
    static gatun_launch bad;
    gatun_buffer *out = new_ints(context, SMALL);
    start_counting(&launch, context, out, SMALL, 1);
    bad = launch;
    bad.argument_count = 2;
    expect_refusal(&bad, "takes 3");
    bad.arguments[2].bytes = 8;
    expect_refusal(&bad, "Argument 2 is a value of 8 bytes; add takes a value of 4 bytes");
    bad.arguments[2] = bad.arguments[1];
    expect_refusal(&bad, "Argument 2 is a buffer");
    bad.arguments[0] = (gatun_argument){.kind = GATUN_ARGUMENT_VALUE, .bytes = 8};
    expect_refusal(&bad, "add takes a buffer or host memory");
    bad.arguments[1].kind = GATUN_ARGUMENT_LOCAL;
    expect_refusal(&bad, "Argument 1 is local memory");
    bad.arguments[1].offset = 1;
    expect_refusal(&bad, "not a range");
    bad.local[0] = 2;
    expect_refusal(&bad, "groups of 2");
    bad.dimensions = 2;
    bad.global[1] = UINT64_MAX / SMALL;
    bad.local[1] = 1;
    expect_refusal(&bad, "2^63");
    CHECK(ints_of(out)[0] == 0);
}

static void test_transfers(gatun_context *context, uint64_t count) {
    uint64_t bytes = count * sizeof(int32_t);
    gatun_buffer *staging = NULL;
    OK(gatun_buffer_create(context, GATUN_MEMORY_STAGING, bytes, 1, &staging, &error));
    gatun_buffer *first = new_ints(context, count);
    gatun_buffer *second = new_ints(context, count);
    CHECK(gatun_buffer_address(staging) % 128 == 0 && gatun_buffer_address(first) % 128 == 0);
    for (uint64_t i = 0; i < count; i++) {
        ints_of(staging)[i] = (int32_t)i + 1;
    }
    OK(gatun_buffer_copy(staging, 0, first, 0, bytes, &error));
    OK(gatun_buffer_copy(first, 8, second, 4, bytes - 8, &error));
    OK(gatun_buffer_copy(second, 0, staging, 0, bytes, &error));
    OK(gatun_buffer_wait(staging, &error));
    CHECK(ints_of(staging)[0] == 0 && counts_from(ints_of(staging) + 1, count - 2, 3) &&
          ints_of(staging)[count - 1] == 0);

    uint64_t zeroed = (bytes - 1) / 128 * 128;
    OK(gatun_buffer_zero(first, zeroed, &error));
    gatun_buffer_recycle(first);
    for (uint64_t i = 0; i < count; i++) {
        CHECK(ints_of(first)[i] == (i < zeroed / 4 ? 0 : (int32_t)i + 1));
    }
    uint64_t address = 0;
    OK(gatun_buffer_map(first, 12, 4, GATUN_ACCESS_READ, &address, &error));
    CHECK(address == gatun_buffer_address(first) + 12);
    OK(gatun_buffer_unmap(first, address, 4, GATUN_ACCESS_READ, &error));
}

static void test_timings(void) {
    enum { BYTES = SMALL * sizeof(int32_t) };
    static const uint64_t expected[][2] = {{GATUN_COMMAND_UPLOAD, BYTES},   {GATUN_COMMAND_COPY, BYTES - 8},
                                           {GATUN_COMMAND_DOWNLOAD, BYTES}, {GATUN_COMMAND_FILL, 3968},
                                           {GATUN_COMMAND_MAP, 4},          {GATUN_COMMAND_UNMAP, 4},
                                           {GATUN_COMMAND_LAUNCH, 99}};
    gatun_context *context = open_built_in(GATUN_CONTEXT_PROFILE, 2);
    test_transfers(context, SMALL);
    start_counting(&launch, context, new_ints(context, LARGE), LARGE, 0);
    launch.tag = 99;
    OK(gatun_launch_queued(&launch, &error));
    gatun_timing timings[COUNT_OF(expected) + 1];
    CHECK(gatun_context_timings(context, timings, 2) == 2);
    CHECK(gatun_context_timings(context, timings + 2, COUNT_OF(timings) - 2) == COUNT_OF(expected) - 2);
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        CHECK(timings[i].command == expected[i][0] && timings[i].detail == expected[i][1]);
        CHECK(timings[i].start_nanos >= (i > 0 ? timings[i - 1].end_nanos : 1));
        CHECK(timings[i].end_nanos >= timings[i].start_nanos);
    }
    gatun_context_release(context);
}

int main(void) {
    for (uint64_t threads = 1; threads < 10; threads *= 3) {
        gatun_context *context = open_built_in(0, threads);
        test_every_item_runs_once(context, SMALL);
        test_every_item_runs_once(context, LARGE);
        test_values_and_local_memory(context);
        test_host_slots_may_overlap(context);
        test_bad_launches_are_refused(context);
        test_transfers(context, SMALL);
        test_transfers(context, 3 * LARGE + 1);
        OK(gatun_context_finish(context, &error));
        CHECK(gatun_context_timings(context, &(gatun_timing){0}, 1) == 0);
        gatun_context_release(context);
    }
    test_timings();
    return 0;
}
