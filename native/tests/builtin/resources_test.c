/* What the device takes from the system, and what it does without. Sanitizers would take their own share. */
#include "fixtures.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20 };

static gatun_launch launch;

/* The child may make no system call but read, write and exit. */
static void test_a_small_launch_makes_no_system_call(gatun_context *context) {
    gatun_buffer *out = new_ints(context, SMALL);
    start_counting(&launch, context, out, SMALL, 4);
    pid_t child = fork();
    if (child == 0) {
        CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) == 0);
        bool right = gatun_launch_queued(&launch, &error) == GATUN_OK &&
                     gatun_context_finish(context, &error) == GATUN_OK && counts_from(ints_of(out), SMALL, 4);
        (void)syscall(SYS_exit, right ? 0 : 1);
    }
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static bool is_mapped(void *address) {
    return msync(address, 1, MS_ASYNC) == 0 || errno != ENOMEM;
}

static void test_large_buffers_go_back_to_the_system(void) {
    gatun_context *context = open_built_in(0, 1);
    gatun_buffer *released = new_ints(context, HUGE_PAGE / sizeof(int32_t) + 1);
    char *first = (char *)ints_of(released);
    char *second = (char *)ints_of(new_ints(context, HUGE_PAGE));
    CHECK((uintptr_t)first % HUGE_PAGE == 0 && (uintptr_t)second % HUGE_PAGE == 0);
    gatun_buffer_release(released);
    CHECK(!is_mapped(first) && !is_mapped(first + HUGE_PAGE) && is_mapped(second));
    gatun_context_release(context);
    CHECK(!is_mapped(second));
}

static void test_a_process_at_its_limit(gatun_context *context) {
    gatun_buffer *out = new_ints(context, LARGE);
    start_counting(&launch, context, out, LARGE, 1);
    struct rlimit usual;
    CHECK(getrlimit(RLIMIT_AS, &usual) == 0 && setrlimit(RLIMIT_AS, &(struct rlimit){0, usual.rlim_max}) == 0);
    gatun_buffer *refused = NULL;
    FAILS(gatun_buffer_create(context, GATUN_MEMORY_DEVICE, HUGE_PAGE, 1, &refused, &error), GATUN_OUT_OF_MEMORY,
          "2097152");
    FAILS(gatun_buffer_create(context, GATUN_MEMORY_DEVICE, HUGE_PAGE - 1, 1, &refused, &error), GATUN_OUT_OF_MEMORY,
          "2097151");
    OK(gatun_launch_queued(&launch, &error));
    CHECK(setrlimit(RLIMIT_AS, &usual) == 0);
    CHECK(refused == NULL && counts_from(ints_of(out), LARGE, 1) && count_workers() == 0);
    OK(gatun_launch_queued(&launch, &error));
    CHECK(count_workers() == 3);
}

int main(void) {
    gatun_context *context = open_built_in(0, 4);
    test_a_small_launch_makes_no_system_call(context);
    test_large_buffers_go_back_to_the_system();
    test_a_process_at_its_limit(context);
    gatun_context_release(context);
    return 0;
}
