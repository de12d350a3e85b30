/* Locks, threads and time. */
#ifndef GATUN_OS_THREAD_H
#define GATUN_OS_THREAD_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef pthread_mutex_t mutex;
#define MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER

static inline void mutex_init(mutex *lock) {
    (void)pthread_mutex_init(lock, NULL);
}

static inline void mutex_destroy(mutex *lock) {
    (void)pthread_mutex_destroy(lock);
}

static inline void mutex_lock(mutex *lock) {
    (void)pthread_mutex_lock(lock);
}

static inline void mutex_unlock(mutex *lock) {
    (void)pthread_mutex_unlock(lock);
}

/* Returns false if the lock is still taken after `seconds`. */
bool mutex_lock_within(mutex *lock, int seconds);

/* Runs `task` on a new thread and waits for it. Returns 0, or the errno value that kept the thread from starting. */
int thread_run(void *(*task)(void *), void *argument, size_t stack_bytes);

void thread_sleep_millisecond(void);

#endif
