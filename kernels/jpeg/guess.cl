/* Each work-item reads one piece from a guessed state. Then, round after round, those whose start is not the end of
 * the piece before read theirs again from there, until all agree. This is Weissenberger and Schmidt's method.
 *
 * A group first reads the LEAD pieces before its own, so that it nearly always agrees with the group before it too. It
 * leaves each piece's two `states`, and its tally. */

#include "jpeg/pieces.cl"

#define MOST_ROUNDS 32

KERNEL jpeg_guess(BATCH) {
    DECLARE_CODES
    volatile local ushort starts[GROUP_SIZE];
    volatile local ushort finishes[GROUP_SIZE];
    volatile local ushort queue[GROUP_SIZE];
    volatile local uint ever_queued;
    volatile local uint spent;
    FIND_FILE(BY_PIECES)
    LOAD_CODES
    /* Before the stream's start, a number wraps round to that of a piece that is not there. */
    uint first = group * (GROUP_SIZE - LEAD) - LEAD;
    uint pieces = PIECES(SETTLING);

    starts[me] = 0;
    finishes[me] = 0;
    queue[me] = me;
    if (me == 0) {
        ever_queued = 0;
        spent = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    /* Work-items run in lockstep with their neighbours, so the first ones take all the pieces that are left. */
    uint queued = GROUP_SIZE;
    uint queued_before = 0;
    uint steps = 0;
    int rounds = 0;
    do {
        uint taken = queue[me];
        if (me < queued && first + taken < pieces) {
            uint4 unused = 0;
            Findings findings = {steps, 0, false};
            finishes[taken] = READ_PIECE(first + taken, starts[taken], &unused, &findings);
            atomic_max(&spent, findings.steps);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        steps = spent;
        if (me > 0 && first + me < pieces && finishes[me - 1] != starts[me]) {
            starts[me] = finishes[me - 1];
            queue[atomic_inc(&ever_queued) - queued_before] = me;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        queued = ever_queued - queued_before;
        queued_before += queued;
        queued = ((++rounds < MOST_ROUNDS) & (steps < (uint)patience / 2)) ? queued : 0;
    } while (queued > 0);

    /* A tally makes reading half as slow again, so it is taken only once. */
    if (me >= LEAD && first + me < pieces) {
        uint4 tally = 0;
        Findings unused = {0, 0, false};
        uint start = starts[me];
        SCRATCH(uint2, states)[first + me] = (uint2)(start, READ_PIECE(first + me, start, &tally, &unused));
        SCRATCH(uint4, tallies)[first + me] = tally;
    }
}
