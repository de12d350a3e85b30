/* How a GPU shares out a frame, and writes it. A group takes a tile. A work-item makes four pixels of a row, APART from
 * each other, so that they share the work of finding the row while neighbouring work-items write neighbouring pixels.
 */
#pragma once

#include "lib/fours.cl"
#include "resize/fixed/job.cl"

/* A work-item's pixels, some of which may be past the frame's edge. */
typedef struct {
    uint row;
    uint4 columns;
    uint y;     /* among the outputs, which leave out the margins */
    uint4 x;    /* likewise, or the last output for a pixel that is none */
    int4 shown; /* whether each is an output */
    bool row_shown;
} Share;

static inline Share share_of(Assignment mine) {
    global const Pass *across = &mine.job->passes[PASS_ACROSS];
    global const Pass *down = &mine.job->passes[PASS_DOWN];
    uint tiles = ((uint)across->frame - 1) / (4 * APART) + 1;
    uint me = get_local_id(0);
    Share share;
    share.row = mine.group / tiles * (GROUP_SIZE / APART) + me / APART;
    share.columns = mine.group % tiles * 4 * APART + me % APART + (uint4)(0, 1, 2, 3) * APART;
    share.y = share.row - (uint)down->margin;
    share.row_shown = share.y < (uint)down->outputs;
    uint4 x = share.columns - (uint)across->margin;
    share.shown = x < (share.row_shown ? (uint)across->outputs : 0);
    share.x = min(x, (uint4)((uint)across->outputs - 1));
    return share;
}

#define WRITE_CHANNEL(type, value)                                                                                     \
    EACH_OF_FOUR(i) {                                                                                                  \
        uint level = WORD(levels, i);                                                                                  \
        type bits = value;                                                                                             \
        if (WORD(share->columns, i) < width) {                                                                         \
            ((global type *)writer->frame + start)[WORD(at, i)] = bits;                                                \
        }                                                                                                              \
    }

/* Writes a work-item's pixels, and the margin's colour for those that are not shown. */
INLINE void write_share(const Writer *writer, const Share *share, const uint *pixels) {
    global const Job *job = writer->job;
    if (share->row >= (uint)job->passes[PASS_DOWN].frame) {
        return;
    }
    uint width = job->passes[PASS_ACROSS].frame;
    long first = share->row * writer->row;
    long4 at = convert_long4(share->columns) * writer->column;
    if (writer->patched) {
        first = spaced(&job->out_rows, share->row);
        at = (long4)(spaced(&job->out_columns, share->columns.x), spaced(&job->out_columns, share->columns.y),
                     spaced(&job->out_columns, share->columns.z), spaced(&job->out_columns, share->columns.w));
    }
    int4 in_margin = !share->shown & (share->columns < width);
    uint4 words = (uint4)(pixels[0], pixels[1], pixels[2], pixels[3]);
#pragma unroll 1
    for (int repeat = 0; repeat < (int)job->repeats; repeat++, first += job->out_repeat) {
        long start = first;
#pragma unroll 1
        for (int c = 0; c < writer->channels; c++, start += writer->channel) {
            global const uint *values = VALUES_OF(writer->values, c);
            uint4 levels = in_margin ? (uint4)MARGIN_LEVEL : words >> (writer->picks >> 8 * c & 31) & 255;
            if (writer->element_bytes == 4) {
                WRITE_CHANNEL(uint, values[level])
            } else if (writer->element_bytes == 2) {
                WRITE_CHANNEL(ushort, values[level])
            } else {
                WRITE_CHANNEL(uchar, level == MARGIN_LEVEL ? values[level] : level)
            }
        }
    }
}
