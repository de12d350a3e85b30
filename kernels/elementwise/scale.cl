/* The last launch of a split normalise: out = in * first factor * second factor, and times aux if SCALED. A vector's
 * second factor lies `second_factor` elements after its first. */

#include "elementwise/loop.cl"

DEFINE_READ(factor, REAL_TYPE)

INLINE PACK compute(Tensors tensors, Offsets at, Offsets gap, int count) {
    global const real *first = tensors.factors + at.scratch;
    PACK result = READ_IN(tensors, at, gap, count);
    result *= READ(factor, REAL_TYPE, first, gap.scratch, count, SPLAT_SCRATCH);
    result *= READ(factor, REAL_TYPE, first + tensors.second_factor, gap.scratch, count, SPLAT_SCRATCH);
    return SCALED ? result * READ_AUX(tensors, at, gap, count) : result;
}

KERNEL elementwise_scale(global const IN *in, long in_offset, global OUT *out, long out_offset, global const IN *aux,
                         long aux_offset, global const real *factors, long second_factor, ElementwiseGeometry g) {
    compute_all((Tensors){in + in_offset, aux + aux_offset, factors, out + out_offset, second_factor}, &g);
}
