#include "os/signals.h"

#include "os/guard.h"
#include "os/thread.h"

#include <signal.h>

/* Drivers leave the real-time signals alone. */
enum { STANDARD_SIGNALS = 32 };

static mutex lock = MUTEX_INITIALIZER;
static bool remembered;
static struct sigaction rightful[STANDARD_SIGNALS];

void signals_mend(void) {
    mutex_lock(&lock);
    for (int number = 1; number < STANDARD_SIGNALS; number++) {
        struct sigaction now;
        if (sigaction(number, NULL, &now) != 0) {
            continue;
        }
        if (remembered && now.sa_handler != rightful[number].sa_handler && guard_covers((uintptr_t)now.sa_handler)) {
            (void)sigaction(number, &rightful[number], NULL);
        } else {
            rightful[number] = now;
        }
    }
    remembered = true;
    mutex_unlock(&lock);
}
