/* What the contexts of a device share, and what they keep apart. */
#include "os/library.h"
#include "shim.h"
#include "support.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

enum { CONTEXTS = 32, MOST_BUILDS = 4 };

static gatun_context *contexts[CONTEXTS];
static gatun_kernel *adds[CONTEXTS];
static gatun_buffer *outs[CONTEXTS];
static bool grows;

static bool is_old_pocl(void) {
    const char *version = strstr(test_device()->driver, "; driver ") + strlen("; driver ");
    return strstr(test_device()->platform, "Portable") != NULL && version[0] < '7' && version[1] == '.';
}

static void *build_and_run(void *argument) {
    size_t i = (size_t)((gatun_context **)argument - contexts);
    adds[i] = build_kernel(contexts[i], "add");
    outs[i] = new_buffer(contexts[i], GATUN_MEMORY_DEVICE);
    /* Growing grids on several queues are what makes an old PoCL abort. */
    for (uint64_t items = grows ? 16 : COUNT; items <= COUNT; items += 16) {
        gatun_launch launch;
        prepare_add(&launch, adds[i], NULL, outs[i], (int32_t)i);
        launch.global[0] = items;
        OK(gatun_launch_queued(&launch, &error));
    }
    OK(expect_sequence(outs[i], (int32_t)i));
    return NULL;
}

static void test_contexts_that_ask_at_once_build_once(void) {
    pthread_t threads[CONTEXTS];
    for (size_t i = 0; i < CONTEXTS; i++) {
        CHECK(pthread_create(&threads[i], NULL, build_and_run, (void *)&contexts[i]) == 0);
    }
    for (size_t i = 0; i < CONTEXTS; i++) {
        CHECK(pthread_join(threads[i], NULL) == 0);
    }
    CHECK(shim_builds() == (is_old_pocl() ? MOST_BUILDS : 1));
    CHECK((gatun_context_binary_key(contexts[0]) != gatun_context_binary_key(contexts[1])) == is_old_pocl());
}

static gatun_kernel *build(gatun_context *context, gatun_build what) {
    gatun_kernel *kernel = NULL;
    gatun_kernel_info info;
    OK(gatun_kernel_build(context, &what, &kernel, &info, &error));
    return kernel;
}

static void test_a_binary_finds_its_program(void) {
    static char binary[4 << 20];
    gatun_build saved = source_build(binary, "add");
    saved.is_binary = 1;
    OK(gatun_kernel_binary(adds[0], binary, sizeof binary, &saved.code_bytes, &error));
    int64_t before = shim_builds();
    OK(queue_add(build(contexts[MOST_BUILDS], saved), NULL, outs[MOST_BUILDS], 7));
    OK(expect_sequence(outs[MOST_BUILDS], 7));
    CHECK(shim_builds() == before);
}

static void launch_everywhere(void) {
    for (size_t i = 0; i < CONTEXTS; i++) {
        OK(queue_add(adds[i], NULL, outs[i], 9));
        OK(expect_sequence(outs[i], 9));
    }
}

/* The launches would never end if a build held them up. */
static void test_included_files_are_read_again_while_launches_go_on(void) {
    char path[] = "/tmp/gatun-XXXXXX";
    int file = mkstemp(path);
    char source[256];
    (void)snprintf(source, sizeof source,
                   "kernel void add(global int *in, global int *out, int amount) {\n"
                   "    out[get_global_id(0)] = get_global_id(0)\n # include \"%s\"\n;}",
                   path);
    shim_during_builds(launch_everywhere);
    for (int32_t first = 1; first <= 2; first++) {
        CHECK(write(file, "+1", 2) == 2);
        OK(queue_add(build(contexts[0], source_build(source, "add")), NULL, outs[0], 0));
        OK(expect_sequence(outs[0], first));
    }
    shim_during_builds(NULL);
    CHECK(remove(path) == 0);
}

static void test_timings_and_failures_stay_apart(void) {
    gatun_timing timings[2];
    gatun_context *profiled = open_context(GATUN_CONTEXT_PROFILE);
    OK(queue_add(build_kernel(profiled, "add"), NULL, new_buffer(profiled, GATUN_MEMORY_DEVICE), 0));
    launch_everywhere();
    OK(gatun_context_finish(profiled, &error));
    CHECK(gatun_context_timings(profiled, timings, COUNT_OF(timings)) == 1 && timings[0].start_nanos > 0);

    shim_fail_command(1);
    OK(queue_add(build_kernel(profiled, "add"), NULL, new_buffer(profiled, GATUN_MEMORY_DEVICE), 0));
    for (size_t i = 0; i < CONTEXTS; i++) {
        OK(gatun_context_finish(contexts[i], &error));
    }
    FAILS(gatun_context_finish(profiled, &error), GATUN_DEVICE_FAILED, "launch failed");
    gatun_context_release(profiled);
    launch_everywhere();

    /* A GPU's fault may have ruined what they share. */
    int64_t before = shim_builds();
    gatun_context *later = open_context(0);
    (void)build_kernel(later, "add");
    CHECK(shim_builds() - before == (is_old_pocl() ? 0 : 1));
    gatun_context_release(later);
}

#define IN_COPY(function) ((__typeof__(function) *)library_function(copy, #function))

static void test_another_class_loader_has_queues_of_its_own(void) {
    char path[64];
    int file = memfd_create("libgatun.so", 0);
    CHECK(sendfile(file, open(GATUN_LIBRARY, O_RDONLY), NULL, INT32_MAX) > 0);
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    void *copy = library_open(path);
    CHECK(copy != NULL);
    uint64_t count = 0;
    gatun_context *context = NULL;
    OK(IN_COPY(gatun_devices_list)(0, NULL, 0, &count, &error));
    OK(IN_COPY(gatun_context_create)(test_device_index(), 0, 1, &context, &error));
    for (size_t i = 0; i < CONTEXTS; i++) {
        CHECK((gatun_context_binary_key(context) != gatun_context_binary_key(contexts[i])) == is_old_pocl());
    }
    gatun_context_release(context);
}

int main(int argc, char **argv) {
    grows = argc < 2 || strcmp(argv[1], "nvidia") != 0;
    if (!grows) {
        shim_pretend_nvidia();
    }
    for (size_t i = 0; i < CONTEXTS; i++) {
        contexts[i] = open_context(0);
    }
    test_contexts_that_ask_at_once_build_once();
    test_a_binary_finds_its_program();
    if (grows) {
        test_included_files_are_read_again_while_launches_go_on();
    }
    test_timings_and_failures_stay_apart();
    test_another_class_loader_has_queues_of_its_own();

    for (size_t i = 0; i < CONTEXTS - 1; i++) {
        gatun_context_release(contexts[i]);
    }
    OK(queue_add(adds[CONTEXTS - 1], NULL, outs[CONTEXTS - 1], 11));
    OK(expect_sequence(outs[CONTEXTS - 1], 11));
    close_last_context(contexts[CONTEXTS - 1]);
    return 0;
}
