/* A work-item reads the coefficients of one wanted block and transforms them to samples, so that no coefficient goes to
 * global memory. A group's blocks are all of one component.
 *
 * The transform is libjpeg's accurate one in integers. Its SIMD forms agree with that only while nothing overflows, so
 * a file with values far beyond a picture's is declined. */

#include "jpeg/codes.cl"
#include "jpeg/planes.cl"

/* Below this sum of the coefficients' sizes, nothing here overflows. Then the samples show whether libjpeg would. */
#define MOST_WEIGHT 16383
#define SAMPLE_RANGE 1024

#define EACH_OF_EIGHT(i) _Pragma("unroll") for (int i = 0; i < 8; i++)

/* Returns where in a block the coefficient at `place` of the zigzag lies. The second half mirrors the first. */
INLINE uint position_of(uint place) {
    uint rank = min(place, 63 - place);
    uint diagonal = 0;
    while (rank > diagonal) {
        rank -= ++diagonal;
    }
    uint row = diagonal % 2 == 1 ? rank : diagonal - rank;
    uint position = 8 * row + diagonal - row;
    return place < 32 ? position : 63 - position;
}

/* Transforms eight values that lie `apart`. The factors are cosines with 13 fractional bits, as libjpeg rounds them. */
INLINE void transform(int *values, int apart, int shift) {
    int v[8];
    EACH_OF_EIGHT(i) {
        v[i] = values[i * apart];
    }
    int sum = 8192 * (v[0] + v[4]) + (1 << (shift - 1));
    int difference = 8192 * (v[0] - v[4]) + (1 << (shift - 1));
    int outer = 10703 * v[2] + 4433 * v[6];
    int inner = 4433 * v[2] - 10704 * v[6];
    int even[4] = {sum + outer, difference + inner, difference - inner, sum - outer};
    int odd[4] = {
        11363 * v[1] + 9633 * v[3] + 6437 * v[5] + 2260 * v[7], 9633 * v[1] - 2259 * v[3] - 11362 * v[5] - 6436 * v[7],
        6437 * v[1] - 11362 * v[3] + 2261 * v[5] + 9633 * v[7], 2260 * v[1] - 6436 * v[3] + 9633 * v[5] - 11363 * v[7]};
    EACH_OF_EIGHT(i) {
        values[i * apart] = (i < 4 ? even[i] + odd[i] : even[7 - i] - odd[7 - i]) >> shift;
    }
}

/* Fills a block of zeros, whose coefficients lie GROUP_SIZE apart, and returns the sum of their sizes. `places` has a
 * quantiser and a position for each place of the zigzag. As in libjpeg, a run that passes the end puts its value last.
 */
INLINE uint read_block(global const uint *stream, uint2 entry_of_index, local const ushort *codes,
                       global const uchar *table, local const uint *places, local short *block) {
    uint at = entry_of_index.x;
    int dc = (short)entry_of_index.y * (int)(places[0] >> 8);
    block[0] = dc;
    uint weight = abs(dc);
    for (uint place = 0; place < 63;) {
        uint next = next_bits(window_at(stream, at), at);
        uint entry = look_up(codes, next);
        if (entry == 0) {
            entry = search_code(table, false, next >> 16, 16);
        }
        at += BITS_OF(entry);
        place += STEP_OF(entry);
        uint found = places[min(place, 63u)];
        int coefficient = value_of(entry, next) * (int)(found >> 8);
        block[(found & 63) * GROUP_SIZE] = coefficient;
        weight += min(abs(coefficient), MOST_WEIGHT + 1u);
    }
    return weight;
}

/* Returns whether the samples were in range. */
INLINE bool write_block(local const short *block, global uchar *to, uint row) {
    int values[64];
    EACH_OF_EIGHT(x) {
        EACH_OF_EIGHT(y) {
            values[8 * y + x] = block[(8 * y + x) * GROUP_SIZE];
        }
        transform(values + x, 8, 11);
    }
    uint reach = 0;
    EACH_OF_EIGHT(y) {
        transform(values + 8 * y, 1, 18);
        uint words[2] = {0, 0};
        EACH_OF_EIGHT(x) {
            reach |= values[8 * y + x] + SAMPLE_RANGE / 2;
            words[x / 4] |= (uint)clamp(values[8 * y + x] + 128, 0, 255) << 8 * (x % 4);
        }
        *(global uint2 *)(to + y * row) = (uint2)(words[0], words[1]);
    }
    return reach < SAMPLE_RANGE;
}

KERNEL jpeg_blocks(BATCH) {
    local uint4 codes[ENTRIES / 8];
    local uint places[64];
    local short blocks[64 * GROUP_SIZE];
    FIND_FILE(BY_BLOCKS)
    uint units = file->unit_columns * file->unit_rows;
    uint luma_blocks = file->luma_across * file->luma_down;
    uint chroma_blocks = file->chroma_across * file->chroma_down;
    uint luma_groups = divide_up(units * luma_blocks, GROUP_SIZE);
    uint chroma_groups = divide_up(units * chroma_blocks, GROUP_SIZE);
    uint component = (group >= luma_groups) + (group >= luma_groups + chroma_groups);
    group -= component == 0 ? 0 : luma_groups + (component - 1) * chroma_groups;

    load_codes(SCRATCH(uint4, codes) + (2 * component + 1) * ENTRIES / 8, ENTRIES, codes);
    if (me < 64) {
        /* The first byte says whether each has two bytes or one. */
        global const uchar *given = TABLE_OF(input + file->tables, component, QUANTISERS);
        uint quantiser = given[0] >> 4 != 0 ? given[2 * me + 1] << 8 | given[2 * me + 2] : given[me + 1];
        places[me] = quantiser << 8 | position_of(me);
    }
    for (int position = 0; position < 64; position++) {
        blocks[position * GROUP_SIZE + me] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    SamplePlane plane = plane_of(file, scratch, component);
    uint x = (group * GROUP_SIZE + me) % (plane.row / 8);
    uint y = (group * GROUP_SIZE + me) / (plane.row / 8);
    if (y < plane.down * (uint)file->unit_rows && !DECLINED_BEFORE(TRANSFORMING)) {
        /* A unit has one or two blocks each way. */
        uint unit = ((uint)file->top_unit + (y >> (plane.down - 1))) * (uint)file->units_across +
                    (uint)file->left_unit + (x >> (plane.across - 1));
        uint within = plane.first_block + (y & (plane.down - 1)) * plane.across + (x & (plane.across - 1));
        uint2 entry = SCRATCH(uint2, index)[unit * (luma_blocks + 2 * chroma_blocks) + within];
        uint weight = read_block(SCRATCH(uint, stream), entry, (local const ushort *)codes,
                                 TABLE_OF(input + file->tables, component, 1), places, blocks + me);
        if (weight > MOST_WEIGHT || !write_block(blocks + me, plane.samples + 8 * (y * plane.row + x), plane.row)) {
            DECLINE(TRANSFORMING);
        }
    }
}
