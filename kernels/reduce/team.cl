/* A team is the work-items of a group that share a vector. The whole group must make each of these calls. */
#pragma once

#include "reduce/sums.cl"

/* Adds as a tree and gives every member the total. Members are `apart` work-items apart. A barrier must come before
 * `shared` is used again. */
INLINE SUM add_team(SUM mine, local SUM *shared, int member, int team, int apart) {
    int me = get_local_id(0);
    shared[me] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int half_way = team >> 1; half_way > 0; half_way >>= 1) {
        if (member < half_way) {
            mine += shared[me + half_way * apart];
            shared[me] = mine;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    /* Unless it is volatile, PoCL 7 repeats this load where the value is used, after `shared` has changed. */
    return *(volatile local SUM *)&shared[me - member * apart];
}

/* Returns `team` if any work-item's condition holds, and otherwise 1, which makes add_team nearly free. Skipping that
 * call would be simpler, but PoCL miscompiles a barrier under an `if`. `flag` was cleared before an earlier barrier. */
INLINE int team_if_any(bool condition, int team, local int *flag) {
    if (condition) {
        *flag = 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return *flag != 0 ? team : 1;
}
