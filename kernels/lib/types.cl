/* types: how every kernel family reads and writes elements. This file is put in front of each family.
 *
 * Arithmetic is in `real`: double if DOUBLE is defined, else float. T is a stored type (f16, f32, f64 or u8), N is a
 * vector width (2, 4, 8 or 16) and p is a global pointer to T. A store rounds to nearest even, and saturates for u8.
 *
 *   LOAD(T, p)              STORE(T, value, p)              one element
 *   LOAD_N(T, N, p)         STORE_N(T, N, value, p)         N neighbours, at any alignment
 *                           STORE_ALIGNED(T, N, value, p)   the same where p is aligned to all N (8 at most for f16) */
#pragma once

#define GLUE_TOKENS(a, b) a##b
#define GLUE(a, b) GLUE_TOKENS(a, b)

/* Fusing is written out with fma, so that every compiler rounds at the same places. */
#pragma OPENCL FP_CONTRACT OFF

#ifdef DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define real double
#define REAL_MAX DBL_MAX
typedef double f64;
#elif defined(RAW)
/* A copy moves bits, so its `real` is the unsigned integer type RAW, and so is the stored type `raw`. */
#define real RAW
typedef RAW raw;
#else
#define real float
#define REAL_MAX FLT_MAX
#endif

typedef half f16;
typedef float f32;
typedef uchar u8;

#define REAL(N) GLUE(real, N)
#define TO_REAL(N, value) GLUE(convert_, REAL(N))(value)

#define LOAD(T, p) GLUE(load_, T)(p)
#define load_f16(p) ((real)vload_half(0, p))
#define load_f32(p) ((real)(p)[0])
#define load_f64(p) ((p)[0])
#define load_u8(p) ((real)(p)[0])

#define STORE(T, value, p) GLUE(store_, T)(value, p)
#define store_f16(value, p) vstore_half_rte(value, 0, p)
#define store_f32(value, p) ((p)[0] = (float)(value))
#define store_f64(value, p) ((p)[0] = (value))
#define store_u8(value, p) ((p)[0] = convert_uchar_sat_rte(value))

#define LOAD_N(T, N, p) TO_REAL(N, GLUE(load_n_, T)(N, p))
#define load_n_f16(N, p) GLUE(vload_half, N)(0, p)
#define load_n_f32(N, p) GLUE(vload, N)(0, p)
#define load_n_f64(N, p) GLUE(vload, N)(0, p)
#define load_n_u8(N, p) GLUE(vload, N)(0, p)

#define TO_BYTES(N, value) GLUE(GLUE(convert_uchar, N), _sat_rte)(value)
#define TO_HALVES(N, value, p) GLUE(GLUE(vstore_half, N), _rte)(value, 0, p)

#define STORE_N(T, N, value, p) GLUE(store_n_, T)(N, value, p)
#define store_n_f16(N, value, p) TO_HALVES(N, value, p)
#define store_n_f32(N, value, p) GLUE(vstore, N)(GLUE(convert_float, N)(value), 0, p)
#define store_n_f64(N, value, p) GLUE(vstore, N)(value, 0, p)
#define store_n_u8(N, value, p) GLUE(vstore, N)(TO_BYTES(N, value), 0, p)

/* NVIDIA moves halves one at a time even when they are aligned, so they travel as words and convert privately. */
#define HALF_WORDS(N, words)                                                                                           \
    static inline void GLUE(store_halves_, N)(REAL(N) value, global f16 * p) {                                         \
        words bits;                                                                                                    \
        TO_HALVES(N, value, (private half *)&bits);                                                                    \
        *(global words *)p = bits;                                                                                     \
    }
#ifndef RAW
HALF_WORDS(2, uint)
HALF_WORDS(4, uint2)
HALF_WORDS(8, uint4)
#endif

#define STORE_ALIGNED(T, N, value, p) GLUE(store_aligned_, T)(N, value, p)
#define store_aligned_f16(N, value, p) GLUE(store_halves_, N)(value, p)
#define store_aligned_f32(N, value, p) (*(global GLUE(float, N) *)(p) = GLUE(convert_float, N)(value))
#define store_aligned_f64(N, value, p) (*(global GLUE(double, N) *)(p) = (value))
#define store_aligned_u8(N, value, p) (*(global GLUE(uchar, N) *)(p) = TO_BYTES(N, value))
