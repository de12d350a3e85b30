/* The inner loops of passes.cl for GPUs, where a byte costs as much to load as a word. They load aligned words, and
 * shift each pair so that four pixels start on a word. */

#include "preprocess/passes.cl"

INLINE void sum_packed(int bytes, global const uchar **tap, global const int4 *weights, int fours, long outputs,
                       int4 *sum) {
    global const uint *word[LINES];
    uint shift[LINES];
    uint held[LINES];
    int total[LINES][4] = {{0}};
#pragma unroll
    for (int i = 0; i < LINES; i++) {
        uint skew = (uint)(uintptr_t)tap[i] & 3;
        word[i] = (global const uint *)(tap[i] - skew);
        shift[i] = 8 * skew;
        held[i] = *word[i];
    }
    for (int four = 0; four < fours; four++, weights += outputs) {
        int4 loaded = *weights;
        int weight[4] = {loaded.x, loaded.y, loaded.z, loaded.w};
#pragma unroll
        for (int i = 0; i < LINES; i++) {
#pragma unroll
            for (int w = 0; w < 4; w++) {
                if (w < bytes) {
                    uint next = *++word[i];
                    uint levels = ((ulong)next << 32 | held[i]) >> (shift[i] & 31);
                    held[i] = next;
#pragma unroll
                    for (int b = 0; b < 4; b++) {
                        total[i][(4 * w + b) % bytes] += weight[(4 * w + b) / bytes] * (int)(levels >> 8 * b & 255);
                    }
                }
            }
        }
    }
#pragma unroll
    for (int i = 0; i < LINES; i++) {
        sum[i] = (int4)(total[i][0], total[i][1], total[i][2], total[i][3]);
    }
}

INLINE void sum_down(global const uchar4 *tap, long width, global const int4 *weights, int fours, long outputs,
                     uint *pixels) {
    int4 sum = 0;
    for (int four = 0; four < fours; four++, weights += outputs, tap += 4 * width) {
        int4 weight = *weights;
        sum += weight.x * convert_int4(tap[0]) + weight.y * convert_int4(tap[width]) +
               weight.z * convert_int4(tap[2 * width]) + weight.w * convert_int4(tap[3 * width]);
    }
    pixels[0] = to_pixel(sum);
}
