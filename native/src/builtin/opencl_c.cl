/* The part of OpenCL C that a driver would supply, for groups of one work-item. It comes before each variant.
 * Everything becomes instructions, with no call to libm. A built-in that is missing here fails the build. */
#include <opencl-c-base.h>

#include "parameters.h"

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

/* A kernel is an ordinary function that its entry calls, and all memory is alike. clang would make a `local` variable
 * a static one, which threads share. */
#define __kernel static inline __attribute__((always_inline))
#define __global __private
#define __local __private
#define kernel __kernel
#define global __global
#define local __local
#define reqd_work_group_size(x, y, z) diagnose_if((x) * (y) * (z) != 1, "a CPU variant has groups of one", "error")

/* ---- Work-items ---- */

size_t work_item_id(uint axis) __attribute__((const));
size_t work_item_count(uint axis) __attribute__((const));

#define get_global_id(axis) work_item_id(axis)
#define get_group_id(axis) work_item_id(axis)
#define get_global_size(axis) work_item_count(axis)
#define get_num_groups(axis) work_item_count(axis)
#define get_local_id(axis) ((size_t)0)
#define get_local_size(axis) ((size_t)1)
#define barrier(flags) ((void)0)

/* ---- Ways to define a built-in for many types ---- */

#define BUILTIN static inline __attribute__((overloadable, always_inline))
#define BUILTIN_VECTORS(F, ...) F(2, __VA_ARGS__) F(4, __VA_ARGS__) F(8, __VA_ARGS__) F(16, __VA_ARGS__)
#define BUILTIN_WIDTHS(F, ...) F(, __VA_ARGS__) BUILTIN_VECTORS(F, __VA_ARGS__)
#define BUILTIN_SIGNED(EACH, F) EACH(F, char) EACH(F, short) EACH(F, int) EACH(F, long)
#define BUILTIN_UNSIGNED(EACH, F) EACH(F, uchar) EACH(F, ushort) EACH(F, uint) EACH(F, ulong)
#define BUILTIN_REALS(EACH, F) EACH(F, float) EACH(F, double)
#define BUILTIN_TYPES(EACH, F) BUILTIN_SIGNED(EACH, F) BUILTIN_UNSIGNED(EACH, F) BUILTIN_REALS(EACH, F)

/* The value of type T at an address of any alignment. */
#define BUILTIN_AT(T, address) (((struct __attribute__((packed)) { T builtin_value; } *)(address))->builtin_value)

/* ---- Arithmetic ---- */

#define BUILTIN_BOUNDS(X, B)                                                                                           \
    BUILTIN X min(X x, B y) {                                                                                          \
        return (X)y < x ? (X)y : x;                                                                                    \
    }                                                                                                                  \
    BUILTIN X max(X x, B y) {                                                                                          \
        return x < (X)y ? (X)y : x;                                                                                    \
    }                                                                                                                  \
    BUILTIN X clamp(X x, B low, B high) {                                                                              \
        return min((X)(x > (X)low ? x : (X)low), high);                                                                \
    }
#define BUILTIN_SAME_BOUNDS(N, T) BUILTIN_BOUNDS(T##N, T##N)
#define BUILTIN_SCALAR_BOUNDS(N, T) BUILTIN_BOUNDS(T##N, T)
BUILTIN_TYPES(BUILTIN_WIDTHS, BUILTIN_SAME_BOUNDS)
BUILTIN_TYPES(BUILTIN_VECTORS, BUILTIN_SCALAR_BOUNDS)

#define BUILTIN_MATH(N, T)                                                                                             \
    BUILTIN T##N fabs(T##N x) {                                                                                        \
        return __builtin_elementwise_abs(x);                                                                           \
    }                                                                                                                  \
    BUILTIN T##N sqrt(T##N x) {                                                                                        \
        return __builtin_elementwise_sqrt(x);                                                                          \
    }                                                                                                                  \
    BUILTIN T##N rint(T##N x) {                                                                                        \
        return __builtin_elementwise_roundeven(x);                                                                     \
    }                                                                                                                  \
    BUILTIN T##N fmin(T##N x, T##N y) {                                                                                \
        return x != x ? y : min(x, y);                                                                                 \
    }                                                                                                                  \
    BUILTIN T##N fmax(T##N x, T##N y) {                                                                                \
        return x != x ? y : max(x, y);                                                                                 \
    }                                                                                                                  \
    BUILTIN T##N copysign(T##N x, T##N y) {                                                                            \
        return __builtin_elementwise_copysign(x, y);                                                                   \
    }                                                                                                                  \
    BUILTIN T##N fma(T##N x, T##N y, T##N z) {                                                                         \
        return __builtin_elementwise_fma(x, y, z);                                                                     \
    }
BUILTIN_REALS(BUILTIN_WIDTHS, BUILTIN_MATH)

