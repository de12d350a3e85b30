/* Sixteen multiplications of shorts in one instruction, on a CPU that has it. A pair is two shorts in one int. */
#pragma once

#include "lib/types.cl"

/* Returns in each lane the product of the first shorts plus the product of the second shorts. */
INLINE int8 multiply_pairs(int8 a, int8 b) {
#if defined(__AVX2__)
    return __builtin_ia32_pmaddwd256(as_short16(a), as_short16(b));
#else
    int16 products = convert_int16(as_short16(a)) * convert_int16(as_short16(b));
    return products.even + products.odd;
#endif
}
