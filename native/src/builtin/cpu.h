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

/* Sets this thread's floating-point mode, and returns the one before. Other libraries set it to flush subnormals to
 * zero, and a new thread inherits it. */
#ifdef __x86_64__
enum { CPU_IEEE_MODE = 0x1f80 };

static inline uint64_t cpu_swap_float_mode(uint64_t mode) {
    enum { EXCEPTION_FLAGS = 0x3f };
    uint32_t before = 0;
    uint32_t after = (uint32_t)mode;
    __asm__ volatile("stmxcsr %0" : "=m"(before));
    if (((before ^ after) & ~(uint32_t)EXCEPTION_FLAGS) != 0) {
        __asm__ volatile("ldmxcsr %0" : : "m"(after) : "memory");
    }
    return before;
}
#else
enum { CPU_IEEE_MODE = 0 };

static inline uint64_t cpu_swap_float_mode(uint64_t mode) {
    uint64_t before = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(before));
    if (before != mode) {
        __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
    }
    return before;
}
#endif

/* One turn of a busy wait. */
static inline void cpu_pause(void) {
#ifdef __x86_64__
    __asm__ volatile("pause");
#else
    __asm__ volatile("isb");
#endif
}

#endif
