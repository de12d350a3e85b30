/* A group takes every `lists`-th tile of rows, for BATCH queries. It brings a step of each row and query into local
 * memory, on its side, and each work-item then sums 8 rows for an eighth of the queries. After a tile, one work-item
 * for each query looks through its sums, and keeps a heap in the first half of its list. */

#include "search/blocks.cl"

#define TILE GROUP_SIZE
#define QUERIES (BATCH / 8) /* of a work-item */
#define PACKS_PER_STEP (STEP / V)
#define LOADED_AT_ONCE (GROUP_SIZE / PACKS_PER_STEP)
#define ROW_LOADS (TILE / LOADED_AT_ONCE)
#define QUERY_LOADS ((BATCH + LOADED_AT_ONCE - 1) / LOADED_AT_ONCE)

/* Memory is faster when it gives two steps of a row at once, but a large batch has no registers for the second. */
#define DEPTH (BATCH <= 32 ? 2 : 1)

/* In packs. The spare ones spread neighbouring work-items over local memory's banks. */
#define ROW_PITCH (TILE / V + 2)
#define QUERY_PITCH (QUERY_LOADS * LOADED_AT_ONCE / V + 2)
#define SUM_PITCH (TILE / V + 1)

#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)

/* Leaves the work-item's packs of a step in x[0] and y. Steps must come in order. */
INLINE void load_step(int step, global const IN *const *rows, global const f32 *const *queries, const PackedAxis *axis,
                      PACK x[DEPTH][ROW_LOADS], PACK *y) {
    int pack = step * PACKS_PER_STEP + (int)get_local_id(0) % PACKS_PER_STEP;
    UNROLLED(ahead, DEPTH) {
        int at = pack + ahead * PACKS_PER_STEP;
        UNROLLED(i, ROW_LOADS) {
            if (step % DEPTH == 0) {
                x[ahead][i] = at < axis->packs ? row_pack(rows[i], axis, at) : 0;
            } else if (ahead == 0) {
                x[0][i] = x[DEPTH - 1][i];
            }
        }
    }
    UNROLLED(i, QUERY_LOADS) {
        y[i] = pack < axis->packs ? query_pack(queries[i], axis, pack) : 0;
    }
}

INLINE void store_on_side(local PACK *step, int pitch, int pack, int place, PACK values) {
    local real *to = (local real *)(step + pack * pitch) + place;
#define STORE_LANE(lane) to[lane * PACKS_PER_STEP * pitch * V] = values.s##lane;
    EACH_LANE(STORE_LANE)
}