#define isfinite(x) (fabs(x) < INFINITY)

#define BUILTIN_NEXTAFTER(T, BITS)                                                                                     \
    BUILTIN T nextafter(T x, T y) {                                                                                    \
        if (!(x < y || x > y)) {                                                                                       \
            return x == y ? y : x + y;                                                                                 \
        }                                                                                                              \
        return x == 0 ? copysign(as_##T((BITS)1), y) : as_##T(as_##BITS(x) + ((x < y) == (x > 0) ? 1 : -1));           \
    }
BUILTIN_NEXTAFTER(float, int)
BUILTIN_NEXTAFTER(double, long)

BUILTIN int clz(int x) {
    return __builtin_clzg((uint)x, 32);
}
BUILTIN uint clz(uint x) {
    return __builtin_clzg(x, 32);
}

#define any(x) (__builtin_reduce_or(x) < 0)
#define all(x) (__builtin_reduce_and(x) < 0)
#define shuffle(x, mask) __builtin_shufflevector(x, mask)

/* ---- Conversions, loads and stores ---- */

#define BUILTIN_CONVERT(N, FROM, TO)                                                                                   \
    BUILTIN TO##N convert_##TO##N(FROM##N x) {                                                                         \
        return __builtin_convertvector(x, TO##N);                                                                      \
    }
#define BUILTIN_CONVERSIONS(N, T)                                                                                      \
    BUILTIN_CONVERT(N, T, uchar)                                                                                       \
    BUILTIN_CONVERT(N, T, int)                                                                                         \
    BUILTIN_CONVERT(N, T, uint)                                                                                        \
    BUILTIN_CONVERT(N, T, long)                                                                                        \
    BUILTIN_CONVERT(N, T, ulong)                                                                                       \
    BUILTIN_CONVERT(N, T, float)                                                                                       \
    BUILTIN_CONVERT(N, T, double)
BUILTIN_TYPES(BUILTIN_VECTORS, BUILTIN_CONVERSIONS)

#define BUILTIN_VECTOR_MOVES(N, T)                                                                                     \
    BUILTIN T##N vload##N(size_t at, const T *p) {                                                                     \
        return BUILTIN_AT(T##N, p + at * N);                                                                           \
    }                                                                                                                  \
    BUILTIN void vstore##N(T##N x, size_t at, T *p) {                                                                  \
        BUILTIN_AT(T##N, p + at * N) = x;                                                                              \
    }
BUILTIN_TYPES(BUILTIN_VECTORS, BUILTIN_VECTOR_MOVES)

#define BUILTIN_TO_BYTES(N, T)                                                                                         \
    BUILTIN uchar##N convert_uchar##N##_sat_rte(T##N x) {                                                              \
        return convert_uchar##N(convert_int##N(rint(clamp(x, (T)0, (T)255))));                                         \
    }
BUILTIN_REALS(BUILTIN_VECTORS, BUILTIN_TO_BYTES)
BUILTIN uchar convert_uchar_sat_rte(float x) {
    return (uchar)rint(clamp(x, 0.0f, 255.0f));
}
BUILTIN uchar convert_uchar_sat_rte(double x) {
    return (uchar)rint(clamp(x, 0.0, 255.0));
}

/* x86 has no instruction from double to half. On the way through float, rounding towards zero and keeping any remainder
 * in the last bit leaves the second rounding as exact as a single one. */
#define BUILTIN_HALVES(N, T)                                                                                           \
    BUILTIN float##N vload_half##N(size_t at, const T *p) {                                                            \
        return __builtin_convertvector(BUILTIN_AT(T##N, p + at * N), float##N);                                        \
    }                                                                                                                  \
    BUILTIN void vstore_half##N##_rte(float##N x, size_t at, T *p) {                                                   \
        BUILTIN_AT(T##N, p + at * N) = __builtin_convertvector(x, T##N);                                               \
    }                                                                                                                  \
    BUILTIN void vstore_half##N##_rte(double##N x, size_t at, T *p) {                                                  \
        double##N near = convert_double##N(convert_float##N(x));                                                       \
        int##N truncated = as_int##N(convert_float##N(x)) + convert_int##N(fabs(near) > fabs(x));                      \
        vstore_half##N##_rte(as_float##N(truncated | (convert_int##N(near != x) & 1)), at, p);                         \
    }
BUILTIN_VECTORS(BUILTIN_HALVES, half)

BUILTIN float vload_half(size_t at, const half *p) {
    return p[at];
}
BUILTIN void vstore_half_rte(float x, size_t at, half *p) {
    p[at] = x;
}
BUILTIN void vstore_half_rte(double x, size_t at, half *p) {
    half both[2];
    vstore_half2_rte((double2)x, 0, both);
    p[at] = both[0];
}

#pragma OPENCL EXTENSION cl_khr_fp16 : disable
