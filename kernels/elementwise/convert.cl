/* out = in, as the type OUT. */

#include "elementwise/loop.cl"

INLINE PACK compute(Tensors tensors, Offsets at, Offsets gap, int count) {
    return READ_IN(tensors, at, gap, count);
}

KERNEL elementwise_convert(global const IN *in, long in_offset, global OUT *out, long out_offset,
                           ElementwiseGeometry g) {
    compute_all((Tensors){.in = in + in_offset, .out = out + out_offset}, &g);
}
