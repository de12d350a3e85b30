/* The fastest ways that a CPU has to move memory. Addresses are aligned to 64 bytes, and sizes are multiples of 128.
 * The functions share one signature, so that Java links them alike. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef uint64_t block __attribute__((vector_size(32), may_alias));

#if defined(__x86_64__)
#define WIDE __attribute__((target("avx2")))
#define STREAM(to, value) __asm__("vmovntdq %1, %0" : "=m"(to) : "x"(value))
#define FENCE() __asm__ volatile("sfence" ::: "memory")
#define SUPPORTED() __builtin_cpu_supports("avx2")
#else
/* AArch64 cores notice a run of stores, and pass the caches by themselves. */
#define WIDE
#define STREAM(to, value) ((to) = (value))
#define FENCE()
#define SUPPORTED() 1
#endif

/* Whether this CPU can run anything but baseline_memcpy. */
int baseline_supported(void) {
    return SUPPORTED() != 0;
}

void baseline_memcpy(block *to, const block *from, size_t bytes) {
    memcpy(to, from, bytes);
}

/* An ordinary store first reads its cache line from memory, and these do not. */
WIDE void baseline_non_temporal(block *to, const block *from, size_t bytes) {
    for (size_t i = 0; i < bytes / sizeof(block); i += 2) {
        STREAM(to[i], from[i]);
        STREAM(to[i + 1], from[i + 1]);
    }
    FENCE();
}

/* Writes only the exclusive or of all the words, to the first word of `to`. */
WIDE void baseline_read(block *to, const block *from, size_t bytes) {
    block all = {0};
    for (size_t i = 0; i < bytes / sizeof(block); i += 4) {
        all ^= (from[i] ^ from[i + 1]) ^ (from[i + 2] ^ from[i + 3]);
    }
    (*to)[0] = all[0] ^ all[1] ^ all[2] ^ all[3];
}
