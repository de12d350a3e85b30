/* The score of a row for a query: their dot product, which for COSINE is divided by the row's length; or for
 * EUCLIDEAN the negative of their distance. The queries are dense f32, and for COSINE already have length 1.
 *
 * As in a reduction, a plain pass comes first, and only a row whose sums left the safe range is summed again. Every row
 * is summed in the same order, so equal rows get equal scores. */
#pragma once

#include "lib/range.cl"
#include "lib/walk.cl"
#include "search/keys.cl"

/* The rows whose loads are in flight together, and which share each load of a query. */
#define ROWS_AT_ONCE 4

/* A group scores one of `lists` parts of the corpus for `batch` queries. Batches run fastest. */
typedef struct {
    long rows, row_stride, queries, width, batch, k, lists;
    long mask_stride, mask_bytes; /* 0 bytes for no mask */
} SearchGeometry;

/* `axis` is that of a row, and its `aux` is the query. */
#define SEARCH_PARAMETERS                                                                                              \
    global const IN *restrict corpus, long corpus_offset, global const f32 *restrict queries,                          \
        global const uchar *restrict mask, long mask_offset, global Key *lists, SearchGeometry g, PackedAxis axis

DEFINE_READ(query, f32)

/* A distance is summed from differences, as one from lengths and a dot product would lose its digits. */
#define ADD_TERM(sum, x, y) (EUCLIDEAN ? fma((x) - (y), (x) - (y), sum) : fma(x, y, sum))

INLINE bool is_safe(real square) {
    return square >= SAFE_SUM && square <= REAL_MAX;
}

/* Lanes past the end of a row are zeros. */
INLINE PACK row_pack(global const IN *row, const PackedAxis *axis, int pack) {
    return ALIGNED ? LOAD_ALIGNED(IN, row + pack * V)
                   : WIDEN(IN, gather_in(row + pack * axis->step.in, axis->gap.in, count_of(axis, pack)));
}

INLINE PACK query_pack(global const f32 *query, const PackedAxis *axis, int pack) {
    return ALIGNED ? LOAD_ALIGNED(f32, query + pack * V)
                   : gather_query(query + pack * axis->step.aux, axis->gap.aux, count_of(axis, pack));
}

/* Rounding can take the quotient past 1. Unlike clamp, this keeps a NaN. */
INLINE real cosine_of(real dot, real square) {
    real cosine = dot / sqrt(square);
    return fabs(cosine) > 1 ? copysign((real)1, cosine) : cosine;
}

static inline real rescaled_score(global const IN *row, global const f32 *query, const PackedAxis *axis, real scale) {
    PACK dots = 0;
    PACK squares = 0;
    for (int pack = 0; pack < axis->packs; pack++) {
        PACK x = row_pack(row, axis, pack);
        PACK y = query_pack(query, axis, pack);
        if (COSINE) {
            dots = fma(x * scale, y, dots);
            squares = fma(x * scale, x * scale, squares);
        } else if (EUCLIDEAN) {
            squares = fma((x - y) * scale, (x - y) * scale, squares);
        } else {
            /* A tiny value must not vanish beside an infinite one, which would make NaN. */
            dots += (isfinite(x) & isfinite(y)) ? (x * scale) * (y * scale) : x * y;
        }
    }
    real dot = add_lanes(dots);
    real square = add_lanes(squares);
    if (EUCLIDEAN) {
        return -sqrt(square) * (scale > 1 ? SCALE_DOWN : SCALE_UP);
    }
    return !COSINE ? dot * SCALE_UP * SCALE_UP : square == 0 ? dot : cosine_of(dot, square);
}

/* Takes the plain pass's sum of terms, and that of the row's squares. */
INLINE real score_of(real sum, real square, global const IN *row, global const f32 *query, const PackedAxis *axis) {
    if (COSINE ? is_safe(square) : EUCLIDEAN ? is_safe(sum) : isfinite(sum)) {
        return COSINE ? cosine_of(sum, square) : EUCLIDEAN ? -sqrt(sum) : sum;
    }
    bool tiny = COSINE ? square < SAFE_SUM : EUCLIDEAN && sum < SAFE_SUM;
    return rescaled_score(row, query, axis, tiny ? SCALE_UP : SCALE_DOWN);
}

INLINE bool is_allowed(global const uchar *mask, long mask_offset, const SearchGeometry *g, long row) {
    return g->mask_bytes == 0 || is_set(mask, mask_offset + row * g->mask_stride, g->mask_bytes);
}
