/* A team of work-items shares each vector, or each pack of vectors, and a group takes `units_per_group` of those.
 * Neighbouring work-items read neighbouring memory: they are of one team with ROWS, and of different teams without.
 *
 * A work-item keeps its last BLOCK packs in registers, so a normalise whose vectors fit the group reads them once. With
 * LONG_STRANDS there may be more, and a normalise writes them backwards, which reads again first what the cache is
 * likeliest to hold. */

/* A long loop does better with fewer registers. */
#define BLOCK (LONG_STRANDS ? 4 : 8)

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
    if (MASK) {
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
    }
    PACK sum = 0;
#pragma unroll
    for (int i = 0; i < BLOCK; i++) {
        PACK x = WIDEN_HELD(held[i]);
        sum = PLUS_TERM(sum, x);
    }
    return fold(sum);
}

INLINE void write_block(const Strand *strand, Index block, bool last, const Held held[BLOCK], Outcome factors) {
#pragma unroll
    for (int i = 0; i < BLOCK; i++) {
        if (!last || i < strand->steps - block) {
            int count = last ? count_at(strand, block + i) : usual_count(strand);
            write_normalized(strand, block + i, count, WIDEN_HELD(held[i]), factors);
        }
    }
}

KERNEL reduce_gpu(TENSOR_PARAMETERS, Constants c, StrandGeometry g, Walk within) {
    local SUM shared[GROUP_SIZE];
    local int rescale;
    uint me = get_local_id(0);
    int team = g.team;
    int team_bits = 31 - clz(team);
    uint across = g.units_per_group;
    int apart = ROWS ? 1 : across;
    int member = ROWS ? me & (team - 1) : me / across;
    Index unit = (Index)get_group_id(0) * (Index)across + (Index)(ROWS ? me >> team_bits : me - member * across);
    bool active = unit < g.units && member < team;
    unit = active ? unit : 0;
    Index row = ROWS ? unit : quotient(unit, g.units_per_row);
    Strand strand = strand_of(TENSORS, &g, &within, row, unit - row * g.units_per_row, member, team_bits);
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
    SUM error = 0;
#pragma unroll 1
    for (; LONG_STRANDS && block + BLOCK < strand.steps; block += BLOCK) {
        KAHAN_ADD(SUM, sum, error, sum_block(&strand, block, false, held, &tokens))
    }
    sum += sum_block(&strand, block, true, held, &tokens);
    sum = add_team(sum, shared, member, team, apart);
    real count = c.count;
#if MASK
    barrier(CLK_LOCAL_MEM_FENCE);
    count = add_team((SUM)((real)tokens), shared, member, team, apart).s0;
#endif
    SUM scale = strand_scale(&strand, sum, &c);
    bool unsafe = active && ANY(scale != 1);

    /* Safe vectors are written first, which frees their registers for the second pass. */
    if (KIND == NORMALIZE && !unsafe) {
        Outcome factors = outcome_of(sum, (SUM)1, count, &c);
#if KIND == NORMALIZE && ALIGNED && V == 8
        /* Unless they seem to change, the compiler keeps the halves converted, in twice the registers. */
#pragma unroll
        for (int i = 0; i < BLOCK; i++) {
            held[i] ^= (uint)c.zero;
        }
#endif
        write_block(&strand, block, true, held, factors);
#pragma unroll 1
        for (block -= BLOCK; LONG_STRANDS && block >= 0; block -= BLOCK) {
            load_block(&strand, block, false, held);
            write_block(&strand, block, false, held, factors);
        }
    } else if (active && member == 0 && !unsafe) {
        conclude(&strand, sum, (SUM)1, count, &c);
    }

    int team_again = team_if_any(unsafe, team, &rescale);
    SUM again = add_team(unsafe ? sum_rescaled(&strand, scale) : (SUM)0, shared, member, team_again, apart);
    if (unsafe) {
        sum = settle(sum, again, scale);
        if (KIND == NORMALIZE) {
            Outcome factors = outcome_of(sum, scale, count, &c);
#pragma unroll 1
            for (Index step = 0; step < strand.steps; step++) {
                int in_pack = count_at(&strand, step);
                write_normalized(&strand, step, in_pack, fetch(&strand, step, in_pack), factors);
            }
        } else if (member == 0) {
            conclude(&strand, sum, scale, count, &c);
        }
    }
}
