/* out = sqrt(in^2 + aux^2), scaled by a power of two wherever a square could leave the range. */

#include "elementwise/loop.cl"
#include "lib/range.cl"

INLINE PACK compute(Tensors tensors, Offsets at, Offsets gap, int count) {
    PACK x = fabs(READ_IN(tensors, at, gap, count));
    PACK y = fabs(READ_AUX(tensors, at, gap, count));
    PACK result;
    if (sizeof(BITS(IN)) < sizeof(real)) {
        /* The square of any half fits a float. */
        result = sqrt(fma(x, x, y * y));
    } else {
        PACK larger = x > y ? x : y;
        PACK scale = larger > LARGE_ELEMENT ? (PACK)SCALE_DOWN : larger < SMALL_ELEMENT ? (PACK)SCALE_UP : (PACK)1;
        PACK back = larger > LARGE_ELEMENT ? (PACK)SCALE_UP : larger < SMALL_ELEMENT ? (PACK)SCALE_DOWN : (PACK)1;
        PACK a = x * scale;
        PACK b = y * scale;
        result = sqrt(fma(a, a, b * b)) * back;
    }
    return ((x > REAL_MAX) | (y > REAL_MAX)) ? (PACK)INFINITY : result;
}

KERNEL elementwise_hypot(global const IN *in, long in_offset, global OUT *out, long out_offset, global const IN *aux,
                         long aux_offset, ElementwiseGeometry g) {
    compute_all((Tensors){.in = in + in_offset, .aux = aux + aux_offset, .out = out + out_offset}, &g);
}
