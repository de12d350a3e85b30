/* Resizes u8 pictures in fixed point, frames them and looks up each level. It serves preprocess and the u8 presets.
 * This file has what both shapes share; those named gpu and cpu have the kernels.
 *
 * For Pillow's and torchvision's filters, `fixed_across` resamples the lines that the frame needs into `rows`, and
 * `fixed_down` resamples those and writes the frame. A picture that Pillow shrinks in height first is described
 * as its transpose. OpenCV's linear filter, and pictures that keep their size, need only `fixed_blend`, warps only
 * `fixed_warp`, and most regions' boxes on a GPU only `fixed_box`.
 *
 * A launch serves a list of jobs that read up to 32 tensors. */
#pragma once

#include "lib/types.cl"

/* A launch's groups for one job, and the table of the axis that it resamples, whose form depends on the kernel. */
typedef struct {
    long first_group, groups_per_picture;
    long inputs, outputs, taps;
    long table;         /* where it starts, in ints */
    long steps;         /* the fours or pairs of weights that each output has */
    long digits, shift; /* see cpu.cl */
    long margin, frame; /* where the outputs start in the frame, and its length */
} Pass;

/* Where the first pixel that is read lies in one of the sources, and the strides from there. */
typedef struct {
    long source, offset, picture, line, pixel;
} InPlane;

/* From Y, U and V to levels, with 20 fractional bits. `luma` is 0 where the picture is not a video frame. */
typedef struct {
    long black, luma, red_v, green_u, green_v, blue_u;
    long line_shift; /* 1 if two lines share their U and V, or else 0 */
} YuvMatrix;

/* An axis of the output. If `patch_size` is not 0, its pixels are in patches, and those in blocks of `merge`. */
typedef struct {
    long stride, patch_size, patch_stride, merge, block_stride;
} Spacing;

/* Up to 4 channels of one picture, or of evenly spaced pictures of one size. Distances are in elements. A video frame
 * has the planes Y, U and V, and is read from an even line and pixel on; any other picture has only the first. */
typedef struct {
    Pass passes[2];
    InPlane planes[3];
    YuvMatrix matrix;
    long in_channel, channels;
    long span; /* what may be read of the first plane, from its offset on */
    long rows_offset, rows_picture, rows_stride;
    long out_offset, out_picture;
    Spacing out_rows, out_columns;
    long repeats, out_repeat, out_channel, out_channels;
    long picks; /* 8 bits for each output channel: the shift that brings its level down */
} Job;

#define PASS_ACROSS 0
#define PASS_DOWN 1

/* `values` has the bits to store for each channel's 256 levels and then for its margin. Elements of 1 byte are the
 * levels themselves. Four floats follow, with which (level * x + level * y - z) / w gives the same F32, unless w is 0.
 */
#define MARGIN_LEVEL 256
#define VALUES_OF(values, channel) ((values) + (channel) * (MARGIN_LEVEL + 5))

/* Oclgrind gets a vector's clamp wrong if the bounds are scalars. */
#define CLAMP_LEVELS(T, x) clamp(x, (T)0, (T)255)

/* Pillow's weights have 22 fractional bits, and torchvision's are scaled up to as many. */
#define WEIGHT_BITS 22
#define ONE_HALF (1 << (WEIGHT_BITS - 1))
#define LEVELS(T, rounded_sum) CLAMP_LEVELS(T, (rounded_sum) >> WEIGHT_BITS)

/* OpenCV's weights have 11 fractional bits. These are its steps after weighing across, and after weighing down. */
#define BLENDED_ACROSS(sum) ((sum) >> 4)
#define BLENDED_DOWN(upper, lower) ((((upper) >> 16) + ((lower) >> 16) + 2) >> 2)

/* A GPU keeps an array in registers only if its loops are unrolled; a CPU is better off with the shorter code. */
#if COOPERATIVE
typedef int Levels;
#define EACH_PLANE _Pragma("unroll")
#else
typedef int8 Levels;
#define EACH_PLANE _Pragma("nounroll")
#endif

INLINE void yuv_to_rgb(YuvMatrix matrix, Levels y, Levels u, Levels v, Levels *rgb) {
    y = max(y - (int)matrix.black, (Levels)0) * (int)matrix.luma + (1 << 19);
    u -= 128;
    v -= 128;
    rgb[0] = CLAMP_LEVELS(Levels, (y + v * (int)matrix.red_v) >> 20);
    rgb[1] = CLAMP_LEVELS(Levels, (y + u * (int)matrix.green_u + v * (int)matrix.green_v) >> 20);
    rgb[2] = CLAMP_LEVELS(Levels, (y + u * (int)matrix.blue_u) >> 20);
}

