/* One group for each query ranks the first key of every list, then the second of every list, and so on. It stops once
 * it has passed all the lists without finding a better key, as their later keys are worse still. */

#include "search/ranking.cl"

DEFINE_RANKING(local)

INLINE Key key_at(global const Key *lists, uint count, uint k, uint turn) {
    uint rank = turn / count;
    return rank < k ? lists[(turn - rank * count) * 2 * k + rank] : 0;
}

/* `best` has room for 2k keys, as the lists have. */
KERNEL search_merge_gpu(MATCH_PARAMETERS, local Key *best) {
    local Key fresh[GROUP_SIZE];
    local Key worst;
    local uint found;
    long query = get_group_id(0);
    int me = get_local_id(0);
    int k = g.k;
    int count_of_lists = g.lists;
    lists += query * g.lists * 2 * k;
    for (int rank = me; rank < k; rank += GROUP_SIZE) {
        best[rank] = 0;
    }
    if (me == 0) {
        worst = 0;
        found = 0;
    }
    uint ranked = 0;
    int start = 0;
    Key coming = key_at(lists, count_of_lists, k, me);
    for (int next = 0, end = count_of_lists; next < end; next += GROUP_SIZE) {
        Key key = coming;
        coming = key_at(lists, count_of_lists, k, next + GROUP_SIZE + me);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (key > worst) {
            fresh[atomic_inc(&found) - ranked] = key;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        int count = *(volatile local uint *)&found - ranked;
        if (count > 0) {
            add_ranked(best + start, k, fresh, count, best + k - start, &worst, me, GROUP_SIZE);
            ranked += count;
            start = k - start;
            end = min(next + GROUP_SIZE + count_of_lists, count_of_lists * k);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int rank = me; rank < k; rank += GROUP_SIZE) {
        write_match(best[start + rank], query, rank, scores + scores_offset, rows + rows_offset, g);
    }
}
