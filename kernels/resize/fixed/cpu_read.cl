/* How a CPU reads a job's picture. A pixel is an int with a byte for each channel, and any bits beyond them. */
#pragma once

#include "lib/memory.cl"
#include "resize/fixed/job.cl"

/* How a picture's bytes lie, from the quickest to read to the slowest. */
#define PACKED_THREE 0
#define PACKED_FOUR 1
#define PLANAR 2
#define VIDEO 3
#define SCATTERED 4

INLINE bool is_video(global const Job *job) {
    return job->matrix.luma != 0;
}

/* Whether one word holds all the channels of a pixel. */
INLINE bool is_interleaved(global const Job *job) {
    return !is_video(job) && (job->channels == 1 || job->in_channel == 1);
}

static inline int packing_of(global const Job *job) {
    long pixel = job->planes[0].pixel;
    if (is_video(job)) {
        long chroma = job->planes[1].pixel;
        return pixel == 1 && (chroma == 1 || chroma == 2) && job->planes[2].pixel == chroma ? VIDEO : SCATTERED;
    }
    if (is_interleaved(job) && job->channels <= pixel && (pixel == 3 || pixel == 4)) {
        return pixel == 3 ? PACKED_THREE : PACKED_FOUR;
    }
    return pixel == 1 ? PLANAR : SCATTERED;
}

INLINE int8 video_pixels(YuvMatrix matrix, int8 y, int8 u, int8 v) {
    int8 rgb[3];
    yuv_to_rgb(matrix, y, u, v, rgb);
    return rgb[0] | rgb[1] << 8 | rgb[2] << 16;
}

/* Reads Y, U and V into the bytes of each pixel. It is quicker where the planes' `strides` are constants. */
INLINE void read_samples(const Reader *reader, long4 strides, int line, const int *columns, int count, uint *pixels) {
    global const uchar *y = line_of(reader, 0, line);
    global const uchar *u = line_of(reader, 1, line);
    global const uchar *v = line_of(reader, 2, line);
#pragma unroll 2
    for (int i = 0; i < count; i++) {
        long x = columns[i];
        pixels[i] = y[x * strides.x] | u[(x >> 1) * strides.y] << 8 | v[(x >> 1) * strides.z] << 16;
    }
}

/* Reads the pixels of a line at `count` rising columns, into whole vectors. */
static void read_columns(const Reader *reader, int line, const int *columns, int count, int8 *vectors) {
    global const Job *job = reader->job;
    global const uchar *first = line_of(reader, 0, line);
    long pixel = job->planes[0].pixel;
    uint *pixels = (uint *)vectors;
    vectors[(count - 1) / 8] = 0;
    if (is_video(job)) {
        if (pixel == 1 && reader->pixel[1] == 2 && reader->pixel[2] == 2) {
            read_samples(reader, (long4)(1, 2, 2, 0), line, columns, count, pixels);
        } else {
            read_samples(reader, (long4)(pixel, reader->pixel[1], reader->pixel[2], 0), line, columns, count, pixels);
        }
        YuvMatrix matrix = reader->matrix;
        for (int i = 0; 8 * i < count; i++) {
            vectors[i] = video_pixels(matrix, vectors[i] & 255, vectors[i] >> 8 & 255, vectors[i] >> 16);
        }
        return;
    }
    int words = is_interleaved(job) ? count : 0;
    while (words > 0 && line * job->planes[0].line + columns[words - 1] * pixel + 4 > job->span) {
        words--;
    }
#pragma unroll 4
    for (int i = 0; i < words; i++) {
        pixels[i] = UNALIGNED(global const, uint, first + columns[i] * pixel);
    }
    long4 channel = min((long4)(0, 1, 2, 3), (long4)(job->channels - 1)) * job->in_channel;
    for (int i = words; i < count; i++) {
        global const uchar *at = first + columns[i] * pixel;
        pixels[i] = at[channel.x] | at[channel.y] << 8 | at[channel.z] << 16 | (uint)at[channel.w] << 24;
    }
}

/* Returns the first column from which read_fours could leave the picture in a line, or in any before it. */
static inline long end_of_fours(const Reader *reader, int line) {
    global const Job *job = reader->job;
    long inputs = job->passes[PASS_ACROSS].inputs;
    int packing = packing_of(job);
    if (packing == VIDEO) {
        return inputs - 7;
    }
    if (packing == PLANAR) {
        return inputs - 3;
    }
    return packing == SCATTERED ? 0 : (job->span - line * job->planes[0].line - 12) / job->planes[0].pixel - 1;
}

INLINE int8 read_levels(global const uchar *a, global const uchar *b) {
    return convert_int8((uchar8)(UNALIGNED(global const, uchar4, a), UNALIGNED(global const, uchar4, b)));
}

/* Two samples at each of two places, each for two pixels. */
INLINE int8 read_chroma(const Reader *reader, int plane, int2 lines, long2 columns) {
    long step = reader->pixel[plane];
    int a = UNALIGNED(global const, int, line_of(reader, plane, lines.x) + (columns.x >> 1) * step);
    int b = UNALIGNED(global const, int, line_of(reader, plane, lines.y) + (columns.y >> 1) * step);
    return (int8)((int4)a, (int4)b) >> (int8)(0, 0, 8, 8, 0, 0, 8, 8) * (int)step & 255;
}

/* Reads four neighbours at each of two places, in a constant `packing`. A video frame's columns must be even. */
INLINE int8 read_fours(const Reader *reader, int packing, int2 lines, long2 columns) {
    long pixel = packing == PACKED_THREE ? 3 : packing == PACKED_FOUR ? 4 : 1;
    global const uchar *a = line_of(reader, 0, lines.x) + columns.x * pixel;
    global const uchar *b = line_of(reader, 0, lines.y) + columns.y * pixel;
    if (packing == VIDEO) {
        return video_pixels(reader->matrix, read_levels(a, b), read_chroma(reader, 1, lines, columns),
                            read_chroma(reader, 2, lines, columns));
    }
    if (packing == PLANAR) {
        int8 pixels = read_levels(a, b);
#pragma nounroll
        for (int c = 1; c < reader->channels; c++) {
            pixels |= read_levels(a + c * reader->channel, b + c * reader->channel) << 8 * c;
        }
        return pixels;
    }
    uchar16 low = UNALIGNED(global const, uchar16, a);
    uchar16 high = UNALIGNED(global const, uchar16, b);
    if (packing == PACKED_THREE) {
        low = low.s0122345567889abb;
        high = high.s0122345567889abb;
    }
    return (int8)(as_int4(low), as_int4(high));
}

/* Runs DO with each packing that read_fours takes as a constant. */
#define WITH_PACKING(packing, DO)                                                                                      \
    if ((packing) == PACKED_THREE) {                                                                                   \
        DO(PACKED_THREE)                                                                                               \
    } else if ((packing) == PACKED_FOUR) {                                                                             \
        DO(PACKED_FOUR)                                                                                                \
    } else if ((packing) == PLANAR) {                                                                                  \
        DO(PLANAR)                                                                                                     \
    } else if ((packing) == VIDEO) {                                                                                   \
        DO(VIDEO)                                                                                                      \
    }
