/* A group takes every `lists`-th tile of rows. For a tile, teams of TEAM work-items first sum ROWS_AT_ONCE rows each,
 * for BATCH queries. Then the group splits by query, to add up the teams' sums and rank the scores.
 *
 * A list has room for 2k keys, and moves from one half to the other when it changes. It ends in the first. */

#include "search/ranking.cl"
#include "search/scores.cl"

#define TEAMS (GROUP_SIZE / TEAM)
#define TILE (TEAMS * ROWS_AT_ONCE)
#define SUMS (BATCH + COSINE) /* of a row: one for each query, then its squares */
#define RANKERS (GROUP_SIZE / BATCH)
#define PITCH (TILE * (TEAM + 1)) /* the spare real in each row spreads the rows over local memory's banks */

DEFINE_RANKING(global)

#define ADD_SQUARE(lane) sum = fma(a.s##lane, a.s##lane, sum);
INLINE real add_squares(real sum, PACK a) {
    EACH_LANE(ADD_SQUARE)
    return sum;
}

#define ADD_LANE(lane) sum = ADD_TERM(sum, a.s##lane, b.s##lane);
INLINE real add_terms(real sum, PACK a, PACK b) {
    EACH_LANE(ADD_LANE)
    return sum;
}

INLINE void sum_tile(global const IN *corpus, global const f32 *queries, int last_query, const SearchGeometry *g,
                     const PackedAxis *axis, long top, local real *shared) {
    int team = get_local_id(0) / TEAM;
    int member = get_local_id(0) % TEAM;
    global const IN *rows[ROWS_AT_ONCE];
    real sums[ROWS_AT_ONCE][BATCH + 1] = {{0}};
#pragma unroll
    for (int i = 0; i < ROWS_AT_ONCE; i++) {
        rows[i] = corpus + min(top + i * TEAMS + team, g->rows - 1) * g->row_stride;
    }
#if BATCH == 1
#pragma unroll 3
#else
#pragma unroll 2
#endif
    for (int pack = member; pack < (int)axis->packs; pack += TEAM) {
        PACK x[ROWS_AT_ONCE];
#pragma unroll
        for (int i = 0; i < ROWS_AT_ONCE; i++) {
            x[i] = row_pack(rows[i], axis, pack);
            sums[i][BATCH] = add_squares(sums[i][BATCH], x[i]);
        }
#pragma unroll
        for (int q = 0; q < BATCH; q++) {
            PACK query = query_pack(queries + min(q, last_query) * (int)g->width, axis, pack);
#pragma unroll
            for (int i = 0; i < ROWS_AT_ONCE; i++) {
                sums[i][q] = add_terms(sums[i][q], x[i], query);
            }
        }
    }
#pragma unroll
    for (int q = 0; q < SUMS; q++) {
#pragma unroll
        for (int i = 0; i < ROWS_AT_ONCE; i++) {
            shared[q * PITCH + (i * TEAMS + team) * (TEAM + 1) + member] = sums[i][q];
        }
    }
}

INLINE real team_total(local const real *shared, int sum, int in_tile) {
    real total = 0;
#pragma unroll
    for (int member = 0; member < TEAM; member++) {
        total += shared[sum * PITCH + in_tile * (TEAM + 1) + member];
    }
    return total;
}

/* The hint stops Intel's CPU runtime from running work-items side by side, which corrupts `list` after a rescaled
 * score. */
__attribute__((vec_type_hint(float4))) KERNEL search_gpu(SEARCH_PARAMETERS) {
    local real shared[SUMS * PITCH];
    local Key fresh[BATCH][TILE];
    local Key worst[BATCH];
    local uint found[BATCH]; /* the fresh keys of all tiles so far */
    uint batches = (g.queries + BATCH - 1) / BATCH;
    long number = get_group_id(0) / batches;
    long first_query = get_group_id(0) % batches * BATCH;
    int last_query = min(g.queries - first_query, (long)BATCH) - 1;
    corpus += corpus_offset;
    queries += first_query * g.width;

    int q = get_local_id(0) / RANKERS;
    int member = get_local_id(0) % RANKERS;
    int k = q <= last_query ? g.k : 0;
    global Key *list = lists + ((first_query + min(q, last_query)) * g.lists + number) * 2 * g.k;
    for (int rank = member; rank < k; rank += RANKERS) {
        list[rank] = 0;
    }
    if (member == 0) {
        worst[q] = 0;
        found[q] = 0;
    }
    uint ranked = 0;
    int start = 0;
    for (long top = number * TILE; top < g.rows; top += g.lists * TILE) {
        sum_tile(corpus, queries, last_query, &g, &axis, top, shared);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        for (int in_tile = member; k > 0 && in_tile < TILE && top + in_tile < g.rows; in_tile += RANKERS) {
            long row = top + in_tile;
            real score = score_of(team_total(shared, q, in_tile), team_total(shared, SUMS - 1, in_tile),
                                  corpus + row * g.row_stride, queries + q * g.width, &axis);
            Key key = key_of(score, row);
            if (key > worst[q] && is_allowed(mask, mask_offset, &g, row)) {
                fresh[q][atomic_inc(&found[q]) - ranked] = key;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        int count = *(volatile local uint *)&found[q] - ranked;
        if (count > 0) {
            add_ranked(list + start, k, fresh[q], count, list + k - start, &worst[q], member, RANKERS);
            ranked += count;
            start = k - start;
        }
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (int rank = member; rank < start; rank += RANKERS) {
        list[rank] = list[start + rank];
    }
}
