/* What the two kernels for many queries share. As a matrix product does, they sum a block of rows for a block of
 * queries in registers. Few of those sums can be among the best, so a cheap test comes before the exact score. */
#pragma once

#include "search/heap.cl"
#include "search/scores.cl"

/* A row is summed in steps of this many elements. After a run of steps, the sum is set aside and starts again from 0,
 * which keeps the error within the documented bound. */
#define STEP 16

INLINE int steps_of_run(long width) {
    return max((int)width * 3 / (16 * STEP), 1);
}

/* More than the roundings between a plain sum and its score. */
#define SLACK 0x1p-19f

/* What turns a row's dot products into cosines, or NaN if that takes the careful pass. */
INLINE real inverse_length(real square) {
    return is_safe(square) ? 1 / sqrt(square) : NAN;
}

/* Whether plain sums, one or a vector of them, surely score below `bar`. A NaN never does. */
#if COSINE
#define IS_BELOW(sum, inverse, bar) ((sum) * (inverse) < (bar)-SLACK)
#elif EUCLIDEAN
#define IS_BELOW(sum, inverse, bar) (((sum) > (bar) * (bar) * (1 + SLACK) + SAFE_SUM) & ((sum) <= REAL_MAX))
#else
#define IS_BELOW(sum, inverse, bar) (((sum) < (bar)) & ((sum) >= -REAL_MAX))
#endif

/* Keeps a row if it beats the heap's worst. */
INLINE void offer(global Key *heap, real sum, real square, long row, global const IN *corpus, global const f32 *query,
                  const SearchGeometry *g, const PackedAxis *axis) {
    Key key = key_of(score_of(sum, square, corpus + row * g->row_stride, query, axis), row);
    if (key > heap[0]) {
        replace_worst(heap, g->k, key);
    }
}