/* Leaves the sums of the tile at `top`, and returns the squares of the work-item's own row. */
INLINE real sum_tile(global const IN *corpus, global const f32 *queries, int last_query, const SearchGeometry *g,
                     const PackedAxis *axis, long top, local PACK *row_step, local PACK *query_step, local PACK *sums) {
    int me = get_local_id(0);
    int my_pack = me % PACKS_PER_STEP;
    int loaded = me / PACKS_PER_STEP;
    /* Work-items that are 1 apart share their queries and those 2 apart their rows, which halves the reads. */
    int across = me >> 1 & 7;
    int down = me >> 4 << 1 | (me & 1);

    global const IN *rows[ROW_LOADS];
    global const f32 *asked[QUERY_LOADS];
    PACK x[DEPTH][ROW_LOADS];
    PACK y[QUERY_LOADS];
    UNROLLED(i, ROW_LOADS) {
        rows[i] = corpus + min(top + i * LOADED_AT_ONCE + loaded, g->rows - 1) * g->row_stride;
    }
    UNROLLED(i, QUERY_LOADS) {
        asked[i] = queries + min(i * LOADED_AT_ONCE + loaded, last_query) * (int)g->width;
    }
    load_step(0, rows, asked, axis, x, y);

    int steps = max(((int)g->width + STEP - 1) / STEP, 1);
    int run_steps = steps_of_run(g->width);
    real square = 0;
    for (int first = 0; first < steps; first += run_steps) {
        PACK run[QUERIES][2];
        UNROLLED(q, QUERIES) {
            run[q][0] = run[q][1] = 0;
        }
        for (int step = first, end = min(first + run_steps, steps); step < end; step++) {
            barrier(CLK_LOCAL_MEM_FENCE);
            UNROLLED(i, ROW_LOADS) {
                store_on_side(row_step, ROW_PITCH, my_pack, i * LOADED_AT_ONCE + loaded, x[0][i]);
            }
            /* Query q is the (q / 8)-th of the work-items whose `across` is q % 8. */
            UNROLLED(i, QUERY_LOADS) {
                store_on_side(query_step, QUERY_PITCH, my_pack, i * LOADED_AT_ONCE + loaded % 8 * V + loaded / 8, y[i]);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            load_step(step + 1, rows, asked, axis, x, y);
            real step_square = 0;
            UNROLLED(at, STEP) {
                PACK upper = row_step[at * ROW_PITCH + down];
                PACK lower = row_step[at * ROW_PITCH + down + TILE / V / 2];
                UNROLLED(i, QUERY_LOADS) {
                    PACK four = query_step[at * QUERY_PITCH + i * 8 + across];
                    real each[V] = {four.x, four.y, four.z, four.w};
                    UNROLLED(lane, min(V, QUERIES - i * V)) {
                        run[i * V + lane][0] = ADD_TERM(run[i * V + lane][0], upper, (PACK)each[lane]);
                        run[i * V + lane][1] = ADD_TERM(run[i * V + lane][1], lower, (PACK)each[lane]);
                    }
                }
                real own = COSINE ? ((local real *)(row_step + at * ROW_PITCH))[me] : 0;
                step_square = fma(own, own, step_square);
            }
            square += step_square;
        }
        UNROLLED(q, QUERIES) {
            UNROLLED(side, 2) {
                local PACK *sum = sums + (q * 8 + across) * SUM_PITCH + down + side * (TILE / V / 2);
                *sum = first == 0 ? run[q][side] : *sum + run[q][side];
            }
        }
    }
    return square;
}

/* For the hint, see gpu.cl. */
__attribute__((vec_type_hint(float4))) KERNEL search_blocks_gpu(SEARCH_PARAMETERS) {
    local PACK row_step[STEP * ROW_PITCH];
    local PACK query_step[STEP * QUERY_PITCH];
    local PACK sums[BATCH * SUM_PITCH];
    local real squares[TILE];
    local real inverses[TILE];
    uint batches = (g.queries + BATCH - 1) / BATCH;
    long number = get_group_id(0) / batches;
    long first_query = get_group_id(0) % batches * BATCH;
    int last_query = min(g.queries - first_query, (long)BATCH) - 1;
    corpus += corpus_offset;
    queries += first_query * g.width;

    int me = get_local_id(0);
    int k = me <= last_query ? g.k : 0;
    global Key *heap = lists + ((first_query + min(me, last_query)) * g.lists + number) * 2 * g.k;
    for (int rank = 0; rank < k; rank++) {
        heap[rank] = 0;
    }
    for (long top = number * TILE; top < g.rows; top += g.lists * TILE) {
        real square = sum_tile(corpus, queries, last_query, &g, &axis, top, row_step, query_step, sums);
        squares[me] = square;
        inverses[me] = inverse_length(square);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int first = 0; k > 0 && first < TILE; first += 32) {
            /* All work-items look first and then offer, so that each waits for few of the others' offers. */
            local const real *own = (local const real *)(sums + me * SUM_PITCH) + first;
            real bar = score_in(heap[0]);
            uint hopeful = 0;
            UNROLLED(i, 32) {
                hopeful |= IS_BELOW(own[i], inverses[first + i], bar) ? 0 : 1U << i;
            }
            for (; hopeful != 0; hopeful &= hopeful - 1) {
                int i = 31 - clz(hopeful & -hopeful);
                long row = top + first + i;
                if (row < g.rows && is_allowed(mask, mask_offset, &g, row)) {
                    offer(heap, own[i], squares[first + i], row, corpus, queries + me * g.width, &g, &axis);
                }
            }
        }
    }
    /* The merge takes the best first. */
    for (int rank = k - 1; rank > 0; rank--) {
        Key worst = heap[0];
        replace_worst(heap, rank, heap[rank]);
        heap[rank] = worst;
    }
}
