#include "os/signals.h"

#include "os/thread.h"

#include <dlfcn.h>
#include <signal.h>

/* Drivers leave the real-time signals alone. */
enum { STANDARD_SIGNALS = 32 };

static mutex lock = MUTEX_INITIALIZER;
static unsigned open_pairs;
static struct sigaction saved[STANDARD_SIGNALS];

void signals_save(void) {
    mutex_lock(&lock);
    /* While another pair is open, the handlers in place may be a driver's. */
    if (open_pairs++ == 0) {
        for (int number = 1; number < STANDARD_SIGNALS; number++) {
            (void)sigaction(number, NULL, &saved[number]);
        }
    }
    mutex_unlock(&lock);
}

static void *library_of(const struct sigaction *action) {
    Dl_info info;
    return dladdr(__extension__(void *) action->sa_handler, &info) != 0 ? info.dli_fbase : NULL;
}

/* The runtime that handles SIGSEGV, a JVM for one, may install a handler for the application at any time. */
static bool is_from_runtime(const struct sigaction *action) {
    void *runtime = library_of(&saved[SIGSEGV]);
    return runtime != NULL && runtime == library_of(action);
}

void signals_restore(void) {
    mutex_lock(&lock);
    for (int number = 1; number < STANDARD_SIGNALS; number++) {
        struct sigaction now;
        if (sigaction(number, NULL, &now) != 0 || now.sa_handler == saved[number].sa_handler) {
            continue;
        }
        if (is_from_runtime(&now)) {
            saved[number] = now;
        } else {
            (void)sigaction(number, &saved[number], NULL);
        }
    }
    open_pairs--;
    mutex_unlock(&lock);
}
