/* A group makes one look-up table: there is one for DC and one for AC for each component of each file. */

#include "jpeg/codes.cl"

KERNEL jpeg_tables(BATCH) {
    global const JpegFile *file = FILES + (uint)get_group_id(0) / (2 * COMPONENTS);
    uint number = (uint)get_group_id(0) % (2 * COMPONENTS);
    uint me = get_local_id(0);
    if (number == 0 && me < VERDICTS) {
        VERDICTS_OF_FILE[me] = 0;
    }
    global const uchar *given = TABLE_OF(input + file->tables, number / 2, number % 2);
    for (uint at = me; at < ENTRIES; at += GROUP_SIZE) {
        bool is_short = at < SHORT_ENTRIES;
        uint next16 = is_short ? at << (16 - SHORT_BITS) : at - SHORT_ENTRIES + FIRST_LONG;
        uint entry = search_code(given, number % 2 == 0, next16, is_short ? SHORT_BITS : 16);
        SCRATCH(ushort, codes)[number * ENTRIES + at] = entry == NO_CODE ? 0 : entry;
    }
}
