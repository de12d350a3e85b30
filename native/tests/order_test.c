/* What waits for what. A wait that should not happen shows as a test that never ends. */
#include "opencl/queue/queue.h"
#include "os/thread.h"
#include "shim.h"
#include "support.h"

static gatun_context *context;
static gatun_kernel *add;

static void test_a_stalled_kernel_delays_only_its_own_buffers(void) {
    gatun_buffer *in = new_sequence(context, 0);
    gatun_buffer *out = new_buffer(context, GATUN_MEMORY_DEVICE);
    gatun_buffer *other = new_buffer(context, GATUN_MEMORY_DEVICE);
    gatun_buffer *staging = new_buffer(context, GATUN_MEMORY_STAGING);
    fill_sequence(staged_values(staging), 100);

    shim_hold_next_launch();
    OK(queue_add(add, in, out, 1));
    uint64_t address = 0;
    OK(gatun_buffer_map(out, 0, BYTES, GATUN_ACCESS_READ, &address, &error));
    OK(gatun_buffer_copy(staging, 0, other, 0, BYTES, &error));
    OK(expect_sequence(other, 100));
    /* This upload must follow the kernel that reads `in`, and keep the released staging memory until then. */
    OK(gatun_buffer_copy(staging, 0, in, 0, BYTES, &error));
    CHECK(gatun_buffer_busy(out) && gatun_buffer_busy(staging));
    gatun_buffer_release(staging);
    OK(write_sequence(other, 200));
    CHECK(gatun_context_backlog(context) >= 3);
    shim_resume();

    OK(gatun_buffer_wait(out, &error));
    CHECK(is_sequence((const int32_t *)(uintptr_t)address, 1));
    OK(gatun_buffer_unmap(out, address, BYTES, GATUN_ACCESS_READ, &error));
    OK(expect_sequence(in, 100));
}

static void test_pending_commands_are_bounded(void) {
    gatun_buffer *buffer = new_sequence(context, 0);
    OK(gatun_context_finish(context, &error));
    CHECK(gatun_context_backlog(context) == 0);
    int64_t before = shim_live_references();
    for (int i = 0; i < 3 * QUEUE_CAPACITY; i++) {
        OK(queue_add(add, buffer, buffer, 1));
        CHECK(shim_live_references() - before <= QUEUE_CAPACITY);
    }
    OK(expect_sequence(buffer, 3 * QUEUE_CAPACITY));
}

static void test_a_launch_and_wait_makes_few_calls(void) {
    gatun_buffer *buffer = new_sequence(context, 0);
    OK(gatun_context_finish(context, &error));
    int64_t before = shim_calls();
    OK(queue_add(add, buffer, buffer, 1));
    OK(gatun_context_finish(context, &error));
    /* Three arguments; enqueue and flush; then retain, wait and two releases, or with no event just a finish. */
    bool unwatched = strstr(test_device()->platform, "NVIDIA") != NULL;
    CHECK(shim_calls() - before == 3 + 2 + (unwatched ? 1 : 4));
}

static void *round_trips(void *seed) {
    gatun_buffer *staging = new_buffer(context, GATUN_MEMORY_STAGING);
    for (int32_t round = 0; round < 200; round++) {
        int32_t first = *(const int32_t *)seed * 1000 + round;
        gatun_buffer *buffer = new_buffer(context, GATUN_MEMORY_DEVICE);
        fill_sequence(staged_values(staging), first);
        OK(gatun_buffer_copy(staging, 0, buffer, 0, BYTES, &error));
        OK(queue_add(add, buffer, buffer, first));
        OK(gatun_buffer_copy(buffer, 0, staging, 0, BYTES, &error));
        OK(round % 2 == 0 ? expect_sequence(buffer, 2 * first) : gatun_context_finish(context, &error));
        gatun_buffer_release(buffer);
        OK(gatun_buffer_wait(staging, &error));
        CHECK(is_sequence(staged_values(staging), 2 * first));
    }
    return NULL;
}

static void test_threads_share_a_context_and_a_kernel(void) {
    pthread_t threads[8];
    int32_t seeds[COUNT_OF(threads)];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        seeds[i] = (int32_t)i;
        CHECK(pthread_create(&threads[i], NULL, round_trips, &seeds[i]) == 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        CHECK(pthread_join(threads[i], NULL) == 0);
    }
}

int main(void) {
    context = open_context(0);
    add = build_kernel(context, "add");
    test_a_stalled_kernel_delays_only_its_own_buffers();
    test_pending_commands_are_bounded();
    test_a_launch_and_wait_makes_few_calls();
    test_threads_share_a_context_and_a_kernel();
    close_last_context(context);
    return 0;
}
