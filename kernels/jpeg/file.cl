/* Decodes a batch of sequential JPEG files to libjpeg-turbo's pixels. This file has what all the launches share.
 *
 * A file's data is a stream of Huffman-coded symbols. They make blocks of 8 x 8 coefficients, and a few blocks of each
 * component make a unit, which covers 8 or 16 pixels each way. Restart markers may cut the stream into intervals, each
 * of which starts afresh at a whole byte. Nothing else tells where a symbol starts, which is the difficulty.
 *
 *   tables.cl    jpeg_tables                makes a look-up table of each Huffman table
 *   unstuff.cl   jpeg_count, jpeg_unstuff   take the markers and the stuffed bytes out of the stream
 *   guess.cl     jpeg_guess                 finds, almost surely, in what state each piece of the stream starts
 *   settle.cl    jpeg_settle                makes that certain, and counts the blocks before each piece
 *   index.cl     jpeg_index                 notes where each block starts, and checks the stream
 *   blocks.cl    jpeg_blocks                turns the wanted blocks into samples
 *   colour.cl    jpeg_colour                turns those into upright RGB
 *
 * A kernel that finds a file odd or slow declines it. Later ones pass it over, and the host decodes it. */
#pragma once

#include "lib/types.cl"

/* The ways in which launches share out a file among groups. */
#define BY_CHUNKS 0
#define BY_PIECES 1
#define BY_BLOCKS 2
#define BY_TILES 3

/* The input starts with one of these for each file. */
typedef struct {
    long first_groups[4];
    long tables, data, data_bytes; /* in the input; the data has a zero before it, and an end marker at its end */
    long width, height;
    long luma_across, luma_down, chroma_across, chroma_down; /* the blocks of a unit; a grey file has no chroma */
    long units_across, blocks, interval_blocks, intervals;
    long piece_bits;
    long empty_run, empty_bits, empty_blocks; /* the code of some units that change nothing, from the top bit down */
    long left_unit, top_unit, unit_columns, unit_rows; /* the units that become samples */
    long left, top, columns, rows;                     /* the wanted pixels' corner as stored, and their upright size */
    long transposed, mirror_x, mirror_y;
    long out, out_row;
    long codes, counts, stream, ends, states, tallies, index, samples; /* in the scratch memory */
} JpegFile;

#define BATCH                                                                                                          \
    global const uchar *restrict input, int file_count, int patience, global uchar *restrict scratch,                  \
        global int *restrict verdicts
#define FILES ((global const JpegFile *)input)
#define SCRATCH(T, field) ((global T *)(scratch + file->field))

/* Each kernel that can decline a file has a verdict of its own, so that it never reads what it may be writing. */
#define UNSTUFFING 0
#define SETTLING 1
#define INDEXING 2
#define TRANSFORMING 3
#define VERDICTS 4
#define VERDICTS_OF_FILE (verdicts + VERDICTS * (file - FILES))
#define DECLINE(stage) atomic_or(VERDICTS_OF_FILE + (stage), 1)
#define DECLINED_BEFORE(stage) any_declined(VERDICTS_OF_FILE, stage)

INLINE bool any_declined(global const int *verdicts, int count) {
    int any = 0;
    for (int stage = 0; stage < count; stage++) {
        any |= verdicts[stage];
    }
    return any != 0;
}

/* Declares this group's `file`, and its number among that file's groups. */
#define FIND_FILE(sharing)                                                                                             \
    global const JpegFile *file = file_of_group(FILES, file_count, sharing);                                           \
    uint group = get_group_id(0) - file->first_groups[sharing];                                                        \
    uint me = get_local_id(0);

INLINE global const JpegFile *file_of_group(global const JpegFile *files, int count, int sharing) {
    while (count > 1) {
        int half_count = count / 2;
        files += (uint)files[half_count].first_groups[sharing] <= (uint)get_group_id(0) ? half_count : 0;
        count -= half_count;
    }
    return files;
}

/* The input has three tables for each component, as the file gives them: for DC, for AC, and the quantisers. */
#define COMPONENTS 3
#define TABLE_BYTES 272
#define TABLE_OF(tables, component, kind) ((tables) + TABLE_BYTES * (3 * (component) + (kind)))
#define QUANTISERS 2

INLINE uint divide_up(uint count, uint size) {
    return (count + size - 1) / size;
}
