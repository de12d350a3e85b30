/* preprocess_cpu: the inner loops of preprocess.cl for CPUs. Across, a vector holds two neighbouring pixels, or four
 * grey ones; down, it holds four pixels of a row. */

ALWAYS_INLINE void sum_packed(int bytes, global const uchar **tap, global const int4 *weights, int fours, long outputs,
                              int4 *sum) {
    int8 total[LINES] = {0};
    for (long at = 0; at < 4L * fours * bytes; at += 4 * bytes, weights += outputs) {
        int4 weight = *weights;
        int8 near = bytes == 3 ? weight.xxxyyyyy : weight.xxxxyyyy;
        int8 far = bytes == 3 ? weight.zzzwwwww : weight.zzzzwwww;
#pragma unroll
        for (int i = 0; i < LINES; i++) {
            if (bytes == 1) {
                total[i].lo += weight * convert_int4(vload4(0, tap[i] + at));
            } else {
                total[i] += near * convert_int8(vload8(0, tap[i] + at)) +
                            far * convert_int8(vload8(0, tap[i] + at + 2 * bytes));
            }
        }
    }
#pragma unroll
    for (int i = 0; i < LINES; i++) {
        int8 t = total[i];
        sum[i] = bytes == 1 ? (int4)(t.s0 + t.s1 + t.s2 + t.s3) : t.lo + (bytes == 3 ? t.s3456 : t.hi);
    }
}

ALWAYS_INLINE int16 four_pixels(global const uchar4 *p) { return convert_int16(vload16(0, (global const uchar *)p)); }

ALWAYS_INLINE void sum_down(global const uchar4 *tap, long width, global const int4 *weights, int fours, long outputs,
                            uint *pixels) {
    int16 sum = 0;
    for (int four = 0; four < fours; four++, weights += outputs, tap += 4 * width) {
        int4 weight = *weights;
        sum += weight.x * four_pixels(tap) + weight.y * four_pixels(tap + width) +
               weight.z * four_pixels(tap + 2 * width) + weight.w * four_pixels(tap + 3 * width);
    }
    vstore4(as_uint4(TO_LEVELS(16, sum)), 0, pixels);
}
