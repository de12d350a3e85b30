/* Pillow's two passes of job.cl for CPUs. Both take the same sums, of vectors that each hold a pair of neighbouring
 * inputs of one channel for 8 parallel lines: `fixed_across` turns 8 lines of the picture into that form, and
 * leaves its results in `rows` in that form for 8 columns.
 *
 * A table has for each output its first pair of inputs, and then its pairs of weights. A weight is a short shifted left
 * by `shift`; with 2 `digits`, a second short adds its low bits. */

#include "lib/pairs.cl"
#include "resize/fixed/cpu_read.cl"
#include "resize/fixed/cpu_write.cl"

/* The pairs of inputs that are held at a time, which is 12 KB, and the most of them that one sum takes at once. */
#define STAGED 96
#define AT_ONCE (STAGED / 2)

/* The channels that are summed, and that `rows` has. */
#define DEPTH(job) ((job)->channels == 2 ? 3 : (int)(job)->channels)

/* Runs DO with a job's depth and a pass's digits as constants. */
#define WITH_DIGITS(pass, depth, DO) ((pass).digits == 1 ? DO(depth, 1) : DO(depth, 2))
#define WITH_CONSTANTS(job, pass, DO)                                                                                  \
    (DEPTH(job) == 3 ? WITH_DIGITS(pass, 3, DO) : DEPTH(job) == 1 ? WITH_DIGITS(pass, 1, DO) : WITH_DIGITS(pass, 4, DO))

/* From four neighbours in each of 8 lines, where fours[i] has lines i and i + 4, makes 4 channels of two pairs. */
INLINE void to_pairs(const int8 *fours, int8 *pairs) {
    int8 a[4];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        a[i] = as_int8(as_ushort16(fours[i]).s021346578a9bcedf);
    }
    int8 low[2] = {((int16)(a[0], a[1])).s08194c5d, ((int16)(a[2], a[3])).s08194c5d};
    int8 high[2] = {((int16)(a[0], a[1])).s2a3b6e7f, ((int16)(a[2], a[3])).s2a3b6e7f};
    int8 words[4] = {((int16)(low[0], low[1])).s018945cd, ((int16)(low[0], low[1])).s23ab67ef,
                     ((int16)(high[0], high[1])).s018945cd, ((int16)(high[0], high[1])).s23ab67ef};
#pragma unroll
    for (int i = 0; i < 4; i++) {
        pairs[2 * i] = words[i] & 0x00ff00ff;
        pairs[2 * i + 1] = as_int8(as_ushort16(words[i]) >> (ushort)8);
    }
}

/* Reads pairs `from` up to `to` of LINES lines, each as 4 channels. Lines and columns past the end repeat the last. */
static __attribute__((noinline)) void read_pairs(const Reader *shared, int line, int from, int to, int8 *staged) {
    Reader reader = *shared;
    int last_line = reader.job->passes[PASS_DOWN].inputs - 1;
    int last_column = reader.job->passes[PASS_ACROSS].inputs - 1;
    int lines[LINES];
#pragma unroll
    for (int i = 0; i < LINES; i++) {
        lines[i] = line + min(i, last_line - line);
    }
    long x = 2L * from;
    long end = min(2L * to, end_of_fours(&reader, lines[LINES - 1]));
    int8 fours[4];
#define STAGE_FOURS(packing)                                                                                           \
    for (; x < end; x += 4, staged += 8) {                                                                             \
        _Pragma("unroll") for (int i = 0; i < 4; i++) {                                                                \
            fours[i] = read_fours(&reader, packing, (int2)(lines[i], lines[i + 4]), (long2)x);                         \
        }                                                                                                              \
        to_pairs(fours, staged);                                                                                       \
    }
    int layout = packing_of(reader.job);
    WITH_PACKING(layout, STAGE_FOURS)

    while (x < 2L * to) {
        int columns[32];
        int8 pixels[LINES][4];
        int count = min(32L, 2L * to - x);
        for (int i = 0; i < count; i++) {
            columns[i] = min(x + i, (long)last_column);
        }
#pragma nounroll
        for (int i = 0; i < LINES; i++) {
            read_columns(shared, lines[i], columns, count, pixels[i]);
        }
#pragma nounroll
        for (int four = 0; 4 * four < count; four++, x += 4, staged += 8) {
#pragma unroll
            for (int i = 0; i < 4; i++) {
                fours[i] = (int8)(((int4 *)pixels[i])[four], ((int4 *)pixels[i + 4])[four]);
            }
            to_pairs(fours, staged);
        }
    }
}

