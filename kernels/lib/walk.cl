/* walk: where the n-th element of a many-dimensional loop is, in up to four tensors at once. */
#pragma once

#define MAX_DIMS 8
#define INLINE static inline __attribute__((always_inline))

/* Positions count from a tensor's first element. A GPU's 64-bit arithmetic is slow enough to hold up its memory, so
 * there they are 32-bit unless a tensor is too large. */
#if NARROW_INDEX
typedef int Index;
typedef uint Unsigned;
#else
typedef long Index;
typedef ulong Unsigned;
#endif

/* A position, or a step, in each tensor. `aux` is a second input; `slot` is scratch memory. */
typedef struct {
    Index in, out, aux, slot;
} Streams;

/* The innermost dimension comes first. */
typedef struct {
    Index rank;
    Index size[MAX_DIMS];
    Streams stride[MAX_DIMS];
} Walk;

INLINE Index quotient(Index dividend, Index divisor) {
    return (Unsigned)dividend / (Unsigned)divisor;
}

INLINE Streams advance(Streams at, Streams step, Index count) {
    at.in += step.in * count;
    at.out += step.out * count;
    at.aux += step.aux * count;
    at.slot += step.slot * count;
    return at;
}

INLINE Streams times(Streams step, Index count) {
    Streams origin = {0, 0, 0, 0};
    return advance(origin, step, count);
}

INLINE Streams locate(const Walk *walk, Index index) {
    Streams at = {0, 0, 0, 0};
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
