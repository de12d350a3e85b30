/* A merge adds up the `parts` partial sums of each split vector. It writes the result or, for a normalise, the two
 * factors, the second `vectors` elements after the first. */
#pragma once

#define ROWS 1

#include "lib/walk.cl"
#include "reduce/sums.cl"

typedef struct {
    Index vectors, parts;
    Index share; /* on a GPU the work-items of a vector, and on a CPU the vectors of a work-item */
    Walk walk;
} MergeGeometry;

/* Changes scale one power at a time, as the whole ratio may be out of range. */
INLINE real at_scale(Partial partial, real scale) {
    real sum = partial.x;
    for (real from = partial.y; from < scale; from *= SCALE_UP) {
        sum = RESCALE(sum, SCALE_UP);
    }
    for (real from = partial.y; from > scale; from *= SCALE_DOWN) {
        sum = RESCALE(sum, SCALE_DOWN);
    }
    return sum;
}

/* Returns the sum, and the count of tokens. */
INLINE REAL(2) sum_parts(global const Partial *partials, Index first, Index end, int step, real scale) {
    REAL(2) sum = 0;
    REAL(2) error = 0;
    for (Index part = first; part < end; part += step) {
        Partial partial = partials[part];
        real term = at_scale(partial, scale);
        KAHAN_ADD(REAL(2), sum, error, ((REAL(2))(scale == 1 ? term : DROP_NAN(real, term), partial.z)))
    }
    return sum;
}

INLINE void write_merged(Outcome outcome, global OUT *to, Index vectors) {
    STORE(OUT, outcome.first, to);
    if (KIND == NORMALIZE) {
        STORE(OUT, outcome.second, to + vectors);
    }
}
