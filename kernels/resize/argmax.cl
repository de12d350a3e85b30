/* The class of each pixel of a resize, whose sums are those of the other kernels, bit for bit, and are never stored.
 *
 * A run is up to RUN output rows that read the same input rows. A work-item takes a strip of one run: one column on a
 * GPU, and BLOCKS blocks of 8 on a CPU. For each class it sums across once for the whole run, then down for each row,
 * and keeps each pixel's largest value. Strips run fastest, then runs, then pictures.
 *
 * A GPU compares and selects at half its speed. So it notes only which batch of CLASSES had the largest value, and
 * looks into that batch at the end.
 *
 * With a `threshold` that is not NaN, the result is instead whether the largest value is above it. */

#include "resize/blocks.cl"

#define ROW_TAPS (BLEND ? 2 : 4)

#if COOPERATIVE
#define Columns real
#define LANES 1
#define BLOCKS 1
#define CLASSES (BLEND ? 4 : 1)
#define ALL(condition) (condition)
#define AS_STORED(value) WIDEN(IN, NARROW(IN, (PACK)(value))).s0
#define BLOCK_PARAMETERS
/* Rows past a run's end repeat its last, so that every row stays in registers. */
#define EACH_ROW(i) _Pragma("unroll") for (int i = 0; i < RUN; i++)
#else
#define Columns PACK
#define LANES 8
#define BLOCKS 8
#define RUN 16
#define CLASSES 1
#define ALL(condition) all(condition)
#define AS_STORED(value) WIDEN(IN, NARROW(IN, value))
#define BLOCK_PARAMETERS                                                                                               \
    , global const int *restrict windows, global const int8 *restrict lanes, global const PACK *restrict block_weights
#define EACH_ROW(i) for (int i = 0; i < run.rows; i++)
#endif
#define EACH_TAP(j) _Pragma("unroll") for (int j = 0; j < ROW_TAPS; j++)
#define EACH_CLASS(c) _Pragma("unroll") for (int c = 0; c < CLASSES; c++)

typedef struct {
    int left, top, rows;
    global const IN *picture;
    long offsets[ROW_TAPS]; /* of its input rows; on a GPU, of the column's first taps */
#if COOPERATIVE
    real blend[2];
#else
    Blocks blocks;
#endif
} Run;

/* Without `care`, a zero weight beside a value that is not finite may give NaN, but no load waits for a test. */
INLINE Columns sum_across(ResizeGeometry g, Tables t, const Run *run, int block, global const IN *tap, bool care) {
#if COOPERATIVE
    real sum = NO_TAPS;
    for (int k = 0; k < WEIGHTS(g.column_taps); k++, tap += TAP_STEP(g.column_taps, g.in_column)) {
        real weight = BLEND ? run->blend[k] : t.column_weights[run->left * (int)g.column_taps + k];
        real value = LOAD(IN, tap);
        sum = care ? ADD_TAP(real, sum, weight, value) : fma(weight, value, sum);
    }
    return sum;
#else
    return sum_block(g, run->blocks, run->left / LANES + block, tap);
#endif
}

/* A row of one class, where a value may be huge or not finite. */
INLINE Columns careful_sum(ResizeGeometry g, Tables t, const Run *run, int block, int row, const real *weights,
                           int number) {
    global const IN *plane = run->picture + number * g.in_channel;
    Columns sum = NO_TAPS;
    EACH_TAP(j) {
        Columns across = sum_across(g, t, run, block, plane + run->offsets[j], true);
        sum = ADD_TAP(Columns, sum, weights[j], across);
    }
    for (int lane = 0; !BLEND && lane < LANES; lane++) {
        int x = min(run->left + block * LANES + lane, (int)g.elements - 1);
        LANE(sum, lane) = in_range(LANE(sum, lane), g, t, plane, run->top + min(row, run->rows - 1), x);
    }
    return AS_STORED(sum);
}

