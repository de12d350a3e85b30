/* reduce_gpu: `lanes` work-items share each vector (or each pack of vectors), and a group takes `units_per_group`.
 * Neighbouring work-items read neighbouring memory: they are lanes with ROWS, and units without.
 *
 * A work-item keeps its last BLOCK packs in registers, so a normalise whose vectors fit the group reads them once. With
 * LONG_STRANDS there may be more, and a normalise writes them backwards, which reads again first what the cache is
 * likeliest to hold. */

#include "reduce/strands.cl"
#include "reduce/team.cl"

/* Only the last block can be short, so the others need no tests. */
INLINE void load_block(const Strand *strand, Index block, bool last, Held held[BLOCK]) {
#pragma unroll
    for (int i = 0; i < BLOCK; i++) {
        held[i] = 0;
        if (!last || LOOSE_ROWS || i < strand->steps - block) {
            held[i] = load(strand, block + i, last ? count_at(strand, block + i) : usual_count(strand));
        }
    }
}

/* Masked-out tokens are loaded and dropped, as waiting for the mask would hold up every load. */
INLINE SUM sum_block(const Strand *strand, Index block, bool last, Held held[BLOCK], Index *tokens) {
    load_block(strand, block, last, held);
#ifdef MASK
    bool counted[BLOCK];
#pragma unroll
    for (int i = 0; i < BLOCK; i++) {
        counted[i] = (!last || i < strand->steps - block) && is_counted(strand, block + i);
    }
#pragma unroll
    for (int i = 0; i < BLOCK; i++) {
        held[i] = counted[i] ? held[i] : (Held)0;
        *tokens += counted[i];
    }
#endif
    PACK sum = 0;
#pragma unroll
    for (int i = 0; i < BLOCK; i++) {
        PACK x = WIDEN_HELD(held[i]);
        sum = PLUS_TERM(sum, x);
    }
    return fold(sum);
}

#ifdef NORMALIZE
INLINE void write_block(const Strand *strand, Index block, bool last, const Held held[BLOCK], Factors factors) {
#pragma unroll
    for (int i = 0; i < BLOCK; i++) {
        if (!last || i < strand->steps - block) {
            int count = last ? count_at(strand, block + i) : usual_count(strand);
            write_normalized(strand, block + i, count, WIDEN_HELD(held[i]), factors);
        }
    }
}
#endif

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void reduce_gpu(TENSOR_PARAMETERS, Constants c, Geometry g) {
    local SUM shared[GROUP];
    local int rescale;
    uint me = get_local_id(0);
    int lanes = g.lanes;
    int lane_bits = 31 - clz(lanes);
    uint across = g.units_per_group;
    int apart = ROWS ? 1 : across;
    int lane = ROWS ? me & (lanes - 1) : me / across;
    Index unit = (Index)get_group_id(0) * (Index)across + (Index)(ROWS ? me >> lane_bits : me - lane * across);
    bool active = unit < g.units && lane < lanes;
    unit = active ? unit : 0;
    Index row = ROWS ? unit : quotient(unit, g.units_per_row);
    Strand strand = strand_of(TENSORS, &g, row, unit - row * g.units_per_row, lane, lane_bits);
    if (!active) {
        strand.steps = 0;
        strand.count = 0;
    }
    if (me == 0) {
        rescale = 0;
    }

    Held held[BLOCK];
    SUM sum = 0;
    Index tokens = 0;
    Index block = 0;
#if LONG_STRANDS
    SUM error = 0;
#pragma unroll 1
    for (; block + BLOCK < strand.steps; block += BLOCK) {
        KAHAN_ADD(SUM, sum, error, sum_block(&strand, block, false, held, &tokens))
    }
#endif
    sum += sum_block(&strand, block, true, held, &tokens);
    sum = add_lanes(sum, shared, lane, lanes, apart);
    real count = c.count;
#ifdef MASK
    barrier(CLK_LOCAL_MEM_FENCE);
    count = add_lanes((SUM)((real)tokens), shared, lane, lanes, apart).s0;
#endif
    SUM scale = strand_scale(&strand, sum, &c);
    bool unsafe = active && ANY(scale != 1);

    /* Safe vectors are written first, which frees their registers for the second pass. */
#ifdef NORMALIZE
    if (!unsafe) {
        Factors factors = factors_for(sum, (SUM)1, &c);
#if ALIGNED && V == 8
        /* Unless they seem to change, the compiler keeps the halves converted, in twice the registers. */
#pragma unroll
        for (int i = 0; i < BLOCK; i++) {
            held[i] ^= (uint)c.zero;
        }
#endif
        write_block(&strand, block, true, held, factors);
#if LONG_STRANDS
#pragma unroll 1
        for (block -= BLOCK; block >= 0; block -= BLOCK) {
            load_block(&strand, block, false, held);
            write_block(&strand, block, false, held, factors);
        }
#endif
    }
#else
    if (active && lane == 0 && !unsafe) {
        write_reduced(&strand, sum, (SUM)1, count);
    }
#endif

    int lanes_again = lanes_if_any(unsafe, lanes, &rescale);
    SUM again = add_lanes(unsafe ? sum_rescaled(&strand, scale) : (SUM)0, shared, lane, lanes_again, apart);
    if (unsafe) {
        sum = settle(sum, again, scale);
#ifdef NORMALIZE
        Factors factors = factors_for(sum, scale, &c);
#pragma unroll 1
        for (Index step = 0; step < strand.steps; step++) {
            int in_pack = count_at(&strand, step);
            write_normalized(&strand, step, in_pack, fetch(&strand, step, in_pack), factors);
        }
#else
        if (lane == 0) {
            write_reduced(&strand, sum, scale, count);
        }
#endif
    }
}