/* The sums of each channel with the weights' high digits, and with their low ones. */
typedef struct {
    int8 high[4], low[4];
} Digits;

#define NO_SUMS                                                                                                        \
    {                                                                                                                  \
        {0}, {                                                                                                         \
            (int8) ONE_HALF, (int8)ONE_HALF, (int8)ONE_HALF, (int8)ONE_HALF                                            \
        }                                                                                                              \
    }

/* Adds `count` pairs of inputs, at least one, which are `stride` apart behind a `pointer` of either address space. */
#define ADD_PAIRS(sums, pointer, inputs, stride, weights, count)                                                       \
    {                                                                                                                  \
        pointer input = (inputs);                                                                                      \
        global const int *weight = (weights);                                                                          \
        global const int *end = weight + (count)*digits;                                                               \
        _Pragma("nounroll") do {                                                                                       \
            _Pragma("unroll") for (int c = 0; c < 4; c++) {                                                            \
                if (c < depth) {                                                                                       \
                    sums.high[c] += multiply_pairs(input[c], (int8)weight[0]);                                         \
                    sums.low[c] += digits == 2 ? multiply_pairs(input[c], (int8)weight[1]) : (int8)0;                  \
                }                                                                                                      \
            }                                                                                                          \
            input += (stride);                                                                                         \
            weight += digits;                                                                                          \
        }                                                                                                              \
        while (weight != end)                                                                                          \
            ;                                                                                                          \
    }

INLINE int8 to_pixels(const Digits *sums, int depth, int shift) {
    int8 levels[4];
#pragma unroll
    for (int c = 0; c < 4; c++) {
        levels[c] = c < depth ? ((sums->high[c] << shift) + sums->low[c]) >> WEIGHT_BITS : (int8)0;
    }
    return clamp_to_bytes(levels);
}

/* The pairs `from` up to `to` of LINES lines. */
typedef struct {
    int8 pairs[4 * STAGED];
    const Reader *reader;
    int line, from, to;
} Stage;

/* Returns `count` pairs from `first` on, which are read with those that follow unless they are held. */
INLINE const int8 *held_pairs(Stage *stage, int first, int count) {
    if (first < stage->from || first + count > stage->to) {
        stage->from = first;
        stage->to = min(first + (long)STAGED, (stage->reader->job->passes[PASS_ACROSS].inputs + 1) / 2);
        read_pairs(stage->reader, stage->line, first, stage->to, stage->pairs);
    }
    return stage->pairs + 4 * (first - stage->from);
}

/* Sums `count` outputs of the stage's lines, each into one vector. */
INLINE void sum_across(int depth, int digits, Stage *stage, Pass pass, global const int *entry, int count,
                       int8 *columns) {
    long in_line = stage->reader->line[0];
    long pair_bytes = 2 * stage->reader->pixel[0];
    global const uchar *next_lines = line_of(stage->reader, 0, (long)stage->line + LINES);
    for (int i = 0; i < count; i++, entry += 1 + pass.steps * digits) {
        /* Reading does little but wait for memory, so the next lines are asked for among the sums. */
        global const uchar *ahead = next_lines + (i & (LINES - 1)) * in_line + entry[0] * pair_bytes;
        PREFETCH(ahead);
        PREFETCH(ahead + 64);
        Digits sums = NO_SUMS;
        if (pass.steps <= AT_ONCE) {
            ADD_PAIRS(sums, const int8 *, held_pairs(stage, entry[0], pass.steps), 4, entry + 1, pass.steps)
        } else {
            for (long done = 0; done < pass.steps; done += AT_ONCE) {
                long some = min(pass.steps - done, (long)AT_ONCE);
                ADD_PAIRS(sums, const int8 *, held_pairs(stage, entry[0] + done, some), 4, entry + 1 + done * digits,
                          some)
            }
        }
        columns[i] = to_pixels(&sums, depth, pass.shift);
    }
}

