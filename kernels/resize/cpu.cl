/* resize_cpu: a work-item walks down a band of output rows, over a strip of blocks of 8 elements. It sums across each
 * input row once, into a ring of cached rows, and sums down from the ring with whole vectors.
 *
 * Launch groups of one, with strips running fastest, then bands, then planes. */

#include "resize/taps.cl"

typedef struct {
    long strips, bands, band_rows, strip_blocks;
} Tiling;

/* PoCL splits vload8 and vstore8 into halves, but moves a packed struct whole. */
typedef struct __attribute__((packed)) {
    REAL(8) lanes;
} Unaligned;

typedef struct __attribute__((packed)) {
    ulong lanes;
} UnalignedBytes;

static inline REAL(8) load_cached(local const real *p) {
    return ((local const Unaligned *)p)->lanes;
}

#define load_block(p) GLUE(load_block_, T)(p)
#define load_block_f16(p) LOAD_N(f16, 8, p)
#define load_block_f32(p) (((global const Unaligned *)(p))->lanes)
#define load_block_f64(p) load_block_f32(p)
#define load_block_u8(p) convert_float8(as_uchar8(((global const UnalignedBytes *)(p))->lanes))

#define store_block(value, p) GLUE(store_block_, T)(value, p)
#define store_block_f16(value, p) STORE_N(f16, 8, value, p)
#define store_block_f32(value, p) (((global Unaligned *)(p))->lanes = (value))
#define store_block_f64(value, p) store_block_f32(value, p)

/* Adding 2^23 leaves the nearest even integer in the low bits, far sooner than PoCL's rounding conversion does. */
static inline void store_block_u8(float8 value, global uchar *p) {
    value = value > 0 ? value : 0;
    value = value < 255 ? value : 255;
    uint8 bytes = as_uint8(value + 0x1p23f);
    ((global UnalignedBytes *)p)->lanes = as_ulong((uchar8)(as_uchar16(bytes.lo).s048c, as_uchar16(bytes.hi).s048c));
}

/* The horizontal table. A block has two windows of 8 inputs, one for each half, and `lanes` picks each element's first
 * tap from its window; later taps move the windows along. Negative windows mean that lanes count from the row's start.
 */
typedef struct {
    global const int *windows;
    global const int8 *lanes;
    global const REAL(8) * weights;
} Blocks;

static inline REAL(8) permute(REAL(8) window, int8 lanes) {
#if defined(DOUBLE)
    return shuffle(window, convert_ulong8(lanes));
#elif defined(__AVX2__)
    /* PoCL's shuffle goes through memory lane by lane. */
    return __builtin_ia32_permvarsf256(window, lanes);
#else
    return shuffle(window, as_uint8(lanes));
#endif
}

static inline REAL(8) gather(global const T *p, int8 at) {
    return (REAL(8))(LOAD(T, p + at.s0), LOAD(T, p + at.s1), LOAD(T, p + at.s2), LOAD(T, p + at.s3), LOAD(T, p + at.s4),
                     LOAD(T, p + at.s5), LOAD(T, p + at.s6), LOAD(T, p + at.s7));
}

static inline REAL(8) two_windows(global const T *low, global const T *high, int8 lanes) {
    return (REAL(8))(permute(load_block(low), lanes).lo, permute(load_block(high), lanes).hi);
}

#define SUM_BLOCK(values)                                                                                              \
    _Pragma("unroll 2") for (long k = 0; k < taps; k++, tap += step) {                                                 \
        REAL(8) weight = b.weights[block * taps + k];                                                                  \
        sum = ADD_TAP(REAL(8), sum, weight, values);                                                                   \
    }

static inline void sum_across(Geometry g, Blocks b, long blocks, global const T *row, local real *sums) {
    long taps = WEIGHTS(g.column_taps);
    long step = TAP_STEP(g.column_taps, g.in_column);
    for (long block = 0; block < blocks; block++) {
        long low = b.windows[2 * block];
        long high = b.windows[2 * block + 1];
        int8 lanes = b.lanes[block];
        global const T *tap = row;
        REAL(8) sum = NO_TAPS;
        if (low != high) {
            SUM_BLOCK(two_windows(tap + low, tap + high, lanes))
        } else if (low >= 0) {
            SUM_BLOCK(permute(load_block(tap + low), lanes))
        } else {
            SUM_BLOCK(gather(tap, lanes))
        }
        ((local Unaligned *)sums)[block].lanes = sum;
    }
}

