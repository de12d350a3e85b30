/* The warp of warp.cl for CPUs. A vector holds 8 neighbouring outputs. */

#include "resize/fixed/cpu_read.cl"
#include "resize/fixed/cpu_write.cl"
#include "resize/fixed/warp.cl"

#define ROWS_AHEAD 4
#define EACH_OF_EIGHT(each) (each(s0), each(s1), each(s2), each(s3), each(s4), each(s5), each(s6), each(s7))

/* Reads 8 pixels that lie anywhere in a picture of any kind. */
static __attribute__((noinline)) void read_scattered(const Reader *reader, const int *x, const int *y, int8 *pixels) {
    bool video = is_video(reader->job);
#pragma nounroll
    for (int i = 0; i < 8; i++) {
        global const uchar *first = line_of(reader, 0, y[i]) + x[i] * reader->pixel[0];
        global const uchar *second =
            video ? line_of(reader, 1, y[i]) + (x[i] >> 1) * reader->pixel[1] : first + reader->channel;
        global const uchar *third =
            video ? line_of(reader, 2, y[i]) + (x[i] >> 1) * reader->pixel[2] : second + reader->channel;
        ((int *)pixels)[i] = *first | *second << 8 | *third << 16;
    }
    if (video) {
        *pixels = video_pixels(reader->matrix, *pixels & 255, *pixels >> 8 & 255, *pixels >> 16);
    }
}

/* Reads two neighbours, of 3 or 4 bytes each, at each of 8 offsets. */
INLINE void read_twos(global const uchar *line, int8 offsets, int pixel_bytes, int8 *two) {
#define EIGHT_BYTES(lane) UNALIGNED(global const, long, line + offsets.lane)
    long8 bytes = (long8)EACH_OF_EIGHT(EIGHT_BYTES);
    two[0] = as_int16(bytes).even;
    two[1] = as_int16(bytes >> (long)(8 * pixel_bytes)).even;
}

/* Returns how far a place moves in ROWS_AHEAD rows. */
static inline long rows_on(float step) {
    return fabs(step) < 16 ? ROWS_AHEAD * step : 0;
}

/* Makes `count` outputs of row y from `left` on. Returns whether all touch the picture; `touched` says which do. */
static __attribute__((noinline)) bool warp_row(const Reader *reader, const Warp *shared, int left, int y, int count,
                                               int8 *pixels, int8 *touched) {
    Warp warp = *shared;
    int width = reader->job->passes[PASS_ACROSS].inputs;
    int height = reader->job->passes[PASS_DOWN].inputs;
    int packing = packing_of(reader->job);
    bool packed = (packing == PACKED_THREE || packing == PACKED_FOUR) && reader->job->span <= 0x7fffffff;
    global const uchar *picture = reader->planes[0];
    int line = packed ? reader->line[0] : 0;
    int pixel = packed ? reader->pixel[0] : 0;
    /* One loop would wait for each place in turn. */
    Between places[STRIP / 8][2];
    for (int i = 0; 8 * i < count; i++) {
        int8 x = left + min(8 * i + (int8)(0, 1, 2, 3, 4, 5, 6, 7), (int8)(count - 1));
        locate(&warp, convert_float8(x), y, &places[i][0], &places[i][1]);
    }
    /* No CPU foresees a slanting path, so ask for the pixels that a later row will read. */
    long ahead = rows_on(warp.matrix[4]) * line + rows_on(warp.matrix[1]) * pixel;
    bool whole = true;
    for (int i = 0; 8 * i < count; i++) {
        Between across = places[i][0];
        Between down = places[i][1];
        int8 four[4];
        touched[i] = -1;
        /* Eight bytes reach into a third pixel. */
        if (packed && all(is_below(across.before, width - 2) & is_below(down.before, height - 1))) {
            int8 offsets = down.before * line + across.before * pixel;
            PREFETCH(picture + offsets.s0 + ahead);
            PREFETCH(picture + offsets.s2 + ahead + line);
            PREFETCH(picture + offsets.s4 + ahead);
            PREFETCH(picture + offsets.s6 + ahead + line);
            read_twos(picture, offsets, pixel, four);
            read_twos(picture + line, offsets, pixel, four + 2);
        } else {
            touched[i] = touches(&across, &down, width, height);
            whole &= all(touched[i]);
            if (!any(touched[i])) {
                pixels[i] = 0;
                continue;
            }
#pragma unroll
            for (int corner = 0; corner < 4; corner++) {
                int8 column = corner & 1 ? across.after : across.before;
                int8 row = corner & 2 ? down.after : down.before;
                int8 inside = is_below(column, width) & is_below(row, height);
                int8 read;
                column &= inside;
                row &= inside;
                read_scattered(reader, (const int *)&column, (const int *)&row, &read);
                four[corner] = inside ? read : (int8)warp.fill;
            }
        }
        pixels[i] = blend(four, across.part, down.part);
    }
    return whole;
}

KERNEL fixed_warp(SOURCES JOBS, OUTPUT) {
    Assignment mine = find_job(jobs + first_job, job_count, PASS_DOWN);
    Pass down = mine.job->passes[PASS_DOWN];
    Band band = band_of(mine, down.frame);
    OPEN_READER(mine, is_video(mine.job) ? 3 : 1)
    OPEN_WRITER(mine)
    Warp warp = warp_of(mine, tables);
    int8 pixels[STRIP / 8];
    int8 touched[STRIP / 8];
    const int *touches_at = (const int *)touched;
    for (int row = band.top; row < band.bottom; row++) {
        long y = row - down.margin;
        bool shown = y >= 0 && y < down.outputs;
        bool whole = !shown || warp_row(&reader, &warp, band.left, y, band.width, pixels, touched);
        write_row(&writer, band, row, shown ? pixels : 0);
        for (int from = 0, to = 0; !whole && from < band.width; from = ++to) {
            while (to < band.width && !touches_at[to]) {
                to++;
            }
            if (to > from) {
                write_run(&writer, row, mine.job->passes[PASS_ACROSS].margin + band.left + from, to - from, 0);
            }
        }
    }
}
