/* Where the n-th element of a loop over many dimensions is, in up to four tensors at once. */
#pragma once

#include "lib/types.cl"

#define MAX_DIMS 8

/* A position, or a step, in each tensor. `aux` is a second input. */
typedef struct {
    Index in, out, aux, scratch;
} Offsets;

/* The innermost dimension comes first. */
typedef struct {
    Index rank;
    Index size[MAX_DIMS];
    Offsets stride[MAX_DIMS];
} Walk;

/* An axis cut into packs. The first `long_packs` of them hold `long_count` elements, and the rest `short_count`.
 *
 * A pack is V neighbours on a CPU, and on a GPU where it can be ALIGNED. Otherwise pack p of n holds the elements p,
 * p + n, p + 2n and so on, which keeps each load of a group contiguous whatever the size and alignment. */
typedef struct {
    Index packs, long_packs, long_count, short_count;
    Offsets step; /* from one pack to the next */
    Offsets gap;  /* from one lane to the next */
} PackedAxis;

/* The bits of SPLAT, which marks inputs whose gap is known to be 0: one element fills their whole pack. */
#define SPLAT_IN 1
#define SPLAT_AUX 2
#define SPLAT_SCRATCH 4

INLINE int count_of(const PackedAxis *axis, Index pack) {
    return ALIGNED ? V : (int)(pack < axis->long_packs ? axis->long_count : axis->short_count);
}

INLINE Index quotient(Index dividend, Index divisor) {
    return (Unsigned)dividend / (Unsigned)divisor;
}

INLINE Offsets advance(Offsets at, Offsets step, Index count) {
    at.in += step.in * count;
    at.out += step.out * count;
    at.aux += step.aux * count;
    at.scratch += step.scratch * count;
    return at;
}

INLINE Offsets times(Offsets step, Index count) {
    return advance((Offsets){0, 0, 0, 0}, step, count);
}

INLINE Offsets locate(const Walk *walk, Index index) {
    Offsets at = {0, 0, 0, 0};
#if COOPERATIVE
    /* Constant subscripts let a GPU read the walk where the launch left it. */
#pragma unroll
#endif
    for (int dim = 0; dim < MAX_DIMS; dim++) {
        if (dim + 1 >= walk->rank) {
            at = advance(at, walk->stride[dim], index);
            break;
        }
        Index outer = quotient(index, walk->size[dim]);
        at = advance(at, walk->stride[dim], index - outer * walk->size[dim]);
        index = outer;
    }
    return at;
}
