/* What the copies of this library in a process agree on: each class loader has its own. */
#ifndef GATUN_OS_PROCESS_LOCK_H
#define GATUN_OS_PROCESS_LOCK_H

#include <stddef.h>

/* How many copies were loaded before this one. None is ever unloaded. */
size_t process_copy_number(void);

/* Takes a lock that all copies share, and returns what process_unlock takes. Without /proc it locks nothing. */
int process_lock(void);
void process_unlock(int held);

#endif
