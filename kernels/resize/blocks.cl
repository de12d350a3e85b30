/* How a CPU sums across an input row, for a block of 8 output elements at a time. */
#pragma once

#include "resize/taps.cl"

#if !COOPERATIVE
/* The horizontal table. A block has two windows of 8 inputs, one for each half, and `lanes` picks each element's first
 * tap from its window; later taps move the windows along. With negative windows, lanes count from the row's start. */
typedef struct {
    global const int *windows;
    global const int8 *lanes;
    global const PACK *weights;
} Blocks;

static inline PACK permute(PACK window, int8 lanes) {
#if DOUBLE
    return shuffle(window, convert_ulong8(lanes));
#elif defined(__AVX2__)
    /* PoCL's shuffle goes through memory lane by lane. */
    return __builtin_ia32_permvarsf256(window, lanes);
#else
    return shuffle(window, as_uint8(lanes));
#endif
}

static inline PACK gather(global const IN *p, int8 at) {
    return (PACK)(LOAD(IN, p + at.s0), LOAD(IN, p + at.s1), LOAD(IN, p + at.s2), LOAD(IN, p + at.s3),
                  LOAD(IN, p + at.s4), LOAD(IN, p + at.s5), LOAD(IN, p + at.s6), LOAD(IN, p + at.s7));
}

static inline PACK two_windows(global const IN *low, global const IN *high, int8 lanes) {
    return (PACK)(permute(LOAD_PACK(IN, low), lanes).lo, permute(LOAD_PACK(IN, high), lanes).hi);
}

#define SUM_BLOCK(values)                                                                                              \
    _Pragma("unroll 2") for (long k = 0; k < taps; k++, tap += step) {                                                 \
        PACK weight = b.weights[block * taps + k];                                                                     \
        sum = ADD_TAP(PACK, sum, weight, values);                                                                      \
    }

INLINE PACK sum_block(ResizeGeometry g, Blocks b, long block, global const IN *tap) {
    long taps = WEIGHTS(g.column_taps);
    long step = TAP_STEP(g.column_taps, g.in_column);
    long low = b.windows[2 * block];
    long high = b.windows[2 * block + 1];
    int8 lanes = b.lanes[block];
    PACK sum = NO_TAPS;
    if (low != high) {
        SUM_BLOCK(two_windows(tap + low, tap + high, lanes))
    } else if (low >= 0) {
        SUM_BLOCK(permute(LOAD_PACK(IN, tap + low), lanes))
    } else {
        SUM_BLOCK(gather(tap, lanes))
    }
    return sum;
}
#endif