/* A group's job, its picture within the job, and its number among that picture's groups. */
typedef struct {
    global const Job *job;
    uint picture, group;
} Assignment;

static inline Assignment find_job(global const Job *jobs, int count, int pass) {
    while (count > 1) {
        int half_count = count / 2;
        jobs += jobs[half_count].passes[pass].first_group <= (long)get_group_id(0) ? half_count : 0;
        count -= half_count;
    }
    uint group = get_group_id(0) - jobs->passes[pass].first_group;
    uint per_picture = jobs->passes[pass].groups_per_picture;
    return (Assignment){jobs, group / per_picture, group % per_picture};
}

static inline long spaced(global const Spacing *axis, uint index) {
    if (axis->patch_size == 0) {
        return index * axis->stride;
    }
    uint patch = index / (uint)axis->patch_size;
    uint block = patch / (uint)axis->merge;
    return (index - patch * (uint)axis->patch_size) * axis->stride +
           (patch - block * (uint)axis->merge) * axis->patch_stride + block * axis->block_stride;
}

#define EIGHT(each, n) each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
/* 32 tensors, numbered in octal. */
#define EACH_SOURCE(each) EIGHT(each, 00) EIGHT(each, 01) EIGHT(each, 02) EIGHT(each, 03)
#define SOURCE_PARAMETERS(n) global const uchar *restrict source##n, long offset##n,
#define SOURCE_CASE(n)                                                                                                 \
    case n:                                                                                                            \
        found = source##n + (offset##n + skipped);                                                                     \
        break;

/* The parameters that the kernels are made of. */
#define SOURCES EACH_SOURCE(SOURCE_PARAMETERS)
#define JOBS global const Job *restrict jobs, int first_job, int job_count, global const int *restrict tables
#define OUTPUT global const uint *restrict values, int element_bytes, global uchar *restrict out, long out_offset

/* A Reader and a Writer have copies of what inner loops need of a job, which they would otherwise load again and again.
 */
typedef struct {
    global const Job *job;
    global const uchar *planes[3];
    long line[3], pixel[3], channel;
    int channels;
    YuvMatrix matrix;
} Reader;

/* In a kernel with SOURCES, declares the `reader` of a picture that has `count` planes. */
#define OPEN_READER(assignment, count)                                                                                 \
    Reader reader;                                                                                                     \
    reader.job = (assignment).job;                                                                                     \
    reader.channel = reader.job->in_channel;                                                                           \
    reader.channels = reader.job->channels;                                                                            \
    reader.matrix = reader.job->matrix;                                                                                \
    EACH_PLANE for (int plane = 0; plane < (count); plane++) {                                                         \
        global const InPlane *in = &reader.job->planes[plane];                                                         \
        long skipped = in->offset + (assignment).picture * in->picture;                                                \
        global const uchar *found = 0;                                                                                 \
        switch ((int)in->source) { EACH_SOURCE(SOURCE_CASE) }                                                          \
        reader.planes[plane] = found;                                                                                  \
        reader.line[plane] = in->line;                                                                                 \
        reader.pixel[plane] = in->pixel;                                                                               \
    }

INLINE global const uchar *line_of(const Reader *reader, int plane, long line) {
    return reader->planes[plane] + (plane == 0 ? line : line >> (int)reader->matrix.line_shift) * reader->line[plane];
}

typedef struct {
    global const Job *job;
    global const uint *values;
    global uchar *frame;
    long row, column, channel;
    int element_bytes, channels;
    uint picks;
    bool patched;
} Writer;

/* In a kernel with OUTPUT, declares the `writer` of a picture's frame. */
#define OPEN_WRITER(assignment)                                                                                        \
    Writer writer;                                                                                                     \
    writer.job = (assignment).job;                                                                                     \
    writer.values = values;                                                                                            \
    writer.frame =                                                                                                     \
        out + (out_offset + writer.job->out_offset + (assignment).picture * writer.job->out_picture) * element_bytes;  \
    writer.row = writer.job->out_rows.stride;                                                                          \
    writer.column = writer.job->out_columns.stride;                                                                    \
    writer.channel = writer.job->out_channel;                                                                          \
    writer.element_bytes = element_bytes;                                                                              \
    writer.channels = writer.job->out_channels;                                                                        \
    writer.picks = writer.job->picks;                                                                                  \
    writer.patched = writer.job->out_rows.patch_size != 0;
