/* Who runs a launch. A pool that fails to help, or makes a caller wait, leaves these tests hanging. */
#include "builtin/cpu.h"
#include "fixtures.h"

#include <float.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { ITEMS = 64, CALLERS = 6, ROUNDS = 60 };

typedef struct meeting {
    gatun_context *context;
    int32_t wanted;
    uint64_t claimed_bytes;
    atomic_int started;
    uint64_t threads[ITEMS];
} meeting;

static void *hold(void *argument) {
    meeting *held = argument;
    gatun_launch launch;
    start_launch(&launch, find_kernel(held->context, "meet", ""), ITEMS);
    pass_host(&launch, 0, sizeof held->started);
    pass_host(&launch, 1, held->claimed_bytes);
    pass_value(&launch, &held->wanted, sizeof held->wanted);
    pass_local(&launch, sizeof(int32_t));
    OK(gatun_launch_on_host(&launch, (void *)&held->started, held->threads, NULL, NULL, &error));
    return NULL;
}

/* The threads that take part in a launch that needs `wanted` of them at once. */
static int count_team(uint64_t threads, int32_t wanted, uint64_t bytes) {
    meeting held = {.context = open_built_in(0, threads), .wanted = wanted, .claimed_bytes = bytes};
    (void)hold(&held);
    gatun_context_release(held.context);
    int team = 0;
    for (int i = 0; i < ITEMS; i++) {
        int first = 0;
        while (held.threads[first] != held.threads[i]) {
            first++;
        }
        team += first == i;
    }
    return team;
}

static void await_sleep(void) {
    while (count_wakeful_workers() > 0) {
        (void)sched_yield();
    }
}

static void test_the_pool_grows_lazily_and_keeps_to_each_limit(void) {
    CHECK(count_team(UINT64_MAX, 1, SMALL) == 1 && count_workers() == 0);
    CHECK(count_team(1, 1, 1 << 30) == 1 && count_workers() == 0);

    gatun_context *context = open_built_in(0, 2);
    OK(gatun_buffer_zero(new_ints(context, LARGE), LARGE * sizeof(int32_t), &error));
    CHECK(count_workers() == 1);
    gatun_context_release(context);

    CHECK(count_team(5, 5, 1 << 30) == 5 && count_workers() == 4);
    for (int32_t threads = 1; threads <= 5; threads++) {
        await_sleep();
        CHECK(count_team((uint64_t)threads, threads, 1 << 30) == threads);
        CHECK(count_team((uint64_t)threads, threads, 1 << 30) == threads);
    }
    CHECK(count_team(5, 1, SMALL) == 1 && count_workers() == 4);
}

static void test_a_launch_takes_only_its_share_of_the_cores(void) {
    CHECK(gatun_cores_occupy(4, 2) == 2 && count_team(5, 2, 1 << 30) == 2);
    CHECK(gatun_cores_occupy(4, 2) == 4 && count_team(5, 1, 1 << 30) == 1);
    CHECK(gatun_cores_occupy(4, -4) == 0 && count_team(5, 5, 1 << 30) == 5);
}

static void test_a_caller_does_not_wait_for_a_busy_pool(void) {
    meeting held = {.context = open_built_in(0, 5), .wanted = 6, .claimed_bytes = 1 << 30};
    pthread_t holder;
    CHECK(pthread_create(&holder, NULL, hold, &held) == 0);
    while (held.started < 5) {
        (void)sched_yield();
    }
    gatun_launch launch;
    gatun_buffer *out = new_ints(held.context, LARGE);
    start_counting(&launch, held.context, out, LARGE, 3);
    OK(gatun_launch_queued(&launch, &error));
    CHECK(counts_from(ints_of(out), LARGE, 3) && held.started == 5);
    held.started++;
    CHECK(pthread_join(holder, NULL) == 0);
    gatun_context_release(held.context);
}

static void set_flush_to_zero(bool on) {
#ifdef __x86_64__
    enum { FLUSHING = 0x8040 };
#else
    enum { FLUSHING = 1 << 24 };
#endif
    (void)cpu_swap_float_mode(CPU_IEEE_MODE | (on ? FLUSHING : 0));
}

static bool flushes_to_zero(void) {
    volatile float tiny = FLT_MIN;
    return tiny / 2 == 0;
}

/* The pool's threads start from the caller, and so inherit its mode. */
static void test_subnormals_are_kept_whatever_the_callers_mode(void) {
    gatun_context *context = open_built_in(0, 4);
    gatun_buffer *out = new_ints(context, LARGE);
    gatun_launch launch;
    start_launch(&launch, find_kernel(context, "halve", ""), LARGE);
    pass_buffer(&launch, out, LARGE * sizeof(float));
    pass_value(&launch, &(float){FLT_MIN}, sizeof(float));
    set_flush_to_zero(true);
    for (int round = 0; round < 20; round++) {
        OK(gatun_launch_queued(&launch, &error));
        for (size_t i = 0; i < LARGE; i++) {
            CHECK(ints_of(out)[i] == 1 << 22);
        }
    }
    CHECK(flushes_to_zero());
    set_flush_to_zero(false);
    gatun_context_release(context);
}

static atomic_uint_fast64_t timings_taken;

static void *call_often(void *shared) {
    gatun_context *contexts[] = {shared, open_built_in(0, 3)};
    gatun_launch launch;
    for (int32_t round = 0; round < ROUNDS; round++) {
        gatun_context *context = contexts[round % 2];
        uint64_t count = round % 3 == 0 ? SMALL : LARGE / 4;
        gatun_buffer *out = new_ints(context, count);
        start_counting(&launch, context, out, count, round);
        OK(gatun_launch_queued(&launch, &error));
        CHECK(counts_from(ints_of(out), count, round));
        gatun_buffer_release(out);
        gatun_kernel_release(launch.kernel);
        gatun_timing timings[CALLERS];
        timings_taken += gatun_context_timings(context, timings, COUNT_OF(timings));
    }
    gatun_context_release(contexts[1]);
    return NULL;
}

static void test_many_callers_with_small_stacks(void) {
    gatun_context *shared = open_built_in(GATUN_CONTEXT_PROFILE, 4);
    pthread_attr_t small;
    CHECK(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, 128 << 10) == 0);
    pthread_t callers[CALLERS];
    for (size_t i = 0; i < CALLERS; i++) {
        CHECK(pthread_create(&callers[i], &small, call_often, shared) == 0);
    }
    for (size_t i = 0; i < CALLERS; i++) {
        CHECK(pthread_join(callers[i], NULL) == 0);
    }
    (void)pthread_attr_destroy(&small);
    CHECK(timings_taken == CALLERS * ROUNDS / 2 && count_workers() == 4);
    gatun_context_release(shared);
}

int main(void) {
    gatun_context *last = open_built_in(0, 1);
    test_the_pool_grows_lazily_and_keeps_to_each_limit();
    test_a_launch_takes_only_its_share_of_the_cores();
    test_a_caller_does_not_wait_for_a_busy_pool();
    test_many_callers_with_small_stacks();
    await_sleep();
    gatun_context_release(last);
    while (count_workers() > 0) {
        (void)sched_yield();
    }
    test_subnormals_are_kept_whatever_the_callers_mode();
    return 0;
}
