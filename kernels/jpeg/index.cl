/* Each work-item reads one piece for the last time. For each block that starts there, the `index` gets the bit at which
 * its AC coefficients start, and its DC coefficient. */

#define INDEXES 1
#include "jpeg/pieces.cl"

KERNEL jpeg_index(BATCH) {
    DECLARE_CODES
    FIND_FILE(BY_PIECES)
    LOAD_CODES
    barrier(CLK_LOCAL_MEM_FENCE);
    uint piece = group * GROUP_SIZE + me;
    if (piece < PIECES(INDEXING)) {
        uint4 tally = SCRATCH(uint4, tallies)[piece];
        Findings findings = {0, 0, false};
        READ_PIECE(piece, SCRATCH(uint2, states)[piece].x, &tally, &findings);
        if (findings.damaged) {
            DECLINE(INDEXING);
        }
    }
}
