/* Shared libraries. None is ever closed: drivers do not survive being unloaded. */
#ifndef GATUN_OS_LIBRARY_H
#define GATUN_OS_LIBRARY_H

typedef void (*any_function)(void);

/* Returns NULL on failure. */
void *library_open(const char *name);

/* Returns NULL unless the library is already in the process. */
void *library_if_open(const char *name);

/* The program with its dependencies and preloaded libraries. */
void *library_of_process(void);

/* Why this thread's last library_open failed. */
const char *library_failure(void);

any_function library_function(void *library, const char *name);

#endif
