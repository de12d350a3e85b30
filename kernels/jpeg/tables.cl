/* A group makes one table of codes, and that of its strides: each component of each file has a group for DC and one for
 * AC. */

#include "jpeg/codes.cl"

INLINE uint stride_of(local const ushort *codes, uint first_bits) {
    uint bits = 0;
    uint step = 0;
    bool goes_on = true;
    while (goes_on) {
        uint entry = codes[first_bits << bits & (STRIDES - 1)];
        bool ends_block = STEP_OF(entry) == 64;
        bool whole = entry != 0 && bits + BITS_OF(entry) - VALUE_BITS_OF(entry) <= SHORT_BITS;
        bool taken = whole && (ends_block || step + STEP_OF(entry) < 64);
        bits += taken ? BITS_OF(entry) : 0;
        step += taken ? STEP_OF(entry) : 0;
        goes_on = taken && !ends_block && bits < SHORT_BITS;
    }
    return ENTRY(bits, step, 0);
}

KERNEL jpeg_tables(BATCH) {
    local ushort short_codes[STRIDES];
    global const JpegFile *file = FILES + (uint)get_group_id(0) / (2 * COMPONENTS);
    uint number = (uint)get_group_id(0) % (2 * COMPONENTS);
    bool is_dc = number % 2 == 0;
    uint me = get_local_id(0);
    if (number == 0 && me < VERDICTS) {
        VERDICTS_OF_FILE[me] = 0;
    }
    global const uchar *given = TABLE_OF(input + file->tables, number / 2, number % 2);
    for (uint at = me; at < ENTRIES; at += GROUP_SIZE) {
        bool is_short = at < SHORT_ENTRIES;
        uint next16 = is_short ? at << (16 - SHORT_BITS) : at - SHORT_ENTRIES + FIRST_LONG;
        uint entry = search_code(given, is_dc, next16, is_short ? SHORT_BITS : 16);
        SCRATCH(ushort, codes)[number * ENTRIES + at] = entry == NO_CODE ? 0 : entry;
        if (at < STRIDES) {
            short_codes[at] = is_short ? entry : 0;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint at = me; at < STRIDES && !is_dc; at += GROUP_SIZE) {
        SCRATCH(ushort, codes)[FIRST_STRIDE + number / 2 * STRIDES + at] = stride_of(short_codes, at);
    }
}
