/* One group for each file makes every piece start where the one before it ended, which proves them all right. It then
 * replaces each piece's tally by the total of those before it.
 *
 * A work-item walks through a range of pieces, and reads again those that disagree. At first all do so at once. Later
 * only the first that disagrees does, since the others may be passing on a wrong state without end. A file that takes
 * more steps than the batch has `patience` for is declined. */

#define WALKS 1
#include "jpeg/pieces.cl"

#define ROUNDS_AT_ONCE 4

/* What the barriers and loads cost, in steps. */
#define ROUND_EFFORT 16
#define PIECE_EFFORT 24

KERNEL jpeg_settle(BATCH) {
    DECLARE_CODES
    local uint4 totals[GROUP_SIZE];
    volatile local uint first_wrong;
    volatile local uint spent;
    global const JpegFile *file = FILES + get_group_id(0);
    uint me = get_local_id(0);
    LOAD_CODES
    global uint2 *states = SCRATCH(uint2, states);
    global uint4 *tallies = SCRATCH(uint4, tallies);
    uint pieces = PIECES(SETTLING);
    uint range = divide_up(pieces, GROUP_SIZE);
    uint first = min(me * range, pieces);
    uint end = min(first + range, pieces);
    uint allowed = max(patience - guessing_rounds(file, patience) * STEPS_OF_ROUND(file), patience / 2);
    if (me == 0) {
        first_wrong = GROUP_SIZE;
        spent = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint round = 0;
    uint leader;
    uint effort;
    do {
        uint start = first == 0 || first == end ? 0 : states[first - 1].y;
        bool wrong = first < end && (round == 0 || states[first].x != start);
        if (wrong) {
            atomic_min(&first_wrong, me);
        }
        effort = spent + ROUND_EFFORT;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        leader = first_wrong;
        if (wrong && (round < ROUNDS_AT_ONCE || me == leader)) {
            for (uint piece = first; piece < end && effort <= allowed; piece++) {
                uint2 known = states[piece];
                if (known.x != start) {
                    uint4 tally = 0;
                    effort += PIECE_EFFORT;
                    known = (uint2)(start, READ_PIECE(piece, start, &tally, &effort, 0));
                    states[piece] = known;
                    tallies[piece] = tally;
                } else if (round > 0) {
                    break;
                }
                start = known.y;
            }
            atomic_max(&spent, effort);
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        effort = spent;
        if (me == 0) {
            first_wrong = GROUP_SIZE;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        round++;
    } while (leader < GROUP_SIZE && effort <= allowed);
    if (me == 0 && effort > allowed) {
        DECLINE(SETTLING);
    }

    uint4 total = 0;
    for (uint piece = first; piece < end; piece++) {
        total = then(total, tallies[piece]);
    }
    total = total_before(total, totals);
    for (uint piece = first; piece < end; piece++) {
        uint4 own = tallies[piece];
        tallies[piece] = total;
        total = then(total, own);
    }
}
