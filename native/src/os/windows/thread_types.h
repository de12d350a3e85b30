/* The part of os/thread.h that depends on the system's types. They are mirrored, to keep windows.h out of other files.
 */
#ifndef GATUN_OS_WINDOWS_THREAD_TYPES_H
#define GATUN_OS_WINDOWS_THREAD_TYPES_H

#include <stdbool.h>

typedef void *mutex; /* an SRWLOCK */
#define MUTEX_INITIALIZER 0

void mutex_init(mutex *lock);
void mutex_destroy(mutex *lock);
void mutex_lock(mutex *lock);
void mutex_unlock(mutex *lock);
bool mutex_try_lock(mutex *lock);

typedef void *condition; /* a CONDITION_VARIABLE */
#define CONDITION_INITIALIZER 0

typedef unsigned long thread_slot;

void *thread_slot_get(thread_slot slot);

#endif
