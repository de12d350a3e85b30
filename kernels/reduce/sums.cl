/* reduce: the arithmetic of mean, length and normalise, for every kernel that computes them.
 *
 * A plain pass sums the elements (MEAN) or their squares. Only a vector whose sum left the safe range is summed again,
 * with its elements scaled by a power of two. Terms are added in short blocks, and the blocks with Kahan's
 * compensation, so the error does not grow with the length; the order is fixed, so the bits are too.
 *
 * SUM is one `real` where a work-item works on one vector (ROWS), and a pack where it works on V side by side. */
#pragma once

#include "lib/packs.cl"
#include "lib/range.cl"

#if ROWS
#define SUM real
#define ANY(condition) (condition)
#elif V == 8
#define SUM PACK
/* PoCL's any() tests the lanes one by one. */
#define ANY(condition) any_of_eight(convert_int8(condition))
INLINE bool any_of_eight(int8 condition) {
    long2 pairs = as_long2(condition.lo | condition.hi);
    return (pairs.x | pairs.y) != 0;
}
#else
#define SUM PACK
#define ANY(condition) any(condition)
#endif

/* What a normalise adds to the sum of squares, and its floor, each for the scales 1, UP and DOWN. A mean's count. */
typedef struct {
    real add, add_up, add_down;
    real floor, floor_up, floor_down;
    real count, zero;
} Constants;

/* What one chunk of a split vector leaves for the merge: its sum, the scale of that sum, and its count of tokens. */
#define Partial REAL(4)

#ifdef MEAN
#define PLUS_TERM(sum, x) ((sum) + (x))
#define DROP_NAN(T, x) (x)
#else
#define PLUS_TERM(sum, x) fma(x, x, sum)
/* Without its NaNs, a rescaled sum shows whether the vector has an infinity, which wins over them. */
#define DROP_NAN(T, x) ((x) == (x) ? (x) : (T)0)
#endif

/* An infinite sum has no error to carry, and must not turn into NaN. */
#define KAHAN_ADD(T, sum, error, term)                                                                                 \
    {                                                                                                                  \
        T corrected = (term) - (error);                                                                                \
        T next = (sum) + corrected;                                                                                    \
        T lost = (next - (sum)) - corrected;                                                                           \
        (error) = fabs(lost) <= REAL_MAX ? lost : (T)0;                                                                \
        (sum) = next;                                                                                                  \
    }

INLINE SUM by_scale(SUM scale, real plain, real up, real down) {
    return scale == 1 ? (SUM)plain : scale > 1 ? (SUM)up : (SUM)down;
}

INLINE SUM with_epsilon(SUM sum, SUM scale, const Constants *c) {
#ifdef NORMALIZE
    SUM floor = by_scale(scale, c->floor, c->floor_up, c->floor_down);
    sum += by_scale(scale, c->add, c->add_up, c->add_down);
    return sum < floor ? floor : sum;
#else
    return sum;
#endif
}

/* The scale at which to sum again: 1 if the plain sum will do. */
INLINE SUM scale_for(SUM plain, const Constants *c) {
#ifdef MEAN
    return fabs(plain) <= REAL_MAX ? (SUM)1 : (SUM)DOWN;
#else
    SUM total = with_epsilon(plain, (SUM)1, c);
    return total < SAFE_SUM ? (SUM)UP : total <= REAL_MAX ? (SUM)1 : (SUM)DOWN;
#endif
}

/* Whether that scale is 1 throughout, in fewer instructions. */
INLINE bool is_safe(SUM plain, const Constants *c) {
#ifdef MEAN
    return !ANY(!(fabs(plain) <= REAL_MAX));
#else
    SUM total = with_epsilon(plain, (SUM)1, c);
    return !ANY(!((total >= SAFE_SUM) & (total <= REAL_MAX)));
#endif
}

INLINE SUM settle(SUM plain, SUM rescaled, SUM scale) {
#ifndef MEAN
    rescaled = (plain != plain) & (rescaled <= REAL_MAX) ? plain : rescaled;
#endif
    return scale == 1 ? plain : rescaled;
}

#ifdef NORMALIZE
/* An element becomes (x * first) * second: in the order in which the product cannot underflow before the result. */
typedef struct {
    SUM first, second;
} Factors;

INLINE Factors factors_for(SUM sum, SUM scale, const Constants *c) {
    SUM total = with_epsilon(sum, scale, c);
    SUM inverse = total == 0 ? (SUM)0 : 1 / sqrt(total);
    Factors factors = {scale > 1 ? scale : inverse, scale > 1 ? inverse : scale};
    return factors;
}
#elif defined(MEAN)
INLINE SUM result_of(SUM sum, SUM scale, real count) {
#ifdef MASK
    count = count == 0 ? 1 : count;
#endif
    SUM mean = sum / count;
    /* Rounding must not lift the mean of finite values to infinity. */
    SUM limit = fabs(mean) <= REAL_MAX ? (SUM)(REAL_MAX * DOWN) : (SUM)INFINITY;
    return scale == 1 ? mean : (mean > limit ? limit : mean < -limit ? -limit : mean) * UP;
}
#else
INLINE SUM result_of(SUM sum, SUM scale, real count) {
    return sqrt(sum) * by_scale(scale, 1, DOWN, UP);
}
#endif

/* The second input is a mask of that type, or a scale if SCALED; otherwise it is not read. */
#ifdef MASK
#define AUX MASK
#else
#define AUX IN
#endif

/* Every reduction kernel starts with these. A PARTIAL variant writes partial sums where the others write results. */
#if PARTIAL
#define TARGET Partial
#else
#define TARGET OUT
#endif
#define TENSOR_PARAMETERS                                                                                              \
    global const IN *in, long in_offset, global TARGET *out, long out_offset, global const AUX *aux, long aux_offset
