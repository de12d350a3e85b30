#include "builtin/cpu.h"

#ifdef __x86_64__

#include "core/error.h"

#include <cpuid.h>
#include <stdio.h>

typedef struct registers {
    unsigned a, b, c, d;
} registers;

/* Zeros, for a leaf that the CPU does not have. */
static registers identify(unsigned leaf) {
    registers out = {0};
    (void)__get_cpuid_count(leaf, 0, &out.a, &out.b, &out.c, &out.d);
    return out;
}

static unsigned system_saves_avx_registers(void) {
    enum { SSE_AND_AVX_STATE = 6 };
    registers saved = {0};
    __asm__ volatile("xgetbv" : "=a"(saved.a), "=d"(saved.d) : "c"(0));
    return (saved.a & SSE_AND_AVX_STATE) == SSE_AND_AVX_STATE;
}

gatun_status cpu_check(gatun_error *error) {
    unsigned basic = identify(1).c;
    unsigned structured = identify(7).b;
    unsigned extended = identify(0x80000001).c;
    /* All of x86-64-v3. */
    const struct {
        const char *name;
        unsigned present;
    } needs[] = {
        {"AVX2", structured & bit_AVX2},
        {"FMA", basic & bit_FMA},
        {"F16C", basic & bit_F16C},
        {"AVX", basic & bit_AVX},
        {"BMI1", structured & bit_BMI},
        {"BMI2", structured & bit_BMI2},
        {"LZCNT", extended & bit_LZCNT},
        {"MOVBE", basic & bit_MOVBE},
        {"SSE4.2", basic & bit_SSE4_2},
        {"SSE4.1", basic & bit_SSE4_1},
        {"SSSE3", basic & bit_SSSE3},
        {"SSE3", basic & bit_SSE3},
        {"POPCNT", basic & bit_POPCNT},
        {"CMPXCHG16B", basic & bit_CMPXCHG16B},
        {"LAHF", extended & bit_LAHF_LM},
        {"the operating system's support for AVX", (basic & bit_OSXSAVE) != 0 ? system_saves_avx_registers() : 0},
    };
    char missing[GATUN_NAME_BYTES];
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        if (needs[i].present == 0) {
            length += (size_t)snprintf(missing + length, sizeof missing - length, "%s%s", length > 0 ? ", " : "",
                                       needs[i].name);
        }
    }
    if (length == 0) {
        return GATUN_OK;
    }
    return FAIL(error, GATUN_NO_DEVICE,
                "The built-in device cannot run on this CPU, which lacks %s. Install PoCL (Debian and Ubuntu: "
                "pocl-opencl-icd), which compiles for the CPU that it finds.",
                missing);
}

#else

/* Every AArch64 CPU has NEON. */
gatun_status cpu_check(gatun_error *error) {
    (void)error;
    return GATUN_OK;
}

#endif
