/* A work-item walks down a band of output rows, over a strip of blocks of 8 elements. It sums across each input row
 * once, into a ring of cached rows, and sums down from the ring with whole vectors.
 *
 * Strips run fastest, then bands, then planes. */

#include "lib/bypass.cl"
#include "resize/blocks.cl"

typedef struct {
    long strips, bands, band_rows, strip_blocks;
    long uncached; /* whether to store past the caches */
} Strips;

#define CACHED(p) UNALIGNED(local, PACK, p)

static inline void sum_across(ResizeGeometry g, Blocks b, long blocks, global const IN *row, local real *sums) {
    for (long block = 0; block < blocks; block++) {
        CACHED(sums + 8 * block) = sum_block(g, b, block, row);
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

static inline real sum_down(ResizeGeometry g, Ring ring, int first, global const real *weights, long at) {
    real sum = NO_TAPS;
    for (int j = 0; j < WEIGHTS(g.row_taps); j++) {
        sum = ADD_TAP(real, sum, weights[j], cached(ring, first + j)[at]);
    }
    return sum;
}

#define RUN 4 /* the blocks that share the work of finding a tap's row and weight */

/* Writes 8 or more neighbours, the last vector overlapping. Returns whether they need no second look. */
static inline bool write_dense(ResizeGeometry g, Ring ring, int first, global const real *weights, long count,
                               bool uncached, global OUT *to) {
    if (BLEND && weights[0] != 0 && weights[1] != 0) {
        local const real *upper = cached(ring, first);
        local const real *lower = cached(ring, first + 1);
        PACK above = weights[0];
        PACK below = weights[1];
        bool bypasses = uncached && can_bypass(to);
        for (long next = 0; next < count; next += 8) {
            long at = min(next, count - 8);
            PACK sum = fma(below, CACHED(lower + at), above * CACHED(upper + at));
            if (bypasses) {
                write_past_cache(sum, to + at);
            } else {
                STORE_PACK(OUT, sum, to + at);
            }
        }
        return true;
    }
    PACK zeros = 0; /* or NaN, once a sum is not finite */
    for (long next = 0; next < count; next += 8 * RUN) {
        long at[RUN];
        PACK sum[RUN];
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
                    sum[i] = fma((PACK)weights[j], CACHED(row + at[i]), sum[i]);
                }
            }
        }
#pragma unroll
        for (int i = 0; i < RUN; i++) {
            zeros += sum[i] - sum[i];
            STORE_PACK(OUT, sum[i], to + at[i]);
        }
    }
    return BLEND || all(zeros == 0);
}

/* `cached_rows` is a power of two, no less than the taps of a row. `dense` says that output rows are. */
KERNEL resize_cpu(RESIZE_PARAMETERS, Strips tiling, int cached_rows, int dense, global const int *restrict windows,
                  global const int8 *restrict lanes, global const PACK *restrict block_weights, local real *cache) {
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
        global OUT *row = out + y * g.out_row;
        if (dense && count >= 8 && write_dense(g, ring, first, weights, count, tiling.uncached, row + left)) {
            continue;
        }
        for (long at = 0; at < count; at++) {
            real value = in_range(sum_down(g, ring, first, weights, at), g, TABLES, in, y, left + at);
            STORE(OUT, value, row + (dense ? left + at : element_offset(g, left + at)));
        }
    }
    if (tiling.uncached) {
        END_BYPASS();
    }
}
