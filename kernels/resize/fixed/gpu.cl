/* Pillow's two passes of job.cl for GPUs. Both take the same sums, of words that each hold four neighbouring inputs of
 * one channel. `rows` has such a word for each channel, for each column of four lines. DEPTH channels are summed.
 *
 * A table holds the weights in fours, every output's first four and then every output's next. The number of each
 * output's first four of inputs follows, and those numbers never fall. */

#include "resize/fixed/gpu_stage.cl"
#include "resize/fixed/gpu_write.cl"

static inline global const int *first_fours(global const Pass *pass, global const int *tables) {
    return tables + pass->table + 4 * pass->outputs * pass->steps;
}

/* The sums of four pixels that have the same weights. */
typedef struct {
    FourSum of[4][DEPTH];
} Sums;

#define EACH_SUM(i, c) EACH_OF_FOUR(i) EACH_CHANNEL(c)

/* Adds `count` staged fours to the totals of each channel's four lines. */
INLINE void sum_across(local const uint4 *staged, int count, global const uint4 *weights, int outputs,
                       int totals[4][DEPTH]) {
    Sums sums;
    EACH_SUM(i, c) {
        sums.of[i][c] = SUM_FROM(totals[i][c]);
    }
    /* Not a `do` loop: with an unroll hint on one, Mesa's compiler ends the process. */
#pragma unroll 1
    for (; count > 0; count--) {
        uint4 weight = *weights;
        EACH_CHANNEL(c) {
            uint4 lines = staged[c * STAGED * (STACK + 1)];
            EACH_OF_FOUR(i) {
                sums.of[i][c] = add_four(sums.of[i][c], WORD(lines, i), weight);
            }
        }
        staged += STACK + 1;
        weights += outputs;
    }
    EACH_SUM(i, c) {
        totals[i][c] = total_of(sums.of[i][c]);
    }
}

/* A group makes a tile of 4 * STACK lines. A work-item makes COLUMNS columns, ABREAST apart, of four of those lines. */
#define TILE_WIDTH (COLUMNS * ABREAST)
#define EACH_COLUMN(k) _Pragma("unroll") for (int k = 0; k < COLUMNS; k++)

KERNEL fixed_across(SOURCES JOBS, global uint4 *restrict rows) {
    local Stage stage;
    Assignment mine = find_job(jobs + first_job, job_count, PASS_ACROSS);
    global const Pass *pass = &mine.job->passes[PASS_ACROSS];
    OPEN_READER(mine, PLANES)
    int width = pass->outputs;
    int steps = pass->steps;
    uint tiles = (width - 1) / TILE_WIDTH + 1;
    uint top = mine.group / tiles * STACK;
    int left = mine.group % tiles * TILE_WIDTH;
    int last = min(left + TILE_WIDTH, width) - 1;
    int row = (uint)get_local_id(0) % STACK;
    int column = left + (uint)get_local_id(0) / STACK;
    global const int *first_of = first_fours(pass, tables);
    global const uint4 *weights = (global const uint4 *)(tables + pass->table);

    int totals[COLUMNS][4][DEPTH];
    int firsts[COLUMNS];
    EACH_COLUMN(k) {
        firsts[k] = first_of[min(column + k * ABREAST, last)];
        EACH_SUM(i, c) {
            totals[k][i][c] = ONE_HALF;
        }
    }
    int from = first_of[left];
    int end = first_of[last] + steps;
    do {
        int count = min(end - from, STAGED);
        stage_tile(&reader, 4 * top, from, count, &stage);
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH_COLUMN(k) {
            int first = firsts[k] - from;
            int start = max(first, 0);
            int stop = min(first + steps, count);
            if (start < stop) {
                int entry = (start - first) * width + min(column + k * ABREAST, last);
                sum_across(&stage[0][start][row], stop - start, weights + entry, width, totals[k]);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        from += STAGED;
    } while (from < end);

    rows += mine.job->rows_offset + mine.picture * mine.job->rows_picture + (long)(top + row) * width;
    EACH_COLUMN(k) {
        uint fours[4] = {0};
        EACH_SUM(i, c) {
            fours[c] |= (uint)LEVELS(int, totals[k][i][c]) << 8 * i;
        }
        if (column + k * ABREAST < width && 4 * (top + row) < (uint)mine.job->passes[PASS_DOWN].inputs) {
            rows[column + k * ABREAST] = (uint4)(fours[0], fours[1], fours[2], fours[3]);
        }
    }
}

KERNEL fixed_down(global const uint4 *restrict rows, JOBS, OUTPUT) {
    Assignment mine = find_job(jobs + first_job, job_count, PASS_DOWN);
    global const Job *job = mine.job;
    global const Pass *pass = &job->passes[PASS_DOWN];
    Share share = share_of(mine);
    uint pixels[4] = {0};
    if (share.row_shown) {
        long width = job->rows_stride;
        global const uint4 *weights = (global const uint4 *)(tables + pass->table) + share.y;
        rows += job->rows_offset + mine.picture * job->rows_picture + first_fours(pass, tables)[share.y] * width;
        Sums sums;
        EACH_SUM(i, c) {
            sums.of[i][c] = SUM_FROM(ONE_HALF);
        }
#pragma unroll 2
        for (int step = pass->steps; step > 0; step--, rows += width, weights += pass->outputs) {
            uint4 weight = *weights;
            EACH_OF_FOUR(i) {
                uint4 channels = rows[WORD(share.x, i)];
                EACH_CHANNEL(c) {
                    sums.of[i][c] = add_four(sums.of[i][c], WORD(channels, c), weight);
                }
            }
        }
        EACH_SUM(i, c) {
            pixels[i] |= (uint)LEVELS(int, total_of(sums.of[i][c])) << 8 * c;
        }
    }
    OPEN_WRITER(mine)
    write_share(&writer, &share, pixels);
}
