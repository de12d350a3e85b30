/* Nothing is guarded. Windows' JVM uses no signals, and Apple's OpenCL compiles in a process of its own. */
#include "os/guard.h"

void guard_enable(const guard_rules *rules) {
    (void)rules;
}

void guard_adopt(void *library) {
    (void)library;
}

void guard_adopt_at(uintptr_t address) {
    (void)address;
}

void guard_adopt_platform(const void *platform) {
    (void)platform;
}
