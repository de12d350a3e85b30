/* reduce_gpu: `lanes` work-items share each vector (or each pack of vectors), and a group takes `units_per_group`.
 * Neighbouring work-items read neighbouring memory: they are lanes with ROWS, and units without.
 *
 * A work-item keeps its last block of packs in registers, so a normalise whose vectors fit the group reads them once.
 * Longer vectors are written backwards, which reads again first what the cache is likeliest to hold. */

INLINE void fetch_block(const Strand *strand, long block, Held held[BLOCK]) {
    int left = min(strand->steps - block, (long)BLOCK);
#pragma unroll
    for (int i = 0; i < BLOCK; i++) {
        held[i] = 0;
        if (i < left) {
            held[i] = fetch(strand, block + i, count_at(strand, block + i));
        }
    }
}

INLINE PACK sum_block(const Held held[BLOCK]) {
    PACK sum = 0;
#pragma unroll
    for (int i = 0; i < BLOCK; i++) {
        PACK x = WIDEN_HELD(held[i]);
        sum = PLUS_TERM(sum, x);
    }
    return sum;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void reduce_gpu(TENSOR_PARAMETERS, Constants c, Geometry g) {
    local SUM shared[GROUP];
    local int rescale;
    uint me = get_local_id(0);
    int lanes = g.lanes;
    int lane_bits = 31 - clz(lanes);
    uint across = g.units_per_group;
    int apart = ROWS ? 1 : across;
    int lane = ROWS ? me & (lanes - 1) : me / across;
    long unit = (long)get_group_id(0) * across + (ROWS ? me >> lane_bits : me - lane * across);
    bool active = unit < g.units && lane < lanes;
    long row = ROWS ? unit : (ulong)unit / (ulong)g.units_per_row;
    Strand strand = strand_of(TENSORS, &g, row, unit - row * g.units_per_row, lane, lane_bits);
    if (!active) {
        strand.steps = 0;
    }
    if (me == 0) {
        rescale = 0;
    }

    Held held[BLOCK];
    fetch_block(&strand, 0, held);
    PACK mine = sum_block(held);
    long block = 0;
#if LONG_STRANDS
    PACK error = 0;
    while (block + BLOCK < strand.steps) {
        block += BLOCK;
        fetch_block(&strand, block, held);
        KAHAN_ADD(PACK, mine, error, sum_block(held))
    }
#endif
    SUM sum = add_lanes(fold(mine), shared, lane, lanes, apart);
    SUM scale = scale_for(sum, &c);
    if (any_in_group(active && ANY(scale != 1), &rescale)) {
        SUM again = ANY(scale != 1) ? sum_rescaled(&strand, scale) : (SUM)0;
        sum = settle(sum, add_lanes(again, shared, lane, lanes, apart), scale);
    }

#ifdef NORMALIZE
    Factors factors = factors_for(sum, scale, &c);
    while (true) {
        int left = min(strand.steps - block, (long)BLOCK);
#pragma unroll
        for (int i = 0; i < BLOCK; i++) {
            if (i < left) {
                write_normalized(&strand, block + i, count_at(&strand, block + i), WIDEN_HELD(held[i]), factors);
            }
        }
        if (!LONG_STRANDS || block == 0) {
            break;
        }
        block -= BLOCK;
        fetch_block(&strand, block, held);
    }
#else
    real count = c.count;
#ifdef MASK
    barrier(CLK_LOCAL_MEM_FENCE);
    count = add_lanes((SUM)((real)count_tokens(&strand)), shared, lane, lanes, apart).s0;
#endif
    if (active && lane == 0) {
        write_reduced(&strand, sum, scale, count);
    }
#endif
}
