/* A Key is a score and its row in one integer, which is larger for the better match: the higher score, then the lower
 * row, with NaN last. No two are equal, so the best k do not depend on who found them, or when. 0 is no match. */
#pragma once

#include "lib/memory.cl"

typedef ulong Key;

#define SIGN_BIT 0x80000000U

INLINE Key key_of(real score, uint row) {
    uint bits = as_uint(score == 0 ? 0.0f : score);
    uint order = score != score ? 0 : (bits & SIGN_BIT) != 0 ? ~bits : bits | SIGN_BIT;
    return (Key)order << 32 | ~row;
}

/* NaN for no match too. */
INLINE real score_in(Key key) {
    uint order = key >> 32;
    return as_float((order & SIGN_BIT) != 0 ? order & ~SIGN_BIT : ~order);
}

/* The first launch leaves `lists` lists of k keys for each query. The second merges them. */
typedef struct {
    long k, lists;
    long distances;                                        /* whose keys hold their negatives */
    long scores_query, scores_rank, rows_query, rows_rank; /* strides */
} MatchGeometry;

#define MATCH_PARAMETERS                                                                                               \
    global Key *lists, global f32 *scores, long scores_offset, global long *rows, long rows_offset, MatchGeometry g

INLINE void write_match(Key key, long query, long rank, global f32 *scores, global long *rows, MatchGeometry g) {
    real score = key == 0 ? -INFINITY : score_in(key);
    scores[query * g.scores_query + rank * g.scores_rank] = g.distances ? fabs(score) : score;
    rows[query * g.rows_query + rank * g.rows_rank] = key == 0 ? -1 : (long)~(uint)key;
}
