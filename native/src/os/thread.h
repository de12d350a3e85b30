/* Locks, threads and time. */
#ifndef GATUN_OS_THREAD_H
#define GATUN_OS_THREAD_H

#ifdef _WIN32
#include "os/windows/thread_types.h"
#else
#include "os/posix/thread_types.h"
#endif

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns false if the lock is still taken after `seconds`. */
bool mutex_lock_within(mutex *lock, int seconds);

/* It may also return for no reason. */
void condition_wait(condition *change, mutex *lock);
void condition_wake_one(condition *change);
void condition_wake_all(condition *change);

/* A slot is a pointer of each thread's own, at first NULL. _Thread_local would tie the library to the dynamic linker,
 * which ends the process if it cannot allocate one. `release`, unless NULL, gets the pointer of a thread that ends. */
bool thread_slot_create(thread_slot *slot, void (*release)(void *));
bool thread_slot_set(thread_slot slot, void *value);

/* Starts a thread that nobody waits for, and that leaves the process's signals to others. */
bool thread_start(void *(*task)(void *), const char *name, size_t stack_bytes);

/* Runs `task` on a new thread and waits for it. Returns 0, or the errno value that kept the thread from starting. */
int thread_run(void *(*task)(void *), void *argument, size_t stack_bytes);

/* Whether this thread has the 80 KB of stack that a kernel may take. A JVM keeps that much for native code, except on
 * Windows, where it keeps 32 KB. */
bool thread_has_kernel_stack(void);

/* Has `handler` called at exit, while other threads still run. Windows ends those first, so there it does nothing. */
void thread_call_at_exit(void (*handler)(void));

void thread_sleep_millisecond(void);

/* The processors on which this thread may run. */
uint64_t thread_processors(void);

/* A clock that never goes back. */
uint64_t clock_nanos(void);

#endif