/* The same where all is finite, so that a zero weight can change only the sign of a zero. */
INLINE Columns plain_sum(const Columns *across, const real *weights) {
    Columns sum = weights[0] * across[0];
#pragma unroll
    for (int j = 1; j < ROW_TAPS; j++) {
        sum = fma((Columns)weights[j], across[j], sum);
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

KERNEL resize_argmax(RESIZE_PARAMETERS, int strips, int runs, global const int *restrict run_starts, int out_bytes,
                     real threshold BLOCK_PARAMETERS) {
    long run_number = get_global_id(0) / strips;
    long picture = run_number / runs;
    int classes = g.planes_per_picture;
    if (picture * classes >= g.planes) {
        return;
    }
    run_starts += run_number - picture * runs;
    Run run = {(get_global_id(0) - run_number * strips) * BLOCKS * LANES, run_starts[0], run_starts[1] - run_starts[0],
               in + in_offset + picture * g.in_picture};
#if COOPERATIVE
    for (int k = 0; BLEND && k < 2; k++) {
        run.blend[k] = column_weights[2 * run.left + k];
    }
#else
    run.blocks = (Blocks){windows, lanes, block_weights};
#endif
    int width = COOPERATIVE ? 1 : min((int)g.elements - run.left, BLOCKS * LANES);
    real weights[RUN][ROW_TAPS];
    EACH_TAP(j) {
        int taps = WEIGHTS(g.row_taps);
        run.offsets[j] = row_offsets[first_row[run.top] + min(j, (int)g.row_taps - 1)] +
                         (COOPERATIVE ? first_column[run.left] * g.in_column : 0);
        EACH_ROW(i) {
            weights[i][j] = j < taps ? row_weights[(run.top + min(i, run.rows - 1)) * taps + j] : 0;
        }
    }
    Columns largest[BLOCKS][RUN];
    Columns winner[BLOCKS][RUN];
    Columns least[BLOCKS]; /* no more than any row's largest */
    for (int block = 0; block < BLOCKS; block++) {
        least[block] = -INFINITY;
        EACH_ROW(i) {
            largest[block][i] = -INFINITY;
            winner[block][i] = 0;
        }
    }

    real safe = BLEND ? REAL_MAX : REAL_MAX / (real)((ulong)1 << min(g.headroom, 62L));
    global const IN *rows[ROW_TAPS];
    EACH_TAP(j) {
        rows[j] = run.picture + run.offsets[j];
    }
    for (int first = 0; first < classes; first += CLASSES) {
        for (int block = 0; block * LANES < width; block++) {
            Columns *most = largest[block];
            Columns *best = winner[block];
            Columns across[CLASSES][ROW_TAPS];
            Columns size = NAN; /* A last batch that is short goes the careful way. */
            if (first + CLASSES <= classes) {
                size = 0;
                EACH_CLASS(c) {
                    EACH_TAP(j) {
                        across[c][j] = sum_across(g, TABLES, &run, block, rows[j], false);
                        size += fabs(across[c][j]);
                        /* A GPU has one block, and a CPU one class. */
                        rows[j] += (block + 1) * LANES >= width ? g.in_channel : 0;
                    }
                }
            }
            /* Rounding lifts a blend at most one ulp over its larger input, so most classes plainly cannot win. That
             * seldom holds for all of a GPU's neighbouring work-items. */
            if (BLEND && !COOPERATIVE && ALL((across[0][0] < least[block]) & (across[0][1] < least[block]))) {
                continue;
            }
            if (ALL(size <= safe)) {
                least[block] = INFINITY;
                EACH_ROW(i) {
                    Columns sum = plain_sum(across[0], weights[i]);
#pragma unroll
                    for (int c = 1; c < CLASSES; c++) {
                        sum = fmax(sum, plain_sum(across[c], weights[i]));
                    }
                    sum = AS_STORED(sum);
                    best[i] = sum > most[i] ? (Columns)(real)first : best[i];
                    most[i] = sum > most[i] ? sum : most[i];
                    least[block] = most[i] < least[block] ? most[i] : least[block];
                }
                continue;
            }
#pragma unroll 1
            for (int number = first; number < min(first + CLASSES, classes); number++) {
                EACH_ROW(i) {
                    Columns sum = careful_sum(g, TABLES, &run, block, i, weights[i], number);
                    /* The first NaN wins, and nothing is larger than it. */
                    best[i] = ((most[i] == most[i]) & !(sum <= most[i])) ? (Columns)(real)number : best[i];
                    most[i] = ((most[i] == most[i]) & !(sum <= most[i])) ? sum : most[i];
                }
            }
        }
    }

    long at = out_offset + picture * g.out_picture + run.top * g.out_row + run.left * g.out_column;
    EACH_ROW(i) {
        for (int x = 0; x < width; x++) {
            int first = LANE(winner[x / LANES][i], x % LANES);
            int found = first + CLASSES - 1;
#pragma unroll
            for (int c = CLASSES - 2; c >= 0; c--) {
                Columns sum = careful_sum(g, TABLES, &run, 0, i, weights[i], min(first + c, classes - 1));
                found = ALL(sum < largest[0][i]) ? found : first + c;
            }
            if (threshold == threshold) {
                found = LANE(largest[x / LANES][i], x % LANES) > threshold;
            }
            if (i < run.rows) {
                store_class(out, at + i * g.out_row + x * g.out_column, out_bytes, found);
            }
        }
    }
}
