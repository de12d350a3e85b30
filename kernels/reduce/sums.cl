/* The arithmetic of each KIND of reduction, for every kernel that computes one.
 *
 * A plain pass sums the elements, for a mean, or their squares. Only a vector whose sum left the safe range is summed
 * again, with its elements scaled by a power of two. Terms are added in short blocks, and the blocks with Kahan's
 * compensation, so the error does not grow with the length; the order is fixed, so the bits are too.
 *
 * SUM is one `real` where a work-item works on one vector (ROWS), and a pack where it works on V side by side. The
 * second input, `aux`, is a mean's mask if MASK is not 0, a normalise's scale if SCALED, and otherwise not read. */
#pragma once

#include "lib/memory.cl"
#include "lib/range.cl"

#define MEAN 1
#define LENGTH 2
#define NORMALIZE 3

#define TENSOR_PARAMETERS                                                                                              \
    global const IN *in, long in_offset, global OUT *out, long out_offset, global const void *aux, long aux_offset
#define TENSORS in, in_offset, out, out_offset, aux, aux_offset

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

typedef struct {
    real add, add_up, add_down;       /* what a normalise adds to a sum at the scales 1, SCALE_UP and SCALE_DOWN */
    real floor, floor_up, floor_down; /* the least sum that it takes, likewise */
    real count;                       /* of a vector's elements */
    real zero;                        /* one that the compiler cannot see */
} Constants;

/* What one part of a split vector leaves for the merge: its sum, the scale of that sum, and its count of tokens. */
#define Partial REAL(4)

#if KIND == MEAN
#define PLUS_TERM(sum, x) ((sum) + (x))
#define RESCALE(sum, by) ((sum) * (by))
#define DROP_NAN(T, x) (x)
#else
#define PLUS_TERM(sum, x) fma(x, x, sum)
#define RESCALE(sum, by) ((sum) * (by) * (by))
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
    if (KIND != NORMALIZE) {
        return sum;
    }
    SUM floor = by_scale(scale, c->floor, c->floor_up, c->floor_down);
    sum += by_scale(scale, c->add, c->add_up, c->add_down);
    return sum < floor ? floor : sum;
}

/* The scale at which to sum again: 1 if the plain sum will do. */
INLINE SUM scale_for(SUM plain, const Constants *c) {
    if (KIND == MEAN) {
        return fabs(plain) <= REAL_MAX ? (SUM)1 : (SUM)SCALE_DOWN;
    }
    SUM total = with_epsilon(plain, (SUM)1, c);
    return total < SAFE_SUM ? (SUM)SCALE_UP : total <= REAL_MAX ? (SUM)1 : (SUM)SCALE_DOWN;
}

/* Whether that scale is 1 throughout, in fewer instructions. */
INLINE bool is_safe(SUM plain, const Constants *c) {
    SUM total = with_epsilon(plain, (SUM)1, c);
    return KIND == MEAN ? !ANY(!(fabs(plain) <= REAL_MAX)) : !ANY(!((total >= SAFE_SUM) & (total <= REAL_MAX)));
}

/* Chooses between the two passes' sums. */
INLINE SUM settle(SUM plain, SUM rescaled, SUM scale) {
    if (KIND != MEAN) {
        rescaled = ((plain != plain) & (rescaled <= REAL_MAX)) ? plain : rescaled;
    }
    return scale == 1 ? plain : rescaled;
}

/* A mean or a length is `first`. A normalise makes an element (x * first) * second: the order in which the product
 * cannot underflow before the result does. */
typedef struct {
    SUM first, second;
} Outcome;

/* The last step of every reduction, from the settled sum of `count` elements. */
INLINE Outcome outcome_of(SUM sum, SUM scale, real count, const Constants *c) {
    if (KIND == MEAN) {
        SUM mean = sum / (MASK && count == 0 ? 1 : count);
        /* Rounding must not lift the mean of finite values to infinity. */
        SUM limit = fabs(mean) <= REAL_MAX ? (SUM)(REAL_MAX * SCALE_DOWN) : (SUM)INFINITY;
        return (Outcome){scale == 1 ? mean : (mean > limit ? limit : mean < -limit ? -limit : mean) * SCALE_UP, 1};
    }
    if (KIND == LENGTH) {
        return (Outcome){sqrt(sum) * by_scale(scale, 1, SCALE_DOWN, SCALE_UP), 1};
    }
    SUM total = with_epsilon(sum, scale, c);
    SUM inverse = total == 0 ? (SUM)0 : 1 / sqrt(total);
    return (Outcome){scale > 1 ? scale : inverse, scale > 1 ? inverse : scale};
}
