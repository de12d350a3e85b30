/* Running totals over a group's work-items. A tally is four counts. */
#pragma once

#include "lib/types.cl"

/* Set in a tally's first count, this says that it replaces what came before. */
#define AFRESH 0x80000000u

INLINE uint4 then(uint4 before, uint4 next) {
    return (next.x & AFRESH) != 0 ? next : before + next;
}

/* Returns the total of the work-items before this one, and leaves the group's in the last of `totals`. The whole group
 * calls it. */
INLINE uint4 total_before(uint4 mine, volatile local uint4 *totals) {
    uint me = get_local_id(0);
    totals[me] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint gap = 1; gap < GROUP_SIZE; gap *= 2) {
        mine = then(me >= gap ? totals[me - gap] : (uint4)0, mine);
        barrier(CLK_LOCAL_MEM_FENCE);
        totals[me] = mine;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return me > 0 ? totals[me - 1] : (uint4)0;
}
