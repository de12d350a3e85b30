/* Makes the `stream` of a file's data, and notes the bit at which each interval `ends`. In the data, a byte of 255 has
 * a stuffed zero after it, or else it starts a marker. A marker ends an interval, and any but a restart marker ends the
 * data.
 *
 * A group takes a chunk, and a work-item 16 bytes of it. jpeg_count tallies each chunk's kept bytes, restart markers
 * and other markers, so that jpeg_unstuff knows where each byte goes. */

#include "jpeg/file.cl"
#include "jpeg/tally.cl"

#define SHARE 16
#define FIRST_RESTART 0xd0

/* Each has a bit for each of a work-item's bytes. A marker's is at its second byte. */
typedef struct {
    uint kept, restarts, others;
} ByteKinds;

INLINE uint byte_of(uint4 words, int at) {
    return (at < 4 ? words.x : at < 8 ? words.y : at < 12 ? words.z : words.w) >> 8 * (at % 4) & 255;
}

INLINE ByteKinds classify(global const uchar *data, uint first, uint data_bytes, uint4 *words) {
    ByteKinds kinds = {0, 0, 0};
    *words = 0;
    if (first >= data_bytes) {
        return kinds;
    }
    global const uchar *mine = data + first;
    *words = *(global const uint4 *)mine;
    uint full = 0;
    uint zero = (uint)(mine[SHARE] == 0) << SHARE;
#pragma unroll
    for (int at = 0; at < SHARE; at++) {
        uint level = byte_of(*words, at);
        full |= (uint)(level == 255) << at;
        zero |= (uint)(level == 0) << at;
        kinds.restarts |= (uint)((level & ~7u) == FIRST_RESTART) << at;
    }
    uint all = (1u << SHARE) - 1;
    uint seconds = (full << 1 | (mine[-1] == 255)) & ~full & all;
    kinds.kept = (full & zero >> 1) | (~full & ~seconds & all);
    kinds.others = seconds & ~zero & ~kinds.restarts;
    kinds.restarts &= seconds;
    return kinds;
}

INLINE uint4 tally_of(ByteKinds kinds) {
    return (uint4)(popcount(kinds.kept), popcount(kinds.restarts), popcount(kinds.others), 0);
}

KERNEL jpeg_count(BATCH) {
    local uint4 totals[GROUP_SIZE];
    FIND_FILE(BY_CHUNKS)
    uint4 words;
    uint4 mine = tally_of(classify(input + file->data, (group * GROUP_SIZE + me) * SHARE, file->data_bytes, &words));
    uint4 before = total_before(mine, totals);
    if (me == GROUP_SIZE - 1) {
        SCRATCH(uint4, counts)[group] = before + mine;
    }
}

KERNEL jpeg_unstuff(BATCH) {
    local uint4 earlier_chunks[GROUP_SIZE];
    local uint4 totals[GROUP_SIZE];
    FIND_FILE(BY_CHUNKS)
    uint4 earlier = 0;
    for (uint chunk = me; chunk < group; chunk += GROUP_SIZE) {
        earlier += SCRATCH(uint4, counts)[chunk];
    }
    total_before(earlier, earlier_chunks);
    uint first = (group * GROUP_SIZE + me) * SHARE;
    uint4 words;
    ByteKinds kinds = classify(input + file->data, first, file->data_bytes, &words);
    uint4 before = total_before(tally_of(kinds), totals) + earlier_chunks[GROUP_SIZE - 1];

    /* Nothing counts that comes after the end of the data. */
    uint counted = before.z != 0 ? 0 : kinds.others ^ (kinds.others - 1);
    global uchar *stream = SCRATCH(uchar, stream);
    uint to = before.x;
#pragma unroll
    for (int at = 0; at < SHARE; at++) {
        if ((kinds.kept & counted) >> at & 1) {
            /* A word's first byte is its highest. */
            stream[to++ ^ 3] = byte_of(words, at);
        }
    }

    uint intervals = file->intervals;
    uint interval = before.y;
    for (uint markers = (kinds.restarts | kinds.others) & counted; markers != 0 && interval < intervals; interval++) {
        uint lower = ~markers & (markers - 1);
        uint end = before.x + popcount(kinds.kept & lower);
        SCRATCH(uint, ends)[interval] = 8 * end;
        uint marker = input[file->data + first + popcount(lower)];
        if (end == 0 || (interval + 1 < intervals && marker != FIRST_RESTART + interval % 8)) {
            DECLINE(UNSTUFFING);
        }
        markers &= markers - 1;
    }
}
