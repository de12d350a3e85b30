/* OpenCV's linear filter of job.cl for CPUs. A vector holds 8 neighbouring outputs. A table has every output's first
 * input, then every second input, and then every pair of weights. */

#include "lib/pairs.cl"
#include "resize/fixed/cpu_read.cl"
#include "resize/fixed/cpu_write.cl"

#define VECTORS (STRIP / 8)

/* A strip's part of the table across. */
typedef struct {
    int columns[2][STRIP];
    int8 weights[VECTORS];
} StripTaps;

/* Reads the pixels of one tap in a line. */
static __attribute__((noinline)) void read_tap(const Reader *shared, int line, const int *columns, int count,
                                               int8 *pixels) {
    Reader reader = *shared;
    global const Pass *across = &reader.job->passes[PASS_ACROSS];
    int layout = packing_of(reader.job);
    long x = columns[0];
    long done = 0;
    if (across->taps == 1 && across->inputs == across->outputs && (layout != VIDEO || x % 2 == 0)) {
        long end = min(end_of_fours(&reader, line) - x - 4, count - 7L);
#define READ_NEIGHBOURS(packing)                                                                                       \
    for (; done < end; done += 8) {                                                                                    \
        pixels[done / 8] = read_fours(&reader, packing, (int2)line, (long2)(x + done, x + done + 4));                  \
    }
        WITH_PACKING(layout, READ_NEIGHBOURS)
    }
    if (done < count) {
        read_columns(shared, line, columns + done, count - done, pixels + done / 8);
    }
}

/* Blends a line across, into VECTORS for each channel. */
static __attribute__((noinline)) void blend_across(const Reader *reader, int line, const StripTaps *taps, int count,
                                                   int8 *blended) {
    int8 left[VECTORS];
    int8 right[VECTORS];
    read_tap(reader, line, taps->columns[0], count, left);
    read_tap(reader, line, taps->columns[1], count, right);
    for (int c = 0; c < (int)reader->job->channels; c++, blended += VECTORS) {
        for (int i = 0; 8 * i < count; i++) {
            int8 pair = (left[i] >> 8 * c & 255) | (right[i] >> 8 * c & 255) << 16;
            blended[i] = BLENDED_ACROSS(multiply_pairs(pair, taps->weights[i]));
        }
    }
}

static inline void blend_down(const int8 *upper, const int8 *lower, int weights, int channels, int count,
                              int8 *pixels) {
    for (int i = 0; 8 * i < count; i++) {
        int8 pixel = 0;
#pragma nounroll
        for (int c = channels - 1; c >= 0; c--) {
            pixel = pixel << 8 | BLENDED_DOWN(multiply_pairs(upper[c * VECTORS + i], (int8)(weights & 0xffff)),
                                              multiply_pairs(lower[c * VECTORS + i], (int8)(weights >> 16)));
        }
        pixels[i] = pixel;
    }
}

/* Asks for the part of a line that a later row reads: lines lie too far apart for the CPU to foresee. */
static inline void prefetch_line(const Reader *reader, int line, int from, int to) {
    int packing = packing_of(reader->job);
    for (int plane = 0; packing != SCATTERED && plane < (packing == VIDEO ? 2 : 1); plane++) {
        long pixel = reader->pixel[plane];
        for (long at = (from >> plane) * pixel; at <= min((long)to, from + 8L * STRIP) * pixel >> plane; at += 64) {
            PREFETCH(line_of(reader, plane, line) + at);
        }
    }
}

KERNEL fixed_blend(SOURCES JOBS, OUTPUT) {
    Assignment mine = find_job(jobs + first_job, job_count, PASS_DOWN);
    Pass across = mine.job->passes[PASS_ACROSS];
    Pass down = mine.job->passes[PASS_DOWN];
    Band band = band_of(mine, down.frame);
    OPEN_READER(mine, is_video(mine.job) ? 3 : 1)
    OPEN_WRITER(mine)
    StripTaps taps;
    taps.weights[(band.width - 1) / 8] = 0;
    global const int *entries = tables + across.table + band.left;
    for (int i = 0; i < band.width; i++) {
        taps.columns[0][i] = entries[i];
        taps.columns[1][i] = entries[across.outputs + i];
        ((int *)taps.weights)[i] = entries[2 * across.outputs + i];
    }

    /* An even and an odd line, each kept for as long as rows read it. */
    int8 blended[2][4 * VECTORS];
    int held[2] = {-1, -1};
    int8 pixels[VECTORS];
    for (int row = band.top; row < band.bottom; row++) {
        long y = row - down.margin;
        if (y < 0 || y >= down.outputs) {
            write_row(&writer, band, row, 0);
            continue;
        }
        global const int *entry = tables + down.table + y;
        if (across.taps == 1 && down.taps == 1) {
            read_tap(&reader, entry[0], taps.columns[0], band.width, pixels);
        } else {
            for (int tap = 0; tap < 2; tap++) {
                int line = entry[tap * down.outputs];
                if (held[line & 1] != line) {
                    held[line & 1] = line;
                    blend_across(&reader, line, &taps, band.width, blended[line & 1]);
                }
            }
            blend_down(blended[entry[0] & 1], blended[entry[down.outputs] & 1], entry[2 * down.outputs],
                       mine.job->channels, band.width, pixels);
        }
        for (int tap = 0; tap < down.taps && y + 1 < down.outputs; tap++) {
            prefetch_line(&reader, entry[tap * down.outputs + 1], taps.columns[0][0], taps.columns[1][band.width - 1]);
        }
        write_row(&writer, band, row, pixels);
    }
}
