/* walk: where the n-th element of a many-dimensional loop is, in up to four tensors at once. */

#define MAX_DIMS 8
#define INLINE static inline __attribute__((always_inline))

/* A position, or a step, in each tensor. `aux` is a second input; `slot` is scratch memory. */
typedef struct {
    long in, out, aux, slot;
} Streams;

/* The innermost dimension comes first. */
typedef struct {
    long rank;
    long size[MAX_DIMS];
    Streams stride[MAX_DIMS];
} Walk;

INLINE Streams advance(Streams at, Streams step, long times) {
    at.in += step.in * times;
    at.out += step.out * times;
    at.aux += step.aux * times;
    at.slot += step.slot * times;
    return at;
}

INLINE Streams times(Streams step, long count) {
    Streams origin = {0, 0, 0, 0};
    return advance(origin, step, count);
}

INLINE Streams locate(const Walk *walk, Streams at, long index) {
#if COOPERATIVE
    /* Constant subscripts let a GPU read the walk where the launch left it. */
#pragma unroll
#endif
    for (int dim = 0; dim < MAX_DIMS; dim++) {
        if (dim + 1 >= walk->rank) {
            return advance(at, walk->stride[dim], index);
        }
        long outer = (ulong)index / (ulong)walk->size[dim];
        at = advance(at, walk->stride[dim], index - outer * walk->size[dim]);
        index = outer;
    }
    return at;
}
