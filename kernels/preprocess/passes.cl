/* Pillow's resize of u8 pictures in fixed point, then framing and a look-up of each level. Pillow's presets of resize
 * use it too. gpu.cl and cpu.cl each add the inner loops of their shape.
 *
 * Two launches serve any number of pictures. `preprocess_across` resamples the lines that the frame needs into `rows`,
 * as 4 bytes a pixel. `preprocess_down` resamples those and writes the frame. A picture that Pillow shrinks in height
 * first is described as its transpose.
 *
 * Each launch divides a picture into units, and each work-item takes UNITS of them. */
#pragma once

#include "lib/types.cl"

/* A launch's groups for one job, and the table of the axis that it resamples. The table holds the weights in fours,
 * every output's first four and then every output's next, followed by each output's first input. */
typedef struct {
    long first_group, groups_per_picture;
    long outputs, fours, taps, table;
    long margin, frame; /* where the outputs start in the frame, and its length */
} Pass;

/* An axis of the output. If `patch_size` is not 0, its pixels are in patches, and those in blocks of `merge`. */
typedef struct {
    long stride, patch_size, patch_stride, merge, block_stride;
} Spacing;

static inline long spaced(Spacing axis, uint index) {
    if (axis.patch_size == 0) {
        return index * axis.stride;
    }
    uint patch = index / (uint)axis.patch_size;
    uint block = patch / (uint)axis.merge;
    return (index - patch * (uint)axis.patch_size) * axis.stride +
           (patch - block * (uint)axis.merge) * axis.patch_stride + block * axis.block_stride;
}

/* Up to 4 channels of one picture, or of evenly spaced pictures of one size. Distances are in elements. */
typedef struct {
    Pass passes[2];
    long source, offset, in_picture, in_line, in_pixel, in_channel, channels;
    long lines, span; /* what may be read, from `offset` on */
    long rows_offset;
    long out_offset, out_picture;
    Spacing out_rows, out_columns;
    long repeats, out_repeat, out_channel, out_channels;
    long picks; /* 8 bits for each output channel: the shift that brings its level down */
} Job;

#define PASS_ACROSS 0
#define PASS_DOWN 1
#define MARGIN_LEVEL 256

/* Weights have 22 fractional bits. */
#define LEVELS(sum) clamp(((sum) + (1 << 21)) >> 22, 0, 255)

static inline uint to_pixel(int4 sum) {
    int4 levels = LEVELS(sum) << (int4)(0, 8, 16, 24);
    return levels.x | levels.y | levels.z | levels.w;
}

/* How many bytes sum_packed may read before its first tap and after its last. */
#define UNDERREAD 3
#define OVERREAD 4

/* Sums one pixel of each of LINES lines, whose pixels are `bytes` apart: a constant 1, 3 or 4. Successive fours of
 * weights are `outputs` apart. */
INLINE void sum_packed(int bytes, global const uchar **tap, global const int4 *weights, int fours, long outputs,
                       int4 *sum);

/* Sums PIXELS neighbours down rows that are `width` apart. */
INLINE void sum_down(global const uchar4 *tap, long width, global const int4 *weights, int fours, long outputs,
                     uint *pixels);

static inline global const Job *find_job(global const Job *jobs, int count, int pass) {
    while (count > 1) {
        int half_count = count / 2;
        jobs += jobs[half_count].passes[pass].first_group <= (long)get_group_id(0) ? half_count : 0;
        count -= half_count;
    }
    return jobs;
}

/* A work-item's picture within its job, and its first unit's place in rows of `per_row` units. */
typedef struct {
    long picture;
    int row, column;
} Unit;

static inline Unit first_unit(global const Pass *pass, uint per_row) {
    uint group = get_group_id(0) - pass->first_group;
    uint picture = group / (uint)pass->groups_per_picture;
    ulong unit = (ulong)(group - picture * (uint)pass->groups_per_picture) * GROUP_SIZE * UNITS + get_local_id(0);
    uint row = unit / per_row;
    return (Unit){picture, row, (uint)unit - row * per_row};
}

static inline Unit next_unit(Unit unit, int per_row) {
    for (unit.column += GROUP_SIZE; unit.column >= per_row; unit.column -= per_row) {
        unit.row++;
    }
    return unit;
}

static inline global const int *first_inputs(global const Pass *pass, global const int4 *tables) {
    return (global const int *)(tables + pass->table + pass->outputs * pass->fours);
}

/* Sums one pixel a byte at a time: for any strides, and for where wide loads would leave the picture. */
static inline int4 sum_bytes(global const Job *job, global const uchar *tap, global const int4 *weights) {
    global const Pass *pass = &job->passes[PASS_ACROSS];
    long4 channel = min((long4)(0, 1, 2, 3), (long4)(job->channels - 1)) * job->in_channel;
    int4 sum = 0;
    for (int k = 0; k < (int)pass->taps; k++, tap += job->in_pixel) {
        int weight = ((global const int *)(weights + k / 4 * pass->outputs))[k % 4];
        sum += weight * (int4)(tap[channel.x], tap[channel.y], tap[channel.z], tap[channel.w]);
    }
    return sum;
}

#define EIGHT(each, n) each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
/* 32 pictures, numbered in octal. */
#define EACH_SOURCE(each) EIGHT(each, 00) EIGHT(each, 01) EIGHT(each, 02) EIGHT(each, 03)
#define SOURCE_PARAMETERS(n) global const uchar *restrict source##n, long offset##n,
#define SOURCE_CASE(n)                                                                                                 \
    case n:                                                                                                            \
        picture = source##n + offset##n;                                                                               \
        break;

