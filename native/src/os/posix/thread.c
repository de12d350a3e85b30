#include "os/thread.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#ifdef __linux__
bool mutex_lock_within(mutex *lock, int seconds) {
    struct timespec deadline;
    (void)clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += seconds;
    return pthread_mutex_timedlock(lock, &deadline) == 0;
}
#endif

void condition_wait(condition *change, mutex *lock) {
    /* NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions,cert-con36-c): the caller loops */
    (void)pthread_cond_wait(change, lock);
}

void condition_wake_one(condition *change) {
    (void)pthread_cond_signal(change);
}

void condition_wake_all(condition *change) {
    (void)pthread_cond_broadcast(change);
}

bool thread_slot_create(thread_slot *slot, void (*release)(void *)) {
    return pthread_key_create(slot, release) == 0;
}

bool thread_slot_set(thread_slot slot, void *value) {
    return pthread_setspecific(slot, value) == 0;
}

static int create(pthread_t *thread, void *(*task)(void *), void *argument, size_t stack_bytes) {
    pthread_attr_t attributes;
    int failure = pthread_attr_init(&attributes);
    if (failure != 0) {
        return failure;
    }
    failure = pthread_attr_setstacksize(&attributes, stack_bytes);
    if (failure == 0) {
        failure = pthread_create(thread, &attributes, task, argument);
    }
    (void)pthread_attr_destroy(&attributes);
    return failure;
}

bool thread_start(void *(*task)(void *), const char *name, size_t stack_bytes) {
    /* A thread inherits its mask. A fault of its own must still reach the handler that reports crashes. */
    static const int faults[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    sigset_t blocked;
    sigset_t before;
    (void)sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++) {
        (void)sigdelset(&blocked, faults[i]);
    }
    (void)pthread_sigmask(SIG_SETMASK, &blocked, &before);
    pthread_t thread;
    bool started = create(&thread, task, NULL, stack_bytes) == 0;
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started) {
#ifdef __linux__
        (void)pthread_setname_np(thread, name);
#else
        (void)name;
#endif
        (void)pthread_detach(thread);
    }
    return started;
}

int thread_run(void *(*task)(void *), void *argument, size_t stack_bytes) {
    pthread_t thread;
    int failure = create(&thread, task, argument, stack_bytes);
    if (failure == 0) {
        (void)pthread_join(thread, NULL);
    }
    return failure;
}

bool thread_has_kernel_stack(void) {
    return true;
}

void thread_call_at_exit(void (*handler)(void)) {
    (void)atexit(handler);
}

void thread_sleep_millisecond(void) {
    struct timespec pause = {.tv_nsec = 1000000};
    (void)nanosleep(&pause, NULL);
}

uint64_t thread_processors(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (uint64_t)CPU_COUNT(&allowed);
    }
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint64_t)online : 1;
}

uint64_t clock_nanos(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
