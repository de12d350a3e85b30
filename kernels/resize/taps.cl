/* What the resize kernels share. A resize is a weighted sum across the width and then down the height, from tables that
 * Java builds. A tap is one input of such a sum.
 *
 * A plane is a run of rows, and a row a run of elements. Where channels are innermost in the output, a row interleaves
 * `inner` of them; otherwise each channel is a plane. The input rows in use are numbered, and an output row's taps have
 * consecutive numbers.
 *
 * BLEND says that every output has two weights that sum to exactly 1, so that no sum overflows. Otherwise a result that
 * is not finite is computed again with care. */
#pragma once

#include "lib/memory.cl"

typedef struct {
    long planes, planes_per_picture, inner, rows, elements;
    long in_picture, in_channel, in_column; /* strides */
    long out_picture, out_channel, out_row, out_column;
    long column_taps, row_taps;
    long headroom; /* no partial sum is larger than the largest input times 2 to this power */
} ResizeGeometry;

typedef struct {
    global const int *first_column;
    global const real *column_weights;
    global const int *first_row;
    global const real *row_weights;
    global const long *row_offsets; /* by number */
} Tables;

#define RESIZE_PARAMETERS                                                                                              \
    global const IN *restrict in, long in_offset, global OUT *restrict out, long out_offset, ResizeGeometry g,         \
        global const int *restrict first_column, global const real *restrict column_weights,                           \
        global const int *restrict first_row, global const real *restrict row_weights,                                 \
        global const long *restrict row_offsets
#define TABLES ((Tables){first_column, column_weights, first_row, row_weights, row_offsets})

/* A blend always has two weights. Where an axis needs just one, the second is zero and its tap repeats the first. */
#define WEIGHTS(taps) (BLEND ? 2 : (int)(taps))
#define TAP_STEP(taps, step) ((taps) > 1 ? (step) : 0)

/* Sums start at -0 and pass over zero weights, so that a weight of 1 keeps any value and its neighbours stay out.
 * Bytes are FINITE, and so are their sums, so they need neither that test nor a second look. */
#define NO_TAPS ((real)-0.0f)
#define is_finite_u8 1
#if GLUE(is_finite_, IN)
#define FINITE 1
#define ADD_TAP(type, sum, weight, value) fma((type)(weight), value, sum)
#else
#define FINITE 0
#define ADD_TAP(type, sum, weight, value) ((weight) != 0 ? fma((type)(weight), value, sum) : (sum))
#endif

static inline long plane_offset(ResizeGeometry g, long plane, long picture_stride, long channel_stride) {
    long picture = (ulong)plane / (ulong)g.planes_per_picture;
    return picture * picture_stride + (plane - picture * g.planes_per_picture) * channel_stride;
}

/* Where an element's first tap is in an input row. */
static inline long tap_offset(ResizeGeometry g, global const int *first_column, uint element) {
    uint x = element / (uint)g.inner;
    return first_column[x] * g.in_column + (element - x * (uint)g.inner) * g.in_channel;
}

/* Where an element is in an output row. */
static inline long element_offset(ResizeGeometry g, uint element) {
    uint x = element / (uint)g.inner;
    return x * g.out_column + (element - x * (uint)g.inner) * g.out_channel;
}

/* Adds a term to a sum, in x, and what that addition rounded away to y. */
static inline REAL(2) add_compensated(REAL(2) sum, real term) {
    real next = sum.x + term;
    real taken = next - sum.x;
    return (REAL(2))(next, sum.y + ((sum.x - (next - taken)) + (term - taken)));
}

static inline real compensated_total(REAL(2) sum) {
    return isfinite(sum.y) && sum.y != 0 ? sum.x + sum.y : sum.x;
}

/* One output straight from its plane of the input, whose values are first multiplied by `scale`. */
static inline real scaled_sum(ResizeGeometry g, Tables t, global const IN *plane, int y, uint element, real scale) {
    global const IN *taps = plane + tap_offset(g, t.first_column, element);
    global const real *across = t.column_weights + element / (uint)g.inner * WEIGHTS(g.column_taps);
    REAL(2) total = NO_TAPS;
    for (int j = 0; j < (int)g.row_taps; j++) {
        real down = t.row_weights[y * WEIGHTS(g.row_taps) + j];
        if (down != 0) {
            global const IN *row = taps + t.row_offsets[t.first_row[y] + j];
            REAL(2) sum = NO_TAPS;
            for (int k = 0; k < (int)g.column_taps; k++) {
                if (across[k] != 0) {
                    sum = add_compensated(sum, across[k] * (LOAD(IN, row + k * g.in_column) * scale));
                }
            }
            total = add_compensated(total, down * compensated_total(sum));
        }
    }
    return compensated_total(total);
}

/* Returns a sum of inputs that were scaled down by `headroom`, at its true size. */
static inline real scaled_up(real sum, long headroom) {
    real up = (real)((ulong)1 << min(headroom, 62L));
    /* A result that passes the largest number by no more than the weights' rounding is that number. */
    real top = REAL_MAX / up;
    bool grazes = fabs(sum) > top && fabs(sum) - top <= 4 * up * (top - nextafter(top, (real)0));
    return grazes ? copysign((real)REAL_MAX, sum) : sum * up;
}

/* Returns `plain` if it is finite, and otherwise the same output from a sum that cannot overflow on the way. */
static inline real in_range(real plain, ResizeGeometry g, Tables t, global const IN *plane, int y, uint element) {
    if (BLEND || FINITE || isfinite(plain)) {
        return plain;
    }
    return scaled_up(scaled_sum(g, t, plane, y, element, 1 / (real)((ulong)1 << min(g.headroom, 62L))), g.headroom);
}
