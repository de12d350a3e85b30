/* reduce_merge: adds up the `parts` partial sums of each split vector, with `lanes` neighbouring work-items a vector.
 * It writes the result, or for a normalise the two factors, the second `vectors` elements after the first. */

#include "reduce/team.cl"

typedef struct {
    Index vectors, parts, lanes;
    Walk walk;
} Geometry;

/* Changes scale one power at a time, as the whole ratio may be out of range. */
INLINE real at_scale(Partial partial, real scale) {
#ifdef MEAN
#define RESCALE(sum, by) ((sum) * (by))
#else
#define RESCALE(sum, by) ((sum) * (by) * (by))
#endif
    real sum = partial.x;
    for (real from = partial.y; from < scale; from *= UP) {
        sum = RESCALE(sum, UP);
    }
    for (real from = partial.y; from > scale; from *= DOWN) {
        sum = RESCALE(sum, DOWN);
    }
    return sum;
}

/* Returns the sum, and the count of tokens. */
INLINE REAL(2) sum_parts(global const Partial *partials, Index first, Index end, int step, real scale) {
    REAL(2) sum = 0;
    REAL(2) error = 0;
    for (Index part = first; part < end; part += step) {
        Partial partial = partials[part];
        real term = at_scale(partial, scale);
        KAHAN_ADD(REAL(2), sum, error, ((REAL(2))(scale == 1 ? term : DROP_NAN(real, term), partial.z)))
    }
    return sum;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
reduce_merge(global const Partial *partials, global OUT *out, long out_offset, Constants c, Geometry g) {
    local real shared[GROUP];
    local int rescale;
    int lanes = g.lanes;
    int lane = get_local_id(0) & (lanes - 1);
    Index vector = ((long)get_group_id(0) * GROUP + get_local_id(0)) >> (31 - clz(lanes));
    bool active = vector < g.vectors;
    Index end = active ? g.parts : 0;
    Streams at = locate(&g.walk, active ? vector : 0);
    out += out_offset;
    if (get_local_id(0) == 0) {
        rescale = 0;
    }

    REAL(2) mine = sum_parts(partials + at.slot, lane, end, lanes, 1);
    real sum = add_lanes(mine.x, shared, lane, lanes, 1);
    real scale = scale_for(sum, &c);
    int lanes_again = lanes_if_any(active && scale != 1, lanes, &rescale);
    real again = sum_parts(partials + at.slot, lane, scale != 1 ? end : 0, lanes, scale).x;
    sum = settle(sum, add_lanes(again, shared, lane, lanes_again, 1), scale);
    real count = c.count;
#ifdef MASK
    barrier(CLK_LOCAL_MEM_FENCE);
    count = add_lanes(mine.y, shared, lane, lanes, 1);
#endif
    if (active && lane == 0) {
#ifdef NORMALIZE
        Factors factors = factors_for(sum, scale, &c);
        out[at.out] = factors.first;
        out[at.out + g.vectors] = factors.second;
#else
        STORE(OUT, result_of(sum, scale, count), out + at.out);
#endif
    }
}
