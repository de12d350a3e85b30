/* One group for each file makes every piece start where the one before it ended, which proves them all right. It then
 * replaces each piece's tally by the total of those before it.
 *
 * A work-item walks through a range of pieces, and reads again those that disagree. At first all do so at once. Later
 * only the leader does, which is the first that disagrees, since the others may be passing on a wrong state without
 * end. If a flat area goes on from where the leader stopped, the work-items within it can count on from there, and so
 * all walk at once again. A file that takes more steps than the batch has `patience` for is declined. */

#define WALKS 1
#include "jpeg/pieces.cl"

#define ROUNDS_AT_ONCE 2

/* What the barriers and loads cost, in steps. */
#define ROUND_EFFORT 16
#define PIECE_EFFORT 24

KERNEL jpeg_settle(BATCH) {
    DECLARE_CODES
    local uint4 totals[GROUP_SIZE];
    volatile local uint first_wrong;
    volatile local uint first_rough;
    volatile local uint leaders_unit;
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
    uint run_bits = file->empty_bits;
    uint allowed = patience / 2;
    if (me == 0) {
        first_wrong = GROUP_SIZE;
        first_rough = GROUP_SIZE;
        leaders_unit = 0;
        spent = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint round = 0;
    uint leader = 0;
    uint unit = 0;
    uint effort = 0;
    do {
        Findings findings = {effort + ROUND_EFFORT, 0, false};
        uint start = first == 0 || first == end ? 0 : states[first - 1].y;
        bool wrong = first < end && (round == 0 || states[first].x != start);
        if (wrong) {
            atomic_min(&first_wrong, me);
        }

        bool may_be_flat = unit != 0 && run_bits != 0 && me > leader && first < end;
        if (may_be_flat) {
            unit += sub_sat(START_OF(first), unit) / run_bits * run_bits;
            uint runs = empty_runs(file, SCRATCH(uint, stream), unit,
                                   min(START_OF(end) + run_bits, 8 * (uint)file->data_bytes));
            findings.steps += runs;
            if (unit + runs * run_bits < START_OF(end)) {
                atomic_min(&first_rough, me);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        leader = first_wrong;
        bool walks = wrong && (round < ROUNDS_AT_ONCE || me == leader);
        if (may_be_flat && me > leader && me <= first_rough) {
            uint4 unused = 0;
            start = READ_BITS(unit, START_OF(first), 0, &unused, &findings);
            walks = true;
        }
        for (uint piece = first; walks && piece < end && findings.steps <= allowed; piece++) {
            uint2 known = states[piece];
            walks = round == 0 || known.x != start;
            if (known.x != start) {
                uint4 tally = 0;
                findings.steps += PIECE_EFFORT;
                known = (uint2)(start, READ_PIECE(piece, start, &tally, &findings));
                states[piece] = known;
                tallies[piece] = tally;
            }
            start = known.y;
        }
        atomic_max(&spent, findings.steps);
        if (me == leader) {
            leaders_unit = walks ? findings.unit_start : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        unit = leaders_unit;
        effort = spent;
        if (me == 0) {
            first_wrong = GROUP_SIZE;
            first_rough = GROUP_SIZE;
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