/* The cached rows: the input row numbered n is in slot n & mask. */
typedef struct {
    local real *slots;
    int mask, pitch;
} Ring;

static inline local real *cached(Ring ring, int number) {
    return ring.slots + (number & ring.mask) * ring.pitch;
}

static inline real sum_down(Geometry g, Ring ring, int first, global const real *weights, long at) {
    real sum = NO_TAPS;
    for (int j = 0; j < WEIGHTS(g.row_taps); j++) {
        sum = ADD_TAP(real, sum, weights[j], cached(ring, first + j)[at]);
    }
    return sum;
}

#define RUN 4 /* the blocks that share the work of finding a tap's row and weight */

/* Writes 8 or more neighbours, the last vector overlapping. Returns whether they need no second look. */
static inline bool write_dense(Geometry g, Ring ring, int first, global const real *weights, long count, global T *to) {
    if (BLEND && weights[0] != 0 && weights[1] != 0) {
        local const real *upper = cached(ring, first);
        local const real *lower = cached(ring, first + 1);
        REAL(8) above = weights[0];
        REAL(8) below = weights[1];
        for (long next = 0; next < count; next += 8) {
            long at = min(next, count - 8);
            store_block(fma(below, load_cached(lower + at), above * load_cached(upper + at)), to + at);
        }
        return true;
    }
    REAL(8) zeros = 0; /* or NaN, once a sum is not finite */
    for (long next = 0; next < count; next += 8 * RUN) {
        long at[RUN];
        REAL(8) sum[RUN];
#pragma unroll
        for (int i = 0; i < RUN; i++) {
            at[i] = min(next + 8 * i, count - 8);
            sum[i] = NO_TAPS;
        }
        for (int j = 0; j < (int)g.row_taps; j++) {
            if (weights[j] != 0) {
                local const real *row = cached(ring, first + j);
#pragma unroll
                for (int i = 0; i < RUN; i++) {
                    sum[i] = fma((REAL(8))weights[j], load_cached(row + at[i]), sum[i]);
                }
            }
        }
#pragma unroll
        for (int i = 0; i < RUN; i++) {
            zeros += sum[i] - sum[i];
            store_block(sum[i], to + at[i]);
        }
    }
    return BLEND || all(zeros == 0);
}

/* `cached_rows` is a power of two, no less than the taps of a row. `dense` says that output rows are. */
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
resize_cpu(RESIZE_PARAMETERS, Tiling tiling, int cached_rows, int dense, global const int *restrict windows,
           global const int8 *restrict lanes, global const REAL(8) *restrict block_weights, local real *cache) {
    long group = get_group_id(0);
    long plane = group / tiling.strips / tiling.bands;
    long first_block = group % tiling.strips * tiling.strip_blocks;
    int top = group / tiling.strips % tiling.bands * tiling.band_rows;
    int bottom = min(top + tiling.band_rows, g.rows);
    long left = 8 * first_block;
    long count = min(8 * tiling.strip_blocks, g.elements - left);
    in += in_offset + plane_offset(g, plane, g.in_picture, g.in_channel);
    out += out_offset + plane_offset(g, plane, g.out_picture, g.out_channel);
    Blocks blocks = {windows + 2 * first_block, lanes + first_block,
                     block_weights + first_block * WEIGHTS(g.column_taps)};
    Ring ring = {cache, cached_rows - 1, 8 * tiling.strip_blocks};

    int held = -g.row_taps; /* the first of the rows in the ring */
    for (int y = top; y < bottom; y++) {
        int first = first_row[y];
        for (int number = first; number < first + g.row_taps; number++) {
            if (number < held || number >= held + g.row_taps) {
                sum_across(g, blocks, (count + 7) / 8, in + row_offsets[number], cached(ring, number));
            }
        }
        held = first;
        global const real *weights = row_weights + y * WEIGHTS(g.row_taps);
        global T *row = out + y * g.out_row;
        if (dense && count >= 8 && write_dense(g, ring, first, weights, count, row + left)) {
            continue;
        }
        for (long at = 0; at < count; at++) {
            real value = in_range(sum_down(g, ring, first, weights, at), g, TABLES, in, y, left + at);
            STORE(T, value, row + (dense ? left + at : element_offset(g, left + at)));
        }
    }
}
