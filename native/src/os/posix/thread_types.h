/* The part of os/thread.h that is inlined or depends on the system's types. */
#ifndef GATUN_OS_POSIX_THREAD_TYPES_H
#define GATUN_OS_POSIX_THREAD_TYPES_H

#include <pthread.h>
#include <stdbool.h>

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

static inline bool mutex_try_lock(mutex *lock) {
    return pthread_mutex_trylock(lock) == 0;
}

typedef pthread_cond_t condition;
#define CONDITION_INITIALIZER PTHREAD_COND_INITIALIZER

typedef pthread_key_t thread_slot;

static inline void *thread_slot_get(thread_slot slot) {
    return pthread_getspecific(slot);
}

#endif
