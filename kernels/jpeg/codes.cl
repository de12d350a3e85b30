/* How a Huffman code is looked up. A symbol is a code, and then the bits of a value. */
#pragma once

#include "jpeg/file.cl"

/* An entry has a symbol's length, how far it steps through the block, and the length of its value. */
#define ENTRY(bits, step, value_bits) ((bits) | (value_bits) << 5 | (step) << 9)
#define BITS_OF(entry) ((entry)&31)
#define VALUE_BITS_OF(entry) ((entry) >> 5 & 15)
#define STEP_OF(entry) ((entry) >> 9)

/* No symbol has this entry, as a value of 15 bits needs a code before it. */
#define NO_CODE ENTRY(15, 1, 15)

/* The first 10 bits find most codes. Long ones nearly all start with seven ones, and those have an entry for every 16
 * bits. The entry of any other is 0. */
#define SHORT_BITS 10
#define FIRST_LONG 0xfe00
#define SHORT_ENTRIES (FIRST_LONG >> (16 - SHORT_BITS))
#define ENTRIES 1536

/* After a file's tables of codes, each component has one of strides. A stride is all the AC symbols whose codes lie in
 * the next SHORT_BITS, as one entry with no value, or 0. Its step is 64 more if it has the block's end. */
#define STRIDES (1 << SHORT_BITS)
#define FIRST_STRIDE (2 * COMPONENTS * ENTRIES)
#define ALL_ENTRIES (FIRST_STRIDE + COMPONENTS * STRIDES)

/* Searches a table as the file gives it: the number of codes of each length, and then their meanings. */
static inline uint search_code(global const uchar *table, bool is_dc, uint next16, uint longest) {
    uint first_code = 0;
    uint first_meaning = 0;
    for (uint bits = 1; bits <= longest; bits++) {
        uint count = table[bits - 1];
        uint rank = (next16 >> (16 - bits)) - first_code;
        if (rank < count) {
            uint meaning = table[16 + ((first_meaning + rank) & 255)];
            uint zeros = is_dc ? 0 : meaning >> 4;
            uint value_bits = meaning & 15;
            bool ends_block = !is_dc && value_bits == 0 && zeros != 15;
            return ENTRY(bits + value_bits, ends_block ? 64 : zeros + 1, value_bits);
        }
        first_code = (first_code + count) << 1;
        first_meaning += count;
    }
    return longest == 16 ? NO_CODE : 0;
}

/* Returns the entry for the stream's next 32 bits, or 0 if that needs a search. */
INLINE uint look_up(local const ushort *codes, uint next) {
    return codes[max((int)(next >> (32 - SHORT_BITS)), (int)(next >> 16) - FIRST_LONG + SHORT_ENTRIES)];
}

/* A value whose first bit is 0 is negative. */
INLINE int value_of(uint entry, uint next) {
    uint range = (1u << VALUE_BITS_OF(entry)) - 1;
    uint bits = next >> (32 - BITS_OF(entry)) & range;
    return bits > range / 2 ? bits : bits - range;
}

/* The whole group calls it, before a barrier. */
INLINE void load_codes(global const uint4 *from, uint entries, local uint4 *to) {
    for (uint at = get_local_id(0); at < entries / 8; at += GROUP_SIZE) {
        to[at] = from[at];
    }
}

/* The word of the stream that has the bit `at`, and the next. */
INLINE ulong window_at(global const uint *stream, uint at) {
    return upsample(stream[at / 32], stream[at / 32 + 1]);
}

INLINE uint next_bits(ulong window, uint at) {
    return window << (at % 32) >> 32;
}
