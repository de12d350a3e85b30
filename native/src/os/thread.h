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

static inline bool mutex_try_lock(mutex *lock) {
    return pthread_mutex_trylock(lock) == 0;
}

/* Returns false if the lock is still taken after `seconds`. */
bool mutex_lock_within(mutex *lock, int seconds);

typedef pthread_cond_t condition;
#define CONDITION_INITIALIZER PTHREAD_COND_INITIALIZER

/* It may also return for no reason. */
void condition_wait(condition *change, mutex *lock);
void condition_wake_one(condition *change);
void condition_wake_all(condition *change);

/* A pointer of each thread's own, at first NULL. _Thread_local would tie the library to the dynamic linker, which ends
 * the process if it cannot allocate one. */
typedef pthread_key_t thread_slot;

/* `release`, unless it is NULL, gets the pointer of a thread that ends. */
bool thread_slot_create(thread_slot *slot, void (*release)(void *));
bool thread_slot_set(thread_slot slot, void *value);

static inline void *thread_slot_get(thread_slot slot) {
    return pthread_getspecific(slot);
}

/* Starts a thread that nobody waits for, and that leaves the process's signals to others. */
bool thread_start(void *(*task)(void *), const char *name, size_t stack_bytes);

/* Runs `task` on a new thread and waits for it. Returns 0, or the errno value that kept the thread from starting. */
int thread_run(void *(*task)(void *), void *argument, size_t stack_bytes);

void thread_sleep_millisecond(void);

/* The processors on which this thread may run. */
uint64_t thread_processors(void);

/* A clock that never goes back. */
uint64_t clock_nanos(void);

#endif
