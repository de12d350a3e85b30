/* How a CPU shares out a picture, and writes its frame. A work-item takes a band of rows in a strip of STRIP outputs.
 */
#pragma once

#include "lib/memory.cl"
#include "resize/fixed/job.cl"

/* Rows `top` up to `bottom`, and `width` outputs from `left` on. */
typedef struct {
    int top, bottom, left, width;
} Band;

/* Bands are taller where a picture is narrow, as Tiling.Cpu plans them. */
static inline Band band_of(Assignment mine, long rows) {
    uint outputs = mine.job->passes[PASS_ACROSS].outputs;
    uint strips = (outputs + STRIP - 1) / STRIP;
    long height = LINES * max(BAND_OUTPUTS / outputs, 1u);
    long top = mine.group / strips * height;
    uint left = mine.group % strips * STRIP;
    return (Band){top, min(top + height, rows), left, min(outputs - left, (uint)STRIP)};
}

/* Stores as many pixels as whole vectors can, if the output holds their bytes as they are, and returns how many. */
static inline int store_bytes(const Writer *writer, global uchar *to, int count, const int8 *pixels) {
    int channels = writer->channels;
    if (writer->column != channels || (channels > 1 && writer->channel != 1) ||
        writer->picks != (0x18100800L & ((1L << 8 * channels) - 1))) {
        return 0;
    }
    int done = 0;
    for (; channels == 1 && done + 8 <= count; done += 8) {
        UNALIGNED(global, uchar8, to + done) = convert_uchar8(pixels[done / 8]);
    }
    for (; channels == 3 && done + 10 <= count; done += 8) {
        UNALIGNED(global, uchar16, to + 3 * done) = as_uchar16(pixels[done / 8].lo).s01245689acdeffff;
        UNALIGNED(global, uchar16, to + 3 * done + 12) = as_uchar16(pixels[done / 8].hi).s01245689acdeffff;
    }
    for (; channels == 4 && done + 8 <= count; done += 8) {
        UNALIGNED(global, int8, to + 4 * done) = pixels[done / 8];
    }
    return done;
}

/* VALUE(i) is what pixel i becomes. Neighbours are stored 8 at a time, since a CPU can wait for only so many stores,
 * and meanwhile the same part of the next row is fetched. */
#define WRITE_PIXELS(type, VALUE)                                                                                      \
    for (; stride == 1 && i + 8 <= count; i += 8) {                                                                    \
        PREFETCH(to + i + row);                                                                                        \
        UNALIGNED(global, type##8, to + i) = (type##8)(VALUE(i), VALUE(i + 1), VALUE(i + 2), VALUE(i + 3),             \
                                                       VALUE(i + 4), VALUE(i + 5), VALUE(i + 6), VALUE(i + 7));        \
    }                                                                                                                  \
    _Pragma("unroll 4") for (; i < count; i++) {                                                                       \
        to[i * stride] = VALUE(i);                                                                                     \
    }

#define MARGIN(i) margin
#define LEVEL(i) level[4 * (i)]
#define LOOKED_UP(i) table[LEVEL(i)]
#define WRITE_CHANNEL(type, VALUE)                                                                                     \
    global type *to = (global type *)writer->frame + at;                                                               \
    if (pixels == 0) {                                                                                                 \
        type margin = table[MARGIN_LEVEL];                                                                             \
        WRITE_PIXELS(type, MARGIN)                                                                                     \
    } else {                                                                                                           \
        const uchar *level = (const uchar *)pixels + (writer->picks >> 8 * c & 31) / 8;                                \
        WRITE_PIXELS(type, (type)VALUE)                                                                                \
    }

/* Stores as many of a channel's floats as whole vectors can, and returns how many. That is faster than looking up. */
INLINE long compute_floats(const Writer *writer, int c, long at, int count, const int *pixels) {
    float4 formula = UNALIGNED(global const, float4, VALUES_OF(writer->values, c) + MARGIN_LEVEL + 1);
    global float *to = (global float *)writer->frame + at;
    long row = writer->row;
    int8 shift = writer->picks >> 8 * c & 31;
    long i = 0;
    for (; formula.w != 0 && i + 8 <= count; i += 8) {
        PREFETCH(to + i + row);
        float8 levels = convert_float8(UNALIGNED(private const, int8, pixels + i) >> shift & 255);
        UNALIGNED(global, float8, to + i) =
            (fma(levels, (float8)formula.x, levels * formula.y) - formula.z) / formula.w;
    }
    return i;
}

/* Writes evenly spaced pixels, or with none the margin's colour. */
static inline void write_spaced(const Writer *writer, long at, int count, const int *pixels) {
    long stride = writer->column;
    long row = writer->row;
#pragma nounroll
    for (int c = 0; c < writer->channels; c++, at += writer->channel) {
        global const uint *table = VALUES_OF(writer->values, c);
        long i = 0;
        if (writer->element_bytes == 4) {
            i = stride == 1 && pixels != 0 ? compute_floats(writer, c, at, count, pixels) : 0;
            WRITE_CHANNEL(uint, LOOKED_UP)
        } else if (writer->element_bytes == 2) {
            WRITE_CHANNEL(ushort, LOOKED_UP)
        } else {
            WRITE_CHANNEL(uchar, LEVEL)
        }
    }
}

/* Writes `count` neighbours in a row of the frame from column x on, or with no pixels the margin's colour. */
static __attribute__((noinline)) void write_run(const Writer *writer, int row, int x, int count, const int8 *pixels) {
    global const Job *job = writer->job;
    long start = spaced(&job->out_rows, row);
    int patch = job->out_columns.patch_size;
    int done = 0;
    if (pixels != 0 && writer->element_bytes == 1 && patch == 0) {
        done = store_bytes(writer, writer->frame + start + x * writer->column, count, pixels);
    }
    while (done < count) {
        int some = patch == 0 ? count - done : min(count - done, patch - (x + done) % patch);
        long at = start + spaced(&job->out_columns, x + done);
        for (int repeat = 0; repeat < (int)job->repeats; repeat++, at += job->out_repeat) {
            write_spaced(writer, at, some, pixels == 0 ? 0 : (const int *)pixels + done);
        }
        done += some;
    }
}

/* Writes a band's part of a row of the frame: its pixels unless the row is all margin, and the margins beside it. */
static inline void write_row(const Writer *writer, Band band, int row, const int8 *pixels) {
    global const Pass *across = &writer->job->passes[PASS_ACROSS];
    int left = across->margin + band.left;
    int right = left + band.width;
    if (band.left == 0 && left > 0) {
        write_run(writer, row, 0, left, 0);
    }
    write_run(writer, row, left, band.width, pixels);
    if (band.left + band.width == across->outputs && right < across->frame) {
        write_run(writer, row, right, across->frame - right, 0);
    }
}
