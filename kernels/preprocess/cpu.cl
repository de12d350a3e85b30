/* The inner loops of passes.cl for CPUs. A vector holds two neighbouring pixels, or four grey ones. */

#include "lib/memory.cl"
#include "preprocess/passes.cl"

#define LOAD_LEVELS(N, p) convert_int##N(UNALIGNED(global const, uchar##N, p))

INLINE void sum_packed(int bytes, global const uchar **tap, global const int4 *weights, int fours, long outputs,
                       int4 *sum) {
    int8 total[LINES] = {0};
    for (long at = 0; at < 4L * fours * bytes; at += 4 * bytes, weights += outputs) {
        int4 weight = *weights;
        int8 near = bytes == 3 ? weight.xxxyyyyy : weight.xxxxyyyy;
        int8 far = bytes == 3 ? weight.zzzwwwww : weight.zzzzwwww;
#pragma unroll
        for (int i = 0; i < LINES; i++) {
            if (bytes == 1) {
                total[i].lo += weight * LOAD_LEVELS(4, tap[i] + at);
            } else {
                total[i] += near * LOAD_LEVELS(8, tap[i] + at) + far * LOAD_LEVELS(8, tap[i] + at + 2 * bytes);
            }
        }
    }
#pragma unroll
    for (int i = 0; i < LINES; i++) {
        int8 t = total[i];
        sum[i] = bytes == 1 ? (int4)(t.s0 + t.s1 + t.s2 + t.s3) : t.lo + (bytes == 3 ? t.s3456 : t.hi);
    }
}

INLINE void sum_down(global const uchar4 *tap, long width, global const int4 *weights, int fours, long outputs,
                     uint *pixels) {
    int8 sum[PIXELS / 2] = {0};
    for (int four = 0; four < fours; four++, weights += outputs) {
#pragma unroll
        for (int k = 0; k < 4; k++, tap += width) {
#pragma unroll
            for (int pair = 0; pair < PIXELS / 2; pair++) {
                sum[pair] += ((global const int *)weights)[k] * LOAD_LEVELS(8, tap + 2 * pair);
            }
        }
    }
#pragma unroll
    for (int pair = 0; pair < PIXELS / 2; pair++) {
        int8 levels = LEVELS(sum[pair]) << (int8)(0, 8, 16, 24, 0, 8, 16, 24);
        levels |= levels.s10325476;
        levels |= levels.s23016745;
        pixels[2 * pair] = levels.s0;
        pixels[2 * pair + 1] = levels.s4;
    }
}