/* `rows` has, for each pair of lines, the channels of each 8 columns. */
KERNEL fixed_across(SOURCES JOBS, global int8 *restrict rows) {
    Assignment mine = find_job(jobs + first_job, job_count, PASS_ACROSS);
    global const Job *job = mine.job;
    Pass pass = job->passes[PASS_ACROSS];
    Band band = band_of(mine, job->passes[PASS_DOWN].inputs);
    OPEN_READER(mine, is_video(job) ? 3 : 1)
    int depth = DEPTH(job);
    long stride = job->rows_stride;
    global const int *entries = tables + pass.table + band.left * (1 + pass.steps * pass.digits);
    rows += job->rows_offset + mine.picture * job->rows_picture + band.left / 8 * depth;
    Stage stage;
    stage.reader = &reader;
    int8 columns[STRIP];
    for (int i = band.width; i % 8 != 0; i++) {
        columns[i] = 0;
    }

    for (long line = band.top; line < band.bottom; line += LINES) {
        stage.line = line;
        stage.from = stage.to = 0;
#define SUM_ACROSS(depth, digits) sum_across(depth, digits, &stage, pass, entries, band.width, columns)
        WITH_CONSTANTS(job, pass, SUM_ACROSS);
        for (int half_block = 0; half_block < 2 * ((band.width + 7) / 8); half_block++) {
            const int4 *halves = (const int4 *)(columns + half_block / 2 * 8) + half_block % 2;
            global int8 *to = rows + (line / 2 + half_block % 2 * 2) * stride + half_block / 2 * depth;
            int8 fours[4];
            int8 pairs[8];
#pragma unroll
            for (int i = 0; i < 4; i++) {
                fours[i] = (int8)(halves[2 * i], halves[2 * i + 8]);
            }
            to_pairs(fours, pairs);
#pragma unroll
            for (int c = 0; c < 4; c++) {
                if (c < depth) {
                    to[c] = pairs[c];
                    to[stride + c] = pairs[4 + c];
                }
            }
        }
    }
}

INLINE void sum_down(int depth, int digits, Pass pass, global const int *weights, global const int8 *rows, long stride,
                     int count, int8 *pixels) {
    for (int i = 0; 8 * i < count; i++, rows += depth) {
        Digits sums = NO_SUMS;
        ADD_PAIRS(sums, global const int8 *, rows, stride, weights, pass.steps)
        pixels[i] = to_pixels(&sums, depth, pass.shift);
    }
}

KERNEL fixed_down(global const int8 *restrict rows, JOBS, OUTPUT) {
    Assignment mine = find_job(jobs + first_job, job_count, PASS_DOWN);
    global const Job *job = mine.job;
    Pass pass = job->passes[PASS_DOWN];
    Band band = band_of(mine, pass.frame);
    OPEN_WRITER(mine)
    long stride = job->rows_stride;
    rows += job->rows_offset + mine.picture * job->rows_picture + band.left / 8 * DEPTH(job);
    int8 pixels[STRIP / 8];

    for (int row = band.top; row < band.bottom; row++) {
        long y = row - pass.margin;
        bool shown = y >= 0 && y < pass.outputs;
        if (shown) {
            global const int *entry = tables + pass.table + y * (1 + pass.steps * pass.digits);
#define SUM_DOWN(depth, digits)                                                                                        \
    sum_down(depth, digits, pass, entry + 1, rows + entry[0] * stride, stride, band.width, pixels)
            WITH_CONSTANTS(job, pass, SUM_DOWN);
        }
        write_row(&writer, band, row, shown ? pixels : 0);
    }
}
