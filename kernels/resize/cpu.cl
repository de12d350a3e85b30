/* A work-item walks down a band of output rows, over a strip of blocks of 8 elements. It sums across each input row
 * once, into a ring of cached rows, and sums down from the ring with whole vectors.
 *
 * Strips run fastest, then bands, then planes. */

#include "lib/bypass.cl"
#include "resize/blocks.cl"

typedef struct {
    long strips, bands, band_rows, strip_blocks;
    long used_rows, rows_ahead; /* the input rows that have numbers, and how far ahead they are prefetched */
    long uncached;              /* whether to store past the caches */
} Strips;

#define CACHED(p) UNALIGNED(local, PACK, p)

static inline void sum_across(ResizeGeometry g, Blocks b, long blocks, global const IN *row, global const IN *ahead,
                              local real *sums) {
    for (long block = 0; block < blocks; block++) {
        PREFETCH(ahead + b.windows[2 * block]);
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

/* Writes 8 or more neighbours from two rows, whose weights are not zero. */
INLINE void blend_down(local const real *upper, local const real *lower, PACK above, PACK below, long count,
                       bool uncached, global OUT *to) {
#define SUMS(row, at, n) ((n) == 1 ? (PACK)((row)[at]) : CACHED((row) + (at)))
#define BLENDED(at, n) fma(below, SUMS(lower, at, n), SUMS(upper, at, n) * above)
    if (uncached && run_can_bypass(to, count)) {
        WRITE_RUN_PAST_CACHE(to, count, BLENDED, (void))
        return;
    }
    for (long next = 0; next < count; next += 8) {
        long at = min(next, count - 8);
        STORE_PACK(OUT, BLENDED(at, V), to + at);
    }
}

#define RUN 4 /* the blocks that share the work of finding a tap's row and weight */

/* Writes 8 or more neighbours, the last vector overlapping. Returns whether they need no second look. */
static inline bool write_dense(ResizeGeometry g, Ring ring, int first, global const real *weights, long count,
                               bool uncached, global OUT *to) {
    if (BLEND && weights[0] != 0 && weights[1] != 0) {
        blend_down(cached(ring, first), cached(ring, first + 1), weights[0], weights[1], count, uncached, to);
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
    global const IN *next_plane = in + in_offset + plane_offset(g, plane + 1, g.in_picture, g.in_channel);
    in += in_offset + plane_offset(g, plane, g.in_picture, g.in_channel);
    out += out_offset + plane_offset(g, plane, g.out_picture, g.out_channel);
    Blocks blocks = {windows + 2 * first_block, lanes + first_block,
                     block_weights + first_block * WEIGHTS(g.column_taps)};
    Ring ring = {cache, cached_rows - 1, 8 * tiling.strip_blocks};

    int held = -g.row_taps; /* the first of the rows in the ring */
    for (int y = top; y < bottom; y++) {
        int first = first_row[y];
        /* Only the rows that the ring lacks are summed. */
        int end = first < held ? min(first + (int)g.row_taps, held) : first + g.row_taps;
        for (int number = first < held ? first : max(first, held + (int)g.row_taps); number < end; number++) {
            long later = number + tiling.rows_ahead;
            global const IN *ahead =
                later < tiling.used_rows ? in + row_offsets[later] : next_plane + row_offsets[later - tiling.used_rows];
            sum_across(g, blocks, (count + 7) / 8, in + row_offsets[number], ahead, cached(ring, number));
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
