/* out = in * factor + shift, as the type OUT. */

#include "elementwise/loop.cl"

INLINE PACK compute(Tensors tensors, Offsets at, Offsets gap, int count) {
    return fma(READ_IN(tensors, at, gap, count), (PACK)tensors.factor, (PACK)tensors.shift);
}

KERNEL elementwise_affine(global const IN *in, long in_offset, global OUT *out, long out_offset, real factor,
                          real shift, ElementwiseGeometry g) {
    compute_all((Tensors){.in = in + in_offset, .out = out + out_offset, .factor = factor, .shift = shift}, &g);
}
