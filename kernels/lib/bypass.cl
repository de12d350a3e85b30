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
