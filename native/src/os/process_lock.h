/* A lock that all copies of this library in the process share: each class loader has its own. */
#ifndef GATUN_OS_PROCESS_LOCK_H
#define GATUN_OS_PROCESS_LOCK_H

/* Returns what process_unlock takes. Without /proc it locks nothing. */
int process_lock(void);
void process_unlock(int held);

#endif
