/* A resize along one axis. Two of these, through scratch memory, serve the filters that are too wide for the other
 * kernels. Sums are compensated, so the error does not grow with the number of taps.
 *
 * Either each work-item makes packs of neighbouring lanes, tap by tap, or a group makes one element from packs of
 * neighbouring taps. Lanes run fastest, then the axis, then the two other dimensions.
 *
 * The first pass has weights scaled down by `headroom`, so that no sum overflows, and the second scales its sums up. */

#define BLEND 0

#include "resize/taps.cl"

typedef struct {
    long size, in, out;
} Stride;

typedef struct {
    Stride axis, lanes, middle, outer;
    long in_start;
    long taps, pitch; /* an output's weights, and the same with the zeros that follow them */
    long along_taps, headroom;
} AxisPass;

/* Sums, and what their additions rounded away. */
typedef struct {
    PACK high, low;
} Totals;

#define RUN 8 /* the packs that are summed plainly before their sum is added with care */

/* The packs of lanes that a work-item makes. A CPU is slow to fetch less than a few cache lines from each tap's row. */
#define PACKS (COOPERATIVE ? 1 : 8)

INLINE Totals add_term(Totals sums, PACK term) {
    PACK next = sums.high + term;
    PACK taken = next - sums.high;
    return (Totals){next, sums.low + ((sums.high - (next - taken)) + (term - taken))};
}

/* Sums this work-item's packs of taps. */
INLINE Totals sum_along(AxisPass p, global const IN *in, global const real *weights) {
    Totals sums = {NO_TAPS, 0};
    long k = get_local_id(0) * V;
    for (; !COOPERATIVE && p.axis.in == 1 && k + RUN * V <= p.taps; k += RUN * V) {
        PACK term = NO_TAPS;
#pragma unroll
        for (int i = 0; i < RUN; i++) {
            PACK weight = LOAD_PACK(REAL_TYPE, weights + k + i * V);
            PACK values = LOAD_PACK(IN, in + k + i * V);
            term = ADD_TAP(PACK, term, weight, values);
        }
        sums = add_term(sums, term);
    }
    for (; k < p.taps; k += GROUP_SIZE * V) {
        PACK weight = LOAD_PACK(REAL_TYPE, weights + k);
        PACK values = read_in(in + k * p.axis.in, p.axis.in, min(p.taps - k, (long)V));
        sums = add_term(sums, ADD_TAP(PACK, (PACK)NO_TAPS, weight, values));
    }
    return sums;
}

/* Makes `count` lanes. `dense` says that they fill every pack and are neighbours in the input. */
INLINE void make_lanes(AxisPass p, global const IN *in, global const real *weights, int count, bool dense,
                       global OUT *out) {
    Totals sums[PACKS];
    for (int i = 0; i < PACKS; i++) {
        sums[i] = (Totals){NO_TAPS, 0};
    }
    for (long next = 0; next < p.taps; next += RUN) {
        PACK term[PACKS];
        for (int i = 0; i < PACKS; i++) {
            term[i] = NO_TAPS;
        }
        for (long k = next; k < min(next + RUN, p.taps); k++) {
            global const IN *tap = in + k * p.axis.in;
            if (weights[k] != 0) {
                for (int i = 0; i < (dense ? PACKS : (count + V - 1) / V); i++) {
                    PACK values = dense ? LOAD_PACK(IN, tap + i * V)
                                        : read_in(tap + i * V * p.lanes.in, p.lanes.in, count - i * V);
                    term[i] = fma((PACK)weights[k], values, term[i]);
                }
            }
        }
        for (int i = 0; i < PACKS; i++) {
            sums[i] = add_term(sums[i], term[i]);
        }
    }
    for (int i = 0; i * V < count; i++) {
        PACK totals;
#define TOTAL_LANE(lane)                                                                                               \
    totals.s##lane = scaled_up(compensated_total((REAL(2))(sums[i].high.s##lane, sums[i].low.s##lane)), p.headroom);
        EACH_LANE(TOTAL_LANE)
        write_out(totals, out + i * V * p.lanes.out, p.lanes.out, count - i * V);
    }
}

static inline REAL(2) add_share(REAL(2) total, REAL(2) share) {
    total.y += share.y;
    return add_compensated(total, share.x);
}

static inline REAL(2) total_of_lanes(Totals sums) {
    REAL(2) total = NO_TAPS;
#define ADD_LANE(lane) total = add_share(total, (REAL(2))(sums.high.s##lane, sums.low.s##lane));
    EACH_LANE(ADD_LANE)
    return total;
}

KERNEL resize_pass(global const IN *restrict in, long in_offset, global OUT *restrict out, long out_offset, AxisPass p,
                   global const int *restrict first, global const real *restrict weights, local REAL(2) * shares) {
    long task = p.along_taps ? get_group_id(0) : get_global_id(0);
    long width = p.along_taps ? 1 : PACKS * V;
    long runs = (p.lanes.size + width - 1) / width;
    long lane = task % runs * width;
    long output = task / runs % p.axis.size;
    long middle = task / runs / p.axis.size % p.middle.size;
    long outer = task / runs / p.axis.size / p.middle.size;
    bool works = outer < p.outer.size;
    in += in_offset + p.in_start + lane * p.lanes.in + first[output] * p.axis.in + middle * p.middle.in +
          outer * p.outer.in;
    out += out_offset + lane * p.lanes.out + output * p.axis.out + middle * p.middle.out + outer * p.outer.out;
    weights += output * p.pitch;

    int count = min(p.lanes.size - lane, width);
    REAL(2) total = NO_TAPS;
    if (works && p.along_taps) {
        total = total_of_lanes(sum_along(p, in, weights));
    } else if (works && !COOPERATIVE && p.lanes.in == 1 && count == PACKS * V) {
        make_lanes(p, in, weights, count, true, out);
    } else if (works) {
        make_lanes(p, in, weights, count, false, out);
    }
#if COOPERATIVE
    /* Only the groups that share taps need this, but PoCL gets wrong sums if it is in a branch. */
    shares[get_local_id(0)] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    if (works && p.along_taps && get_local_id(0) == 0) {
        for (int item = 1; item < GROUP_SIZE; item++) {
            total = add_share(total, shares[item]);
        }
        STORE(OUT, scaled_up(compensated_total(total), p.headroom), out);
    }
}
