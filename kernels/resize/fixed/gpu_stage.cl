/* How a group of gpu.cl copies part of a picture to local memory, where a word has four neighbours of one channel. Each
 * pixel is then loaded and converted once, however many outputs it is a tap of.
 *
 * PIXEL_BYTES says how the pixels lie: 3 or 4 bytes apart with their channels together, or 1 apart in planes. With 0
 * they may lie in any way, and are read a byte at a time. Otherwise the picture spans less than 2^31 bytes. */
#pragma once

#include "lib/fours.cl"
#include "resize/fixed/gpu_read.cl"

#define EACH_CHANNEL(c) _Pragma("unroll") for (int c = 0; c < DEPTH; c++)

/* STAGED fours of 4 * STACK lines. A uint4 has four lines, and the spare one spreads stores over the memory's banks. */
typedef uint4 Stage[DEPTH][STAGED][STACK + 1];

/* The work-items that share each four lines. */
#define ABREAST (GROUP_SIZE / STACK)

/* How many bytes read_words may load before its first and after its last. */
#define OVERREAD 4

/* Reads the bytes of four pixels of a line, which may start anywhere. A byte costs as much to load as a word, so it
 * shifts aligned words. */
INLINE uint4 read_words(global const uchar *line, uint four) {
    uint skew = (uint)(uintptr_t)line & 3;
    global const uint *aligned = (global const uint *)(line - skew) + four * PIXEL_BYTES;
    uint words[4];
    EACH_OF_FOUR(i) {
        words[i] = i < PIXEL_BYTES ? ((ulong)aligned[i + 1] << 32 | aligned[i]) >> 8 * skew : 0;
    }
    return (uint4)(words[0], words[1], words[2], words[3]);
}

/* Reads four neighbours into a word for each channel. A video frame's colour is that of `colour_line`. */
INLINE uint4 read_four(const Reader *reader, uint line, uint colour_line, uint four, uint last_column) {
    global const uchar *start = reader->planes[0] + line * (uint)reader->line[0];
    uint4 w = read_words(start, four);
#if YUV
    uint4 channels = 0;
    EACH_OF_FOUR(i) {
        uint x = i < 2 ? 4 * four : min(4 * four + 2, last_column);
        channels |= as_uint4(video_pixel(reader, w.x >> 8 * i & 255, colour_line, x)) << 8 * i;
    }
    return channels;
#elif PIXEL_BYTES == 4
    return transposed(w);
#elif PIXEL_BYTES == 3
    uint low = pick_bytes(w.x, w.y, 0x4130);
    uint high = pick_bytes(w.y, w.z, 0x6352);
    return (uint4)(pick_bytes(low, high, 0x5410), pick_bytes(low, high, 0x7632),
                   pick_bytes(pick_bytes(w.x, w.y, 0x52), w.z, 0x7410), 0);
#else
    uint planes[4];
    EACH_OF_FOUR(c) {
        planes[c] = read_words(start + min(c, reader->channels - 1) * (uint)reader->channel, four).x;
    }
    return (uint4)(planes[0], planes[1], planes[2], planes[3]);
#endif
}

/* The same for any strides, and for where words would leave the picture. */
INLINE uint4 read_four_bytewise(const Reader *reader, uint line, uint four, uint last_column) {
    uint4 channels = 0;
#pragma unroll 1
    for (int i = 0; i < 4; i++) {
        channels |= as_uint4(read_pixel(reader, line, min(4 * four + i, last_column))) << 8 * i;
    }
    return channels;
}

/* Stages `count` fours from `from` on, of the lines from `top` on. What is past the picture's edge has a weight of
 * zero. The whole group calls it, before a barrier. */
INLINE void stage_tile(const Reader *reader, uint top, int from, int count, local Stage *stage) {
    global const Job *job = reader->job;
    uint row = (uint)get_local_id(0) / ABREAST;
    uint last_column = job->passes[PASS_ACROSS].inputs - 1;
    uint4 lines = min(top + 4 * row + (uint4)(0, 1, 2, 3), (uint4)(job->passes[PASS_DOWN].inputs - 1));
#if PIXEL_BYTES
    /* The fours for which read_words stays within the picture. */
    int reach = PIXEL_BYTES == 1 ? (reader->channels - 1) * (int)reader->channel : 0;
    int lowest = lines.x * (uint)reader->line[0] < OVERREAD ? 1 : 0;
    int end = ((int)job->span - reach - OVERREAD - (int)(lines.w * (uint)reader->line[0])) / (4 * PIXEL_BYTES);
#else
    int lowest = 0;
    int end = 0;
#endif

#pragma unroll 1
    for (int at = (uint)get_local_id(0) % ABREAST; at < count; at += ABREAST) {
        int four = from + at;
        if (four >= lowest && four < end) {
            uint4 fours[4];
            EACH_OF_FOUR(i) {
                fours[i] = read_four(reader, WORD(lines, i), WORD(lines, i & 2), four, last_column);
            }
            EACH_CHANNEL(c) {
                (*stage)[c][at][row] =
                    (uint4)(WORD(fours[0], c), WORD(fours[1], c), WORD(fours[2], c), WORD(fours[3], c));
            }
        } else {
#pragma unroll 1
            for (int i = 0; i < 4; i++) {
                uint4 channels = read_four_bytewise(reader, min(lines.x + i, lines.w), four, last_column);
                EACH_CHANNEL(c) {
                    ((local uint *)&(*stage)[c][at][row])[i] = WORD(channels, c);
                }
            }
        }
    }
}
