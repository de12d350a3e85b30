/* A merge in which a team of neighbouring work-items shares each vector. */

#include "reduce/merge.cl"
#include "reduce/team.cl"

KERNEL reduce_merge_gpu(global const Partial *partials, global OUT *out, long out_offset, Constants c,
                        MergeGeometry g) {
    local real shared[GROUP_SIZE];
    local int rescale;
    int team = g.share;
    int member = get_local_id(0) & (team - 1);
    Index vector = ((long)get_group_id(0) * GROUP_SIZE + get_local_id(0)) >> (31 - clz(team));
    bool active = vector < g.vectors;
    Index end = active ? g.parts : 0;
    Offsets at = locate(&g.walk, active ? vector : 0);
    out += out_offset;
    if (get_local_id(0) == 0) {
        rescale = 0;
    }

    REAL(2) mine = sum_parts(partials + at.scratch, member, end, team, 1);
    real sum = add_team(mine.x, shared, member, team, 1);
    real scale = scale_for(sum, &c);
    int team_again = team_if_any(active && scale != 1, team, &rescale);
    real again = sum_parts(partials + at.scratch, member, scale != 1 ? end : 0, team, scale).x;
    sum = settle(sum, add_team(again, shared, member, team_again, 1), scale);
    real count = c.count;
    if (MASK) {
        barrier(CLK_LOCAL_MEM_FENCE);
        count = add_team(mine.y, shared, member, team, 1);
    }
    if (active && member == 0) {
        write_merged(outcome_of(sum, scale, count, &c), out + at.out, g.vectors);
    }
}
