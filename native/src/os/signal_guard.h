/* Keeps a driver from replacing signal handlers at all. Restoring them afterwards leaves some milliseconds in which a
 * JVM's null check or safepoint on another thread would reach the driver's handler and kill the process. */
#ifndef GATUN_OS_SIGNAL_GUARD_H
#define GATUN_OS_SIGNAL_GUARD_H

/* Points the sigaction import of an open library, and of the dependencies that were loaded with it, at a function that
 * only queries. It does nothing without glibc. */
void signal_guard_install(void *library);

#endif
