/* The arithmetic of `fixed_warp`, which is OpenCV 5's INTER_LINEAR: each output blends the four pixels round its place
 * in the picture, and one that lies outside counts as the fill. A job's pictures are all the same one, each with its
 * Warp. */
#pragma once

#include "resize/fixed/job.cl"

/* The matrix takes an output to its place counted from (x, y), so that floats hold it as well in any picture. */
typedef struct {
    float matrix[9];
    int x, y, fill;
} Warp;

#if COOPERATIVE
typedef float Reals;
#define FOR_LANES(name) name
#else
typedef float8 Reals;
#define FOR_LANES(name) name##8
#endif

/* On one axis: the pixels before and after a place, which are one if it is whole, and its distance from the first. */
typedef struct {
    Levels before, after;
    Reals part;
} Between;

static inline Warp warp_of(Assignment mine, global const int *tables) {
    return ((global const Warp *)(tables + mine.job->passes[PASS_DOWN].table))[mine.picture];
}

INLINE Reals times_row(const Warp *warp, int row, Reals x, float y) {
    const float *entries = warp->matrix + 3 * row;
    return fma((Reals)entries[0], x, (Reals)fma(entries[1], y, entries[2]));
}

INLINE Levels wrapping_sum(Levels a, Levels b) {
    return FOR_LANES(as_int)(FOR_LANES(as_uint)(a) + FOR_LANES(as_uint)(b));
}

INLINE Between between(Reals place, int origin) {
    place = fabs(place) < 0x1p30f ? place : (Reals)0x1p30f;
    Reals whole = rint(place);
    whole = whole > place ? whole - 1 : whole;
    Levels before = wrapping_sum(FOR_LANES(convert_int)(whole), (Levels)origin);
#if COOPERATIVE
    return (Between){before, wrapping_sum(before, place > whole ? (Levels)1 : (Levels)0), place - whole};
#else
    /* Oclgrind would turn a vector's comparison into 255, and not 1. */
    return (Between){before, wrapping_sum(convert_int8(place > whole ? whole + 1 : whole), (Levels)origin),
                     place - whole};
#endif
}

INLINE void locate(const Warp *warp, Reals x, float y, Between *across, Between *down) {
    Reals scale = 1 / times_row(warp, 2, x, y);
    *across = between(times_row(warp, 0, x, y) * scale, warp->x);
    *down = between(times_row(warp, 1, x, y) * scale, warp->y);
}

INLINE Levels is_below(Levels index, int size) {
    return (index >= 0) & (index < size);
}

/* Whether any of the four pixels lies in the picture. The other outputs are margin. */
INLINE Levels touches(const Between *across, const Between *down, int width, int height) {
    return (is_below(across->before, width) | is_below(across->after, width)) &
           (is_below(down->before, height) | is_below(down->after, height));
}

/* Takes the upper two pixels and then the lower two, each with a byte for each of three channels. */
INLINE Levels blend(const Levels *four, Reals across, Reals down) {
    Levels pixel = 0;
#pragma unroll
    for (int shift = 0; shift < 24; shift += 8) {
        Reals levels[4];
#pragma unroll
        for (int i = 0; i < 4; i++) {
            levels[i] = FOR_LANES(convert_float)(four[i] >> shift & 255);
        }
        Reals upper = fma(across, levels[1] - levels[0], levels[0]);
        Reals lower = fma(across, levels[3] - levels[2], levels[2]);
        pixel |= FOR_LANES(convert_int)(rint(fma(down, lower - upper, upper))) << shift;
    }
    return pixel;
}
