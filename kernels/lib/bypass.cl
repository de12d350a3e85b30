/* Stores that pass a CPU's caches. An ordinary store first reads its cache line from memory, which is wasted where the
 * output is too large to stay in the cache anyway. They pay only for whole lines, so only for long runs of whole packs.
 * A work-item that made any ends with END_BYPASS, so that other threads see them. */
#pragma once

#include "lib/memory.cl"

#if defined(__x86_64__) && !COOPERATIVE
#define CAN_BYPASS_CACHE 1
#define END_BYPASS() __builtin_ia32_sfence()
#define STORE_PAST_CACHE(value, p) __builtin_nontemporal_store(value, p)
#else
#define CAN_BYPASS_CACHE 0
#define END_BYPASS()
#define STORE_PAST_CACHE(value, p) (*(p) = (value))
#endif

INLINE bool can_bypass(global const OUT *p) {
    return CAN_BYPASS_CACHE && sizeof(PACK_BITS(OUT)) >= sizeof(uint4) && (ulong)p % sizeof(uint4) == 0;
}

INLINE void write_past_cache(PACK pack, global OUT *p) {
    union {
        PACK_BITS(OUT) bits;
        uint4 words[(sizeof(PACK_BITS(OUT)) + sizeof(uint4) - 1) / sizeof(uint4)];
    } parts = {NARROW(OUT, pack)};
#pragma unroll
    for (int i = 0; i < sizeof parts / sizeof(uint4); i++) {
        STORE_PAST_CACHE(parts.words[i], (global uint4 *)p + i);
    }
}

/* Whether WRITE_RUN_PAST_CACHE pays: the run is of whole cache lines, or long enough to make up for its ends. */
INLINE bool run_can_bypass(global const OUT *p, long count) {
    long bytes = count * sizeof(BITS(OUT));
    return CAN_BYPASS_CACHE && (ulong)p % sizeof(BITS(OUT)) == 0 &&
           (bytes >= 16 * LINE_BYTES || ((ulong)p | bytes) % LINE_BYTES == 0);
}

/* Writes a run for which that holds. VALUES(at, n) gives a pack whose first n lanes are the elements from `at` on,
 * where n is a constant 1 or V. BEFORE_LINE(at) may prefetch. Elements that fill no whole cache line are stored in the
 * usual way. */
#define WRITE_RUN_PAST_CACHE(p, count, VALUES, BEFORE_LINE)                                                            \
    long head = -(ulong)(p) % LINE_BYTES / sizeof(BITS(OUT));                                                          \
    _Pragma("nounroll") for (long at = 0; at < (count);) {                                                             \
        long end = at < head ? head : (count);                                                                         \
        if (at == head && at + PACKS_PER_LINE(OUT) * V <= end) {                                                       \
            _Pragma("nounroll") while (at + PACKS_PER_LINE(OUT) * V <= end) {                                          \
                BEFORE_LINE(at);                                                                                       \
                _Pragma("unroll") for (int i = 0; i < PACKS_PER_LINE(OUT); i++, at += V) {                             \
                    STORE_PAST_CACHE(NARROW(OUT, VALUES(at, V)), (global PACK_BITS(OUT) *)((p) + at));                 \
                }                                                                                                      \
            }                                                                                                          \
        } else if (at + V <= end) {                                                                                    \
            write_out(VALUES(at, V), (p) + at, 1, V);                                                                  \
            at += V;                                                                                                   \
        } else {                                                                                                       \
            write_out(VALUES(at, 1), (p) + at, 1, 1);                                                                  \
            at++;                                                                                                      \
        }                                                                                                              \
    }
