/* Moving bytes, and summing bytes times weights of 24 bits, on a GPU. A four is four bytes in one word. The native
 * library defines GATUN_NVIDIA_CAPABILITY on NVIDIA's GPUs, which have instructions for both. */
#pragma once

#include "lib/types.cl"

#define EACH_OF_FOUR(i) _Pragma("unroll") for (int i = 0; i < 4; i++)
#define WORD(words, i) ((i) == 0 ? (words).x : (i) == 1 ? (words).y : (i) == 2 ? (words).z : (words).w)

/* Returns the bytes that the four hexadecimal digits of `picks` name: 0 to 3 are those of `a`, and 4 to 7 of `b`. */
INLINE uint pick_bytes(uint a, uint b, uint picks) {
    uint picked = 0;
#if GATUN_NVIDIA_CAPABILITY
    /* NVIDIA's compiler takes a vector of bytes apart, even where it is loaded. */
    __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(a), "r"(b), "r"(picks));
#else
    EACH_OF_FOUR(i) {
        picked |= (((picks >> 4 * i & 4) != 0 ? b : a) >> 8 * (picks >> 4 * i & 3) & 255) << 8 * i;
    }
#endif
    return picked;
}

/* Returns the four first bytes of the words, then their four second bytes, and so on. */
INLINE uint4 transposed(uint4 words) {
    uint2 low = (uint2)(pick_bytes(words.x, words.y, 0x5140), pick_bytes(words.z, words.w, 0x5140));
    uint2 high = (uint2)(pick_bytes(words.x, words.y, 0x7362), pick_bytes(words.z, words.w, 0x7362));
    return (uint4)(pick_bytes(low.x, low.y, 0x5410), pick_bytes(low.x, low.y, 0x7632),
                   pick_bytes(high.x, high.y, 0x5410), pick_bytes(high.x, high.y, 0x7632));
}

#if GATUN_NVIDIA_CAPABILITY >= 61
/* One instruction multiplies four bytes by four bytes, so each byte of the weights has its own part of the sum. The
 * parts count 1, 2^8 and 2^16 times. */
typedef struct {
    uint low, middle, high;
} FourSum;

#define SUM_FROM(start) ((FourSum){start, 0, 0})

INLINE FourSum add_four(FourSum sum, uint four, uint4 weights) {
    uint4 bytes = transposed(weights);
    __asm__("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum.low) : "r"(four), "r"(bytes.x));
    __asm__("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum.middle) : "r"(four), "r"(bytes.y));
    __asm__("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum.high) : "r"(four), "r"(bytes.z));
    return sum;
}

INLINE int total_of(FourSum sum) {
    return as_int(sum.low + (sum.middle << 8) + (sum.high << 16));
}
#else
/* No struct here: Mesa computes wrong sums with one. */
typedef uint FourSum;

#define SUM_FROM(start) ((FourSum)(start))

INLINE FourSum add_four(FourSum sum, uint four, uint4 weights) {
    uint4 products = ((uint4)four >> (uint4)(0, 8, 16, 24) & 255) * weights;
    return sum + products.x + products.y + products.z + products.w;
}

INLINE int total_of(FourSum sum) {
    return as_int(sum);
}
#endif
