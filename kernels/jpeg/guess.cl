/* Each work-item reads one piece from a guessed state. Then, round after round, those whose start is not the end of
 * the piece before read theirs again from there, until all agree. This is Weissenberger and Schmidt's method.
 *
 * A group first reads the LEAD pieces before its own, so that it nearly always agrees with the group before it too. It
 * leaves each piece's two `states`, and its tally. */

#include "jpeg/pieces.cl"

#define MOST_ROUNDS 32

KERNEL jpeg_guess(BATCH) {
    DECLARE_CODES
    volatile local ushort finishes[GROUP_SIZE];
    volatile local int last_busy_round;
    FIND_FILE(BY_PIECES)
    LOAD_CODES
    /* Before the stream's start, the number wraps round to a piece that is not there. */
    uint piece = group * (GROUP_SIZE - LEAD) + me - LEAD;
    bool present = piece < PIECES(SETTLING);
    /* A symbol has four or five bits, and half of the patience is for jpeg_settle. */
    int rounds = clamp(2 * patience / (int)file->piece_bits, 2, MOST_ROUNDS);
    if (me == 0) {
        last_busy_round = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint start = 0;
    uint finish = 0;
    uint4 tally = 0;
    bool pending = present;
    int round = 0;
    do {
        if (pending) {
            tally = 0;
            finish = READ_PIECE(piece, start, &tally, 0, 0);
        }
        finishes[me] = finish;
        barrier(CLK_LOCAL_MEM_FENCE);
        round++;
        pending = present && me > 0 && round < rounds && finishes[me - 1] != start;
        if (pending) {
            start = finishes[me - 1];
            last_busy_round = round;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (last_busy_round == round);

    if (present && me >= LEAD) {
        SCRATCH(uint2, states)[piece] = (uint2)(start, finish);
        SCRATCH(uint4, tallies)[piece] = tally;
    }
}
