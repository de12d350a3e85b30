/* Reads the symbols that start in one piece of a stream, without making coefficients of them.
 *
 * A state is all that a reader must know at a piece's start: by how many bits the symbol before overshot, the place in
 * the block, and the block in the unit. A stream starts in state 0. A reader that starts in a wrong state mostly falls
 * into step with the right one after a few units, and always at a restart marker.
 *
 * A piece's tally has its whole blocks, and each component's sum of DC differences. */
#pragma once

#include "jpeg/codes.cl"
#include "jpeg/tally.cl"

#define STATE(overshoot, place, block) ((overshoot) | (place) << 5 | (block) << 11)

#define DECLARE_CODES local uint4 codes[ALL_ENTRIES / 8];
#define LOAD_CODES load_codes(SCRATCH(uint4, codes), ALL_ENTRIES, codes);

/* In a kernel with BATCH and a `file`. */
#define PIECES(stage)                                                                                                  \
    (DECLINED_BEFORE(stage) ? 0 : divide_up(SCRATCH(uint, ends)[file->intervals - 1], file->piece_bits))
#define READ_BITS(from, end, state, tally, findings)                                                                   \
    read_bits(file, input, scratch, (local const ushort *)codes, from, end, state, tally, findings)
#define START_OF(piece) ((piece) * (uint)file->piece_bits)
#define READ_PIECE(piece, state, tally, findings)                                                                      \
    READ_BITS(START_OF(piece), START_OF((piece) + 1), state, tally, findings)

/* What a reader notes on its way. Guessing and settling may each take half of a batch's `patience`, counted in the
 * steps of their slowest readers. */
typedef struct {
    uint steps;      /* its look-ups */
    uint unit_start; /* with WALKS, the last that it passed */
    bool damaged;    /* with INDEXES, whether the host would throw */
} Findings;

INLINE uint interval_at(global const uint *ends, uint count, uint at) {
    uint low = 0;
    while (low < count) {
        uint middle = (low + count) / 2;
        bool over = ends[middle] <= at;
        low = over ? middle + 1 : low;
        count = over ? count : middle;
    }
    return low;
}

/* Returns how many runs of empty units lie whole between `at` and `stop`. */
INLINE uint empty_runs(global const JpegFile *file, global const uint *stream, uint at, uint stop) {
    uint bits = file->empty_bits;
    uint runs = 0;
    for (; bits != 0 && at + bits <= stop; at += bits, runs++) {
        ulong next = upsample(next_bits(window_at(stream, at), at), next_bits(window_at(stream, at + 32), at));
        if ((next ^ (ulong)file->empty_run) >> (64 - bits) != 0) {
            break;
        }
    }
    return runs;
}

/* Adds to `tally` the symbols that start before `end`, and returns the state there.
 *
 * With WALKS, it leaps over flat areas, in which readers need never fall into step. With INDEXES, it takes the tally of
 * all that came before, and fills the `index`. */
INLINE uint read_bits(global const JpegFile *file, global const uchar *input, global uchar *scratch,
                      local const ushort *codes, uint from, uint end, uint state, uint4 *tally, Findings *findings) {
    global const uint *stream = SCRATCH(uint, stream);
    global const uint *ends = SCRATCH(uint, ends);
    uint first_blue = file->luma_across * file->luma_down;
    uint first_red = first_blue + (uint)(file->chroma_across * file->chroma_down);
    uint unit_blocks = 2 * first_red - first_blue;
    /* Two bits for each block of a unit say which component it is of. */
    uint components = (0x55555u << 2 * first_blue) + (0x55555u << 2 * first_red);
    uint intervals = file->intervals;

    uint at = from + (state & 31);
    uint place = state >> 5 & 63;
    uint block = state >> 11;
    uint4 sums = *tally;
    uint interval = interval_at(ends, intervals, at);
    uint limit = interval < intervals ? ends[interval] : 0;
    uint last_block = min((interval + 1) * (uint)file->interval_blocks, (uint)file->blocks);

    /* Written out in the loop's test, this lets LLVM make a loop with two entries, on which PoCL ends the process. */
    uint horizon = min(end, limit);
    while (at < horizon) {
        /* Neighbouring work-items load each word at the same time, and so wait for memory together. */
        ulong window = window_at(stream, at);
        uint stop = min((at | 31) + 1, horizon);
        do {
            uint component = components >> 2 * block & 3;
            uint next = next_bits(window, at);
            uint entry = look_up(codes + (2 * component + (place != 0)) * ENTRIES, next);
            uint stride = codes[FIRST_STRIDE + component * STRIDES + (next >> (32 - SHORT_BITS))];
            /* All of a stride's symbols must be this block's, and start before the horizon. */
            bool fits = (place != 0) & (place + STEP_OF(stride) % 64 < 64) & (at + SHORT_BITS <= horizon);
            entry = (fits & (stride != 0)) ? stride : entry;
            if (entry == 0) {
                entry = search_code(TABLE_OF(input + file->tables, component, place != 0), place == 0, next >> 16, 16);
#if INDEXES
                findings->damaged |= entry == NO_CODE && (sums.x & ~AFRESH) < last_block;
#endif
            }
            at += BITS_OF(entry);
            if (place == 0) {
                uint difference = value_of(entry, next);
                sums.y += component == 0 ? difference : 0;
                sums.z += component == 1 ? difference : 0;
                sums.w += component == 2 ? difference : 0;
#if INDEXES
                if ((sums.x & ~AFRESH) < last_block) {
                    uint dc = component == 0 ? sums.y : component == 1 ? sums.z : sums.w;
                    SCRATCH(uint2, index)[sums.x & ~AFRESH] = (uint2)(at, dc);
                }
#endif
            }
            place += STEP_OF(entry);
            if (place >= 64) {
                place = 0;
                block = block + 1 == unit_blocks ? 0 : block + 1;
                sums.x++;
#if WALKS
                uint runs = block == 0 ? empty_runs(file, stream, at, horizon) : 0;
                at += runs * (uint)file->empty_bits;
                sums.x += runs * (uint)file->empty_blocks;
                findings->steps += runs;
                findings->unit_start = block == 0 ? at : findings->unit_start;
                stop = runs == 0 ? stop : at;
#endif
            }
            findings->steps++;
        } while (at < stop);

        /* An interval is padded to a whole byte, so its last symbol may be no symbol at all. */
        if (at >= limit) {
            uint ended = limit;
            limit = ++interval < intervals ? ends[interval] : 0;
#if INDEXES
            uint whole_blocks = (sums.x & ~AFRESH) - (at > ended && place == 0);
            findings->damaged |= whole_blocks < last_block || limit == ended;
#endif
            at = ended;
            place = 0;
            block = 0;
            sums = (uint4)(AFRESH | last_block, 0, 0, 0);
            last_block = min(last_block + (uint)file->interval_blocks, (uint)file->blocks);
            horizon = min(end, limit);
        }
    }
    *tally = sums;
    return at < end ? 0 : STATE(at - end, place, block);
}
