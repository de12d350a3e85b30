/* What every kernel starts from: its shape, and its types.
 *
 * A variant with a GROUP_SIZE has the GPU shape, in which the work-items of a group cooperate. One without has the CPU
 * shape: groups of one, with no barrier and no `local` variable, which the built-in device's threads would share.
 *
 * IN and OUT are the stored types: f16, f32, f64 or u8. Arithmetic is in `real`, which is double if either is f64. A
 * PACK is V reals in one vector, and a lane is one of them. */
#pragma once

/* Fusing is written out with fma, so that every compiler rounds at the same places. */
#pragma OPENCL FP_CONTRACT OFF

#define GLUE_TOKENS(a, b) a##b
#define GLUE(a, b) GLUE_TOKENS(a, b)
#define INLINE static inline __attribute__((always_inline))
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void

#if GROUP_SIZE
#define COOPERATIVE 1
#if !V
#define V 4
#define ALIGNED 0
#endif
#else
#define COOPERATIVE 0
#define GROUP_SIZE 1
#define V 8
#define ALIGNED 0
#endif

#define is_double_f64 1
#if GLUE(is_double_, IN) || GLUE(is_double_, OUT)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define DOUBLE 1
#define real double
#define REAL_TYPE f64
#define REAL_MAX DBL_MAX
typedef double f64;
#elif defined(RAW)
/* A copy moves bits, so its `real` is the unsigned integer type RAW, and so is the stored type `raw`. */
#define real RAW
typedef RAW raw;
#else
#define real float
#define REAL_TYPE f32
#define REAL_MAX FLT_MAX
#endif

typedef half f16;
typedef float f32;
typedef uchar u8;

#define REAL(N) GLUE(real, N)
#define PACK REAL(V)

/* One of the reals of a variable, which may be a vector or a single real. */
#define LANE(reals, lane) (((private real *)&(reals))[lane])

INLINE real add_lanes(PACK pack) {
#if V == 2
    return pack.x + pack.y;
#elif V == 4
    return (pack.x + pack.z) + (pack.y + pack.w);
#else
    REAL(4) four = pack.lo + pack.hi;
    return (four.x + four.z) + (four.y + four.w);
#endif
}

/* An Index counts from a tensor's first element. A GPU's 64-bit arithmetic is slow enough to hold up its memory, so
 * there it has 32 bits unless a tensor is too large. */
#if NARROW_INDEX
typedef int Index;
typedef uint Unsigned;
#else
typedef long Index;
typedef ulong Unsigned;
#endif
