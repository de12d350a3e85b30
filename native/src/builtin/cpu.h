/* The instructions that the kernels were compiled for. Nothing else in the library uses them. */
#ifndef GATUN_BUILTIN_CPU_H
#define GATUN_BUILTIN_CPU_H

#include "core/api.h"

#ifdef __x86_64__
#define CPU_INSTRUCTIONS "AVX2"
#else
#define CPU_INSTRUCTIONS "NEON"
#endif

/* A CPU that lacks any of them is GATUN_NO_DEVICE. */
gatun_status cpu_check(gatun_error *error);

/* One turn of a busy wait. */
static inline void cpu_pause(void) {
#ifdef __x86_64__
    __asm__ volatile("pause");
#else
    __asm__ volatile("isb");
#endif
}

#endif