/* A unit is one output column of LINES lines. Pictures after the 32 sources were copied to `gathered`. */
KERNEL preprocess_across(EACH_SOURCE(SOURCE_PARAMETERS) global const uchar *restrict gathered,
                         global const Job *restrict jobs, int job_count, global const int4 *restrict tables,
                         global uint *restrict rows) {
    global const Job *job = find_job(jobs, job_count, PASS_ACROSS);
    global const Pass *pass = &job->passes[PASS_ACROSS];
    global const uchar *picture = gathered;
    switch ((int)job->source) { EACH_SOURCE(SOURCE_CASE) }
    int width = pass->outputs;
    int fours = pass->fours;
    long lines = job->lines;
    long in_line = job->in_line;
    long in_pixel = job->in_pixel;
    long packing = job->channels == 1 || job->in_channel == 1 ? in_pixel : 0;
    long last_wide = job->span - 4 * fours * in_pixel - OVERREAD;
    global const int *first = first_inputs(pass, tables);
    Unit unit = first_unit(pass, width);
    picture += job->offset + unit.picture * job->in_picture;
    rows += job->rows_offset + unit.picture * lines * width;

    for (int done = 0; done < UNITS && (long)unit.row * LINES < lines; done++, unit = next_unit(unit, width)) {
        long line = (long)unit.row * LINES;
        int last = min(lines - line, (long)LINES) - 1;
        long start = line * in_line + first[unit.column] * in_pixel;
        global const int4 *weights = tables + pass->table + unit.column;
        global uint *to = rows + line * width + unit.column;
        global const uchar *tap[LINES];
        int4 sum[LINES];
#pragma unroll
        for (int i = 0; i < LINES; i++) {
            tap[i] = picture + start + min(i, last) * in_line;
        }
        long wide = start >= UNDERREAD && start + last * in_line <= last_wide ? packing : 0;
        if (wide == 3 && job->channels <= 3) {
            sum_packed(3, tap, weights, fours, width, sum);
        } else if (wide == 4) {
            sum_packed(4, tap, weights, fours, width, sum);
        } else if (wide == 1 && job->channels == 1) {
            sum_packed(1, tap, weights, fours, width, sum);
        } else {
            for (int i = 0; i <= last; i++) {
                to[(long)i * width] = to_pixel(sum_bytes(job, picture + start + i * in_line, weights));
            }
            continue;
        }
#pragma unroll
        for (int i = 0; i < LINES; i++) {
            if (i <= last) {
                to[(long)i * width] = to_pixel(sum[i]);
            }
        }
    }
}

/* Writes `count` pixels, of which those in [from, to) are the picture's and the rest are margin. */
#define WRITE_PIXELS(type, value)                                                                                      \
    _Pragma("unroll") for (int c = 0; c < 4; c++) {                                                                    \
        global type *element = (global type *)out + at + c * job.out_channel;                                          \
        uint shift = (uint)job.picks >> 8 * c & 31;                                                                    \
        for (int i = 0; i < PIXELS && i < count && c < (int)job.out_channels; i++) {                                   \
            uint level = i >= from && i < to ? pixels[i] >> shift & 255 : MARGIN_LEVEL;                                \
            for (int r = 0; r < (int)job.repeats; r++) {                                                               \
                element[spaced(job.out_columns, frame_x + i) + r * job.out_repeat] = value;                            \
            }                                                                                                          \
        }                                                                                                              \
    }

/* A unit is PIXELS neighbours in a row of the frame. `values` has the bits to store for each channel's 256 levels and
 * for its margin; elements of 1 byte are the levels themselves. `rows` has room around it for the loads that only
 * weights of zero or unused pixels make. */
KERNEL preprocess_down(global const uchar4 *restrict rows, global const Job *restrict jobs, int job_count,
                       global const int4 *restrict tables, global const uint *restrict values, int element_bytes,
                       global uchar *restrict out, long out_offset) {
    jobs = find_job(jobs, job_count, PASS_DOWN);
    global const Pass *pass = &jobs->passes[PASS_DOWN];
    Job job = *jobs;
    Pass across = job.passes[PASS_ACROSS];
    Pass down = job.passes[PASS_DOWN];
    int per_row = (across.frame + PIXELS - 1) / PIXELS;
    global const int *first = first_inputs(pass, tables);
    Unit unit = first_unit(pass, per_row);
    rows += job.rows_offset + unit.picture * job.lines * across.outputs;
    out_offset += job.out_offset + unit.picture * job.out_picture;

    for (int done = 0; done < UNITS && unit.row < down.frame; done++, unit = next_unit(unit, per_row)) {
        int frame_x = unit.column * PIXELS;
        int x = frame_x - (int)across.margin;
        int y = unit.row - (int)down.margin;
        bool shown = y >= 0 && y < (int)down.outputs && x > -PIXELS && x < (int)across.outputs;
        uint pixels[PIXELS] = {0};
        if (shown) {
            sum_down(rows + first[y] * across.outputs + x, across.outputs, tables + down.table + y, down.fours,
                     down.outputs, pixels);
        }
        long at = out_offset + spaced(job.out_rows, unit.row);
        int count = min(PIXELS, (int)across.frame - frame_x);
        int from = shown ? max(-x, 0) : PIXELS;
        int to = min(PIXELS, (int)across.outputs - x);
        if (element_bytes == 4) {
            WRITE_PIXELS(uint, values[c * (MARGIN_LEVEL + 1) + level])
        } else if (element_bytes == 2) {
            WRITE_PIXELS(ushort, values[c * (MARGIN_LEVEL + 1) + level])
        } else {
            WRITE_PIXELS(uchar, level == MARGIN_LEVEL ? values[c * (MARGIN_LEVEL + 1) + level] : level)
        }
    }
}
