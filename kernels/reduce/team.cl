/* lanes: sums across the work-items of a group that share a vector. The whole group must make each call. */
#pragma once

#include "reduce/sums.cl"

/* Adds as a tree and gives every lane the total. Lanes are `apart` work-items apart. A barrier must come before
 * `shared` is used again. */
INLINE SUM add_lanes(SUM mine, local SUM *shared, int lane, int lanes, int apart) {
    int me = get_local_id(0);
    shared[me] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int half_way = lanes >> 1; half_way > 0; half_way >>= 1) {
        if (lane < half_way) {
            mine += shared[me + half_way * apart];
            shared[me] = mine;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    /* Unless it is volatile, PoCL 7 repeats this load where the value is used, after `shared` has changed. */
    return *(volatile local SUM *)&shared[me - lane * apart];
}

/* Returns `lanes` if any work-item's condition holds, and otherwise 1, which makes add_lanes nearly free. Skipping that
 * call would be simpler, but PoCL miscompiles a barrier under an `if`. `flag` was cleared before an earlier barrier. */
INLINE int lanes_if_any(bool condition, int lanes, local int *flag) {
    if (condition) {
        *flag = 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return *flag != 0 ? lanes : 1;
}
