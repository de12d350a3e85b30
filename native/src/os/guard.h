/* Knows which libraries are the drivers', and keeps those from harming the process. A driver's libraries are itself,
 * those that it needs or looks functions up in and that were loaded after it, and LLVM whenever that was loaded. */
#ifndef GATUN_OS_GUARD_H
#define GATUN_OS_GUARD_H

#include <stdbool.h>
#include <stdint.h>

typedef struct guard_rules {
    /* Stays ahead of the exit handlers that the drivers add, among which are the destructors of C++ statics. */
    void (*first_at_exit)(void);

    /* Is asked when a driver tests whether a file exists, and can say that it does not. */
    bool (*hides)(const char *path);
} guard_rules;

/* Libraries that are adopted from now on follow the rules, and cannot set signal handlers. Restoring the handlers
 * afterwards would leave some milliseconds in which a JVM's null check on another thread kills the process. This
 * rewrites their imports, and does nothing without glibc. */
void guard_enable(const guard_rules *rules);

/* Each declares a loader or a driver: by its handle or NULL, by an address in it, or by its cl_platform_id. */
void guard_adopt(void *library);
void guard_adopt_at(uintptr_t address);
void guard_adopt_platform(const void *platform);

/* Whether the address is in an adopted library or in LLVM. */
bool guard_covers(uintptr_t address);

#endif
