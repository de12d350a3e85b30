/* A work-item walks its part of the corpus a block of rows at a time. It copies a run of each row as floats, and the
 * copy then stays in the first cache for all of its queries, which come as the panels of panels_cpu.cl. */

#include "search/blocks.cl"

/* These rows' sums for two panels take 12 of AVX2's 16 registers. */
#define ROWS 6
#define BLOCK (4 * ROWS)
#define LONGEST_RUN (8 * STEP)
#define MOST_PANELS 16

#define EACH_ROW(i) _Pragma("unroll") for (int i = 0; i < ROWS; i++)
#define EACH_PANEL(p) _Pragma("unroll") for (int p = 0; p < count; p++)

/* Returns the sum of the run's squares. */
INLINE real copy_run(global const IN *row, const PackedAxis *axis, int first, int packs, PACK *copy) {
    PACK squares = 0;
    if (axis->gap.in == 1 && first + packs <= axis->long_packs) {
        for (int pack = 0; pack < packs; pack++) {
            copy[pack] = LOAD_PACK(IN, row + (first + pack) * V);
            squares = fma(copy[pack], copy[pack], squares);
        }
    } else {
        for (int pack = 0; pack < packs; pack++) {
            copy[pack] = first + pack < axis->packs ? row_pack(row, axis, first + pack) : 0;
            squares = fma(copy[pack], copy[pack], squares);
        }
    }
    return add_lanes(squares);
}

/* Adds a run of some rows to their sums for `count` panels. Meanwhile it fetches the same run of the coming block. */
INLINE void add_run(PACK (*copies)[LONGEST_RUN / V], int length, global const f32 *panel, long panel_size, int count,
                    global const IN *coming, long row_stride, PACK (*sums)[BLOCK]) {
    PACK run[2][ROWS] = {0};
    for (int step = 0; step < length; step += STEP) {
        EACH_ROW(i) {
            PREFETCH(coming + i * row_stride + step);
        }
#pragma unroll 4
        for (int at = step; at < step + STEP; at++) {
            PACK queries[2];
            EACH_PANEL(p) {
                queries[p] = LOAD_PACK(f32, panel + p * panel_size + at * V);
            }
            EACH_ROW(i) {
                PACK x = LANE(copies[i], at);
                EACH_PANEL(p) {
                    run[p][i] = ADD_TERM(run[p][i], x, queries[p]);
                }
            }
        }
    }
    EACH_PANEL(p) {
        EACH_ROW(i) {
            sums[p][i] += run[p][i];
        }
    }
}

KERNEL search_blocks_cpu(SEARCH_PARAMETERS, global const f32 *restrict panels) {
    long batches = (g.queries + g.batch - 1) / g.batch;
    long list = get_group_id(0) / batches;
    long first_query = get_group_id(0) % batches * g.batch;
    int query_count = min(g.batch, g.queries - first_query);
    int panel_count = (query_count + V - 1) / V;
    int width = (g.width + STEP - 1) / STEP * STEP;
    int run_length = min(steps_of_run(g.width) * STEP, LONGEST_RUN);
    corpus += corpus_offset;
    queries += first_query * g.width;
    panels += first_query * width;
    lists += (first_query * g.lists + list) * g.k;

    PACK bars[MOST_PANELS];
    for (int q = 0; q < panel_count * V; q++) {
        LANE(bars, q) = q < query_count ? NAN : INFINITY;
        for (long rank = 0; q < query_count && rank < g.k; rank++) {
            lists[q * g.lists * g.k + rank] = 0;
        }
    }
    long end = g.rows * (list + 1) / g.lists;
    for (long top = g.rows * list / g.lists; top < end; top += BLOCK) {
        PACK copies[BLOCK][LONGEST_RUN / V];
        PACK sums[MOST_PANELS][BLOCK];
        real squares[BLOCK];
        for (int i = 0; i < BLOCK; i++) {
            squares[i] = 0;
            for (int p = 0; p < panel_count; p++) {
                sums[p][i] = 0;
            }
        }
        for (int start = 0; start < width; start += run_length) {
            int length = min(run_length, width - start);
            for (int i = 0; i < BLOCK; i++) {
                squares[i] +=
                    copy_run(corpus + min(top + i, end - 1) * g.row_stride, &axis, start / V, length / V, copies[i]);
            }
            for (int p = 0; p < panel_count; p += 2) {
                for (int i = 0; i < BLOCK; i += ROWS) {
                    global const f32 *panel = panels + ((long)p * width + start) * V;
                    global const IN *coming = corpus + (top + BLOCK + i) * g.row_stride + start;
                    PACK(*to)[BLOCK] = (PACK(*)[BLOCK])(sums[p] + i);
                    if (p + 1 < panel_count) {
                        add_run(copies + i, length, panel, width * V, 2, coming, g.row_stride, to);
                    } else {
                        add_run(copies + i, length, panel, width * V, 1, coming, g.row_stride, to);
                    }
                }
            }
        }
        for (int i = 0; i < BLOCK && top + i < end; i++) {
            real inverse = COSINE ? inverse_length(squares[i]) : 0;
            for (int p = 0; is_allowed(mask, mask_offset, &g, top + i) && p < panel_count; p++) {
                if (all(IS_BELOW(sums[p][i], inverse, bars[p]))) {
                    continue;
                }
                for (int lane = 0, q = p * V; lane < V && q < query_count; lane++, q++) {
                    real sum = LANE(sums[p][i], lane);
                    if (!IS_BELOW(sum, inverse, LANE(bars, q))) {
                        global Key *heap = lists + q * g.lists * g.k;
                        offer(heap, sum, squares[i], top + i, corpus, queries + q * g.width, &g, &axis);
                        LANE(bars, q) = score_in(heap[0]);
                    }
                }
            }
        }
    }
}
