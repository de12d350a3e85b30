/* A merge in which each work-item takes whole vectors. */

#include "reduce/merge.cl"

KERNEL reduce_merge_cpu(global const Partial *partials, global OUT *out, long out_offset, Constants c,
                        MergeGeometry g) {
    long first = get_global_id(0) * g.share;
    for (long vector = first; vector < min(first + g.share, g.vectors); vector++) {
        Offsets at = locate(&g.walk, vector);
        REAL(2) total = sum_parts(partials + at.scratch, 0, g.parts, 1, 1);
        real scale = scale_for(total.x, &c);
        real again = sum_parts(partials + at.scratch, 0, scale != 1 ? g.parts : 0, 1, scale).x;
        Outcome outcome = outcome_of(settle(total.x, again, scale), scale, MASK ? total.y : c.count, &c);
        write_merged(outcome, out + out_offset + at.out, g.vectors);
    }
}
