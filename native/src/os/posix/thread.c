#include "os/thread.h"

#include <time.h>

bool mutex_lock_within(mutex *lock, int seconds) {
    struct timespec deadline;
    (void)clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += seconds;
    return pthread_mutex_timedlock(lock, &deadline) == 0;
}

int thread_run(void *(*task)(void *), void *argument, size_t stack_bytes) {
    pthread_attr_t attributes;
    int failure = pthread_attr_init(&attributes);
    if (failure != 0) {
        return failure;
    }
    pthread_t thread;
    failure = pthread_attr_setstacksize(&attributes, stack_bytes);
    if (failure == 0) {
        failure = pthread_create(&thread, &attributes, task, argument);
    }
    if (failure == 0) {
        (void)pthread_join(thread, NULL);
    }
    (void)pthread_attr_destroy(&attributes);
    return failure;
}

void thread_sleep_millisecond(void) {
    struct timespec pause = {.tv_nsec = 1000000};
    (void)nanosleep(&pause, NULL);
}
