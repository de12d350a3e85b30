/* Work on shorts, in the instructions that a CPU may have for it. A pair is two shorts in one int. */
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

/* Returns in each lane four bytes, one from each of the vectors, clamped to 0 and 255. */
INLINE int8 clamp_to_bytes(const int8 *four) {
#if defined(__AVX2__)
    int8 bytes = as_int8(__builtin_ia32_packuswb256(__builtin_ia32_packssdw256(four[0], four[1]),
                                                    __builtin_ia32_packssdw256(four[2], four[3])));
    return (int8)(as_int4(as_uchar16(bytes.lo).s048c159d26ae37bf), as_int4(as_uchar16(bytes.hi).s048c159d26ae37bf));
#else
    int8 bytes = 0;
#pragma unroll
    for (int i = 0; i < 4; i++) {
        bytes |= clamp(four[i], (int8)0, (int8)255) << 8 * i;
    }
    return bytes;
#endif
}
