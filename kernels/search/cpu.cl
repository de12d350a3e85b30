/* A work-item cuts its part of the corpus into ROWS_AT_ONCE stretches, and walks along them side by side. Each row
 * comes from memory once, and from the cache for the other queries. */

#include "search/heap.cl"
#include "search/scores.cl"

#define QUERIES_AT_ONCE 2

#define EACH_ROW(i) _Pragma("unroll") for (int i = 0; i < ROWS_AT_ONCE; i++)
#define EACH_QUERY(q) _Pragma("unroll") for (int q = 0; q < count; q++)

#define ADD_PACKS(row_values, query_values)                                                                            \
    EACH_ROW(i) {                                                                                                      \
        PACK x = row_values;                                                                                           \
        squares[i] = fma(x, x, squares[i]);                                                                            \
        EACH_QUERY(q) {                                                                                                \
            dots[q][i] = ADD_TERM(dots[q][i], x, query_values);                                                        \
        }                                                                                                              \
    }

/* Scores some rows for `count` queries. */
INLINE void score_rows(global const IN *const *rows, global const f32 *query, int count, long width,
                       const PackedAxis *axis, real (*scores)[ROWS_AT_ONCE]) {
    PACK dots[QUERIES_AT_ONCE][ROWS_AT_ONCE] = {0};
    PACK squares[ROWS_AT_ONCE] = {0};
    int whole = axis->gap.in == 1 ? axis->long_packs / PACKS_PER_LINE(IN) * PACKS_PER_LINE(IN) : 0;
    for (long line = 0; line < whole * V; line += PACKS_PER_LINE(IN) * V) {
        EACH_ROW(i) {
            PREFETCH((global const uchar *)(rows[i] + line) + PREFETCH_BYTES);
        }
#pragma unroll
        for (int at = 0; at < PACKS_PER_LINE(IN) * V; at += V) {
            ADD_PACKS(LOAD_PACK(IN, rows[i] + line + at), LOAD_PACK(f32, query + q * width + line + at))
        }
    }
    for (int pack = whole; pack < axis->packs; pack++) {
        ADD_PACKS(row_pack(rows[i], axis, pack), query_pack(query + q * width, axis, pack))
    }
    EACH_ROW(i) {
        EACH_QUERY(q) {
            scores[q][i] = score_of(add_lanes(dots[q][i]), add_lanes(squares[i]), rows[i], query + q * width, axis);
        }
    }
}

KERNEL search_cpu(SEARCH_PARAMETERS) {
    long list = get_group_id(0);
    for (long query = 0; query < g.queries; query++) {
        for (long rank = 0; rank < g.k; rank++) {
            lists[(query * g.lists + list) * g.k + rank] = 0;
        }
    }
    long first = g.rows * list / g.lists;
    long end = g.rows * (list + 1) / g.lists;
    long stretch = (end - first + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE;
    for (long top = first; top < first + stretch; top++) {
        global const IN *rows[ROWS_AT_ONCE];
        EACH_ROW(i) {
            rows[i] = corpus + corpus_offset + min(top + i * stretch, end - 1) * g.row_stride;
        }
        for (long query = 0; query < g.queries; query += QUERIES_AT_ONCE) {
            real scores[QUERIES_AT_ONCE][ROWS_AT_ONCE];
            int count = query + 1 < g.queries ? QUERIES_AT_ONCE : 1;
            if (count == 1) {
                score_rows(rows, queries + query * g.width, 1, g.width, &axis, scores);
            } else {
                score_rows(rows, queries + query * g.width, QUERIES_AT_ONCE, g.width, &axis, scores);
            }
            for (int q = 0; q < count; q++) {
                global Key *heap = lists + ((query + q) * g.lists + list) * g.k;
                for (long i = 0, row = top; i < ROWS_AT_ONCE && row < end; i++, row += stretch) {
                    Key key = key_of(scores[q][i], row);
                    if (key > heap[0] && is_allowed(mask, mask_offset, &g, row)) {
                        replace_worst(heap, g.k, key);
                    }
                }
            }
        }
    }
}
