/* The class of each pixel of a resize, whose sums are those of cpu.cl and gpu.cl, bit for bit, and are never stored.
 *
 * A run is up to RUN output rows that read the same input rows. A work-item takes a strip of one run: one column on a
 * GPU, and BLOCKS blocks of 8 on a CPU. For each class it sums across once for the whole run, then down for each row,
 * and keeps each pixel's largest value and its class. Strips run fastest, then runs, then pictures. */

#include "resize/blocks.cl"

#define ROW_TAPS (BLEND ? 2 : 4)

#if COOPERATIVE
#define Columns real
#define LANES 1
#define BLOCKS 1
#define ALL(condition) (condition)
#define AS_STORED(value) WIDEN(IN, NARROW(IN, (PACK)(value))).s0
#define BLOCK_PARAMETERS
/* Rows past a run's end repeat its last, so that every row stays in registers. */
#define EACH_ROW(i, count) _Pragma("unroll") for (int i = 0; i < RUN; i++)
#else
#define Columns PACK
#define LANES 8
#define BLOCKS 16
#define RUN 16
#define ALL(condition) all(condition)
#define AS_STORED(value) WIDEN(IN, NARROW(IN, value))
#define BLOCK_PARAMETERS                                                                                               \
    , global const int *restrict windows, global const int8 *restrict lanes, global const PACK *restrict block_weights
#define EACH_ROW(i, count) for (int i = 0; i < (count); i++)
#endif

#define LANE(columns, lane) (((private real *)&(columns))[lane])

INLINE real sum_column(ResizeGeometry g, Tables t, int x, global const IN *row) {
    global const IN *tap = row + t.first_column[x] * g.in_column;
    real sum = NO_TAPS;
    for (int k = 0; k < WEIGHTS(g.column_taps); k++, tap += TAP_STEP(g.column_taps, g.in_column)) {
        real weight = t.column_weights[x * WEIGHTS(g.column_taps) + k];
        real value = LOAD(IN, tap);
        sum = ADD_TAP(real, sum, weight, value);
    }
    return sum;
}

/* The sum down where a value may be huge or not finite. */
static inline Columns careful_sum(ResizeGeometry g, Tables t, global const IN *plane, int y, int x,
                                  const Columns *across, const real *weights) {
    Columns sum = NO_TAPS;
#pragma unroll
    for (int j = 0; j < ROW_TAPS; j++) {
        sum = ADD_TAP(Columns, sum, weights[j], across[j]);
    }
    for (int lane = 0; !BLEND && lane < LANES; lane++) {
        LANE(sum, lane) = in_range(LANE(sum, lane), g, t, plane, y, min(x + lane, (int)g.elements - 1));
    }
    return sum;
}

INLINE void store_class(global uchar *out, long at, int bytes, int value) {
    if (bytes == 8) {
        ((global long *)out)[at] = value;
    } else if (bytes == 4) {
        ((global int *)out)[at] = value;
    } else {
        out[at] = value;
    }
}

KERNEL resize_argmax(RESIZE_PARAMETERS, int strips, int runs, global const int *restrict run_starts,
                     int out_bytes BLOCK_PARAMETERS) {
    long run = get_global_id(0) / strips;
    long picture = run / runs;
    if (picture * g.planes_per_picture >= g.planes) {
        return;
    }
    int left = (get_global_id(0) - run * strips) * BLOCKS * LANES;
    int width = COOPERATIVE ? 1 : min((int)g.elements - left, BLOCKS * LANES);
    int top = run_starts[run - picture * runs];
    int count = run_starts[run - picture * runs + 1] - top;

    long offsets[ROW_TAPS];
    real weights[RUN][ROW_TAPS];
#pragma unroll
    for (int j = 0; j < ROW_TAPS; j++) {
        int taps = WEIGHTS(g.row_taps);
        offsets[j] = row_offsets[first_row[top] + min(j, (int)g.row_taps - 1)];
        EACH_ROW(i, count) {
            weights[i][j] = j < taps ? row_weights[(top + min(i, count - 1)) * taps + j] : 0;
        }
    }
    Columns largest[BLOCKS][RUN];
    Columns winner[BLOCKS][RUN];
    for (int block = 0; block < BLOCKS; block++) {
        EACH_ROW(i, count) {
            largest[block][i] = -INFINITY;
            winner[block][i] = 0;
        }
    }

    real safe = BLEND ? REAL_MAX : REAL_MAX / (real)((ulong)1 << min(g.headroom, 62L));
    global const IN *plane = in + in_offset + picture * g.in_picture;
    for (int number = 0; number < (int)g.planes_per_picture; number++, plane += g.in_channel) {
        for (int block = 0; block * LANES < width; block++) {
            Columns across[ROW_TAPS];
            Columns size = NO_TAPS;
#pragma unroll
            for (int j = 0; j < ROW_TAPS; j++) {
#if COOPERATIVE
                across[j] = sum_column(g, TABLES, left, plane + offsets[j]);
#else
                across[j] = sum_block(g, (Blocks){windows, lanes, block_weights}, left / 8 + block, plane + offsets[j]);
#endif
                size += fabs(across[j]);
            }
            Columns *most = largest[block];
            Columns *best = winner[block];
            if (ALL(size <= safe)) {
                /* A zero weight can now change only the sign of a zero. */
                EACH_ROW(i, count) {
                    Columns sum = weights[i][0] * across[0];
#pragma unroll
                    for (int j = 1; j < ROW_TAPS; j++) {
                        sum = fma((Columns)weights[i][j], across[j], sum);
                    }
                    sum = AS_STORED(sum);
                    best[i] = sum > most[i] ? (Columns)(real)number : best[i];
                    most[i] = sum > most[i] ? sum : most[i];
                }
                continue;
            }
            EACH_ROW(i, count) {
                int y = top + min(i, count - 1);
                Columns sum = AS_STORED(careful_sum(g, TABLES, plane, y, left + block * LANES, across, weights[i]));
                /* The first NaN wins, and nothing is larger than it. */
                best[i] = (most[i] == most[i]) & !(sum <= most[i]) ? (Columns)(real)number : best[i];
                most[i] = (most[i] == most[i]) & !(sum <= most[i]) ? sum : most[i];
            }
        }
    }

    long at = out_offset + picture * g.out_picture + top * g.out_row + left * g.out_column;
    EACH_ROW(i, count) {
        for (int x = 0; i < count && x < width; x++) {
            int value = LANE(winner[x / LANES][i], x % LANES);
            store_class(out, at + i * g.out_row + x * g.out_column, out_bytes, value);
        }
    }
}
