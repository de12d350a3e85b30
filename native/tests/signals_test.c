#include "shim.h"
#include "support.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

static const int SIGNALS[] = {SIGSEGV, SIGFPE, SIGBUS, SIGILL, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR2, SIGPIPE};

static atomic_bool done;

static void handler(int number) {
    _Exit(number);
}

static void expect_our_handlers(void) {
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        struct sigaction current;
        CHECK(sigaction(SIGNALS[i], NULL, &current) == 0 && current.sa_handler == handler);
    }
}

static void start_profiler(void) {
    CHECK(sigaction(SIGPROF, &(struct sigaction){.sa_handler = handler}, NULL) == 0);
}

static void *watch(void *unused) {
    while (!done) {
        expect_our_handlers();
    }
    return unused;
}

/* With the guard the handlers never change. Without it they are back after each call. One that somebody else
 * sets meanwhile stays. */
int main(int argc, char **argv) {
    bool guarded = argc < 2 || strcmp(argv[1], "unguarded") != 0;
    struct sigaction ours = {.sa_handler = handler};
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        CHECK(sigaction(SIGNALS[i], &ours, NULL) == 0);
    }
    pthread_t watcher;
    CHECK(!guarded || pthread_create(&watcher, NULL, watch, NULL) == 0);

    gatun_device_info first;
    uint64_t count = 0;
    OK(gatun_devices_list(guarded ? 0 : GATUN_LIST_NO_SIGNAL_GUARD, &first, 1, &count, &error));
    CHECK(count == 1 && first.name[0] != '\0');
    expect_our_handlers();
    gatun_context *context = open_context(0);
    expect_our_handlers();
    gatun_buffer *out = new_buffer(context, GATUN_MEMORY_DEVICE);
    shim_during_builds(start_profiler);
    OK(queue_add(build_kernel(context, "add"), NULL, out, 4));
    OK(expect_sequence(out, 4));
    close_last_context(context);
    expect_our_handlers();
    CHECK(signal(SIGPROF, SIG_DFL) == handler);

    done = true;
    CHECK(!guarded || pthread_join(watcher, NULL) == 0);
    return 0;
}
