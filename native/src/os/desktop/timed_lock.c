/* Neither system's lock has a time limit. */
#include "os/thread.h"

bool mutex_lock_within(mutex *lock, int seconds) {
    uint64_t deadline = clock_nanos() + (uint64_t)seconds * 1000000000;
    while (!mutex_try_lock(lock)) {
        if (clock_nanos() >= deadline) {
            return false;
        }
        thread_sleep_millisecond();
    }
    return true;
}
