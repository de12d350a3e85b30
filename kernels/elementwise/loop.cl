/* elementwise: out = f(in, aux, factors) over one packed axis and a walk of the others, where f is
 *   CONVERT    in, as the type OUT
 *   HYPOT      sqrt(in^2 + aux^2), scaled by a power of two wherever a square could leave the range
 *   SCALE      in * first factor * second factor, and times aux if SCALED: the last step of a split normalise
 *
 * On a GPU each work-item does one pack. On a CPU each does `tiles_per_item` tiles of `tile_packs` packs. */

#include "lib/packs.cl"
#include "lib/range.cl"

typedef struct {
    Index tiles; /* on a GPU, a tile is one pack */
    Index tiles_per_row, tile_packs, tiles_per_item;
    Index second_factor; /* its distance from the first */
    Index columns;       /* if INTERLEAVED: a short dimension inside the packed one, which neighbours share out */
    Streams column;
    PackedAxis axis;
    Walk rows;
} Geometry;

DEFINE_READ(in, IN)
#ifdef SCALE
DEFINE_READ(factor, FACTOR)
#endif

/* In an aligned variant, the bits of SPLAT mark the inputs that are constant aIndex the axis. */
#if ALIGNED
#define READ(NAME, T, p, gap, bit) (SPLAT & bit ? read_##NAME(p, 0, V) : WIDEN_WORDS(T, *(global const WORDS(T) *)(p)))
#else
#define READ(NAME, T, p, gap, bit) read_##NAME(p, gap, count)
#endif

#ifdef HYPOT
INLINE PACK hypot_of(PACK x, PACK y) {
    x = fabs(x);
    y = fabs(y);
#if SQUARES_FIT
    PACK result = sqrt(fma(x, x, y * y));
#else
    PACK larger = x > y ? x : y;
    PACK scale = larger > LARGE_ELEMENT ? (PACK)DOWN : larger < SMALL_ELEMENT ? (PACK)UP : (PACK)1;
    PACK back = larger > LARGE_ELEMENT ? (PACK)UP : larger < SMALL_ELEMENT ? (PACK)DOWN : (PACK)1;
    PACK a = x * scale;
    PACK b = y * scale;
    PACK result = sqrt(fma(a, a, b * b)) * back;
#endif
    return (x > REAL_MAX) | (y > REAL_MAX) ? (PACK)INFINITY : result;
}
#endif

typedef struct {
    global const IN *in;
    global const IN *aux;
    global const real *factors;
    global OUT *out;
    Index second_factor;
} Tensors;

INLINE void do_pack(Tensors tensors, Streams at, Streams gap, int count) {
    PACK result = READ(in, IN, tensors.in + at.in, gap.in, 1);
#ifdef HYPOT
    result = hypot_of(result, READ(in, IN, tensors.aux + at.aux, gap.aux, 2));
#elif defined(SCALE)
    result *= READ(factor, FACTOR, tensors.factors + at.slot, gap.slot, 4);
    result *= READ(factor, FACTOR, tensors.factors + at.slot + tensors.second_factor, gap.slot, 4);
#if SCALED
    result *= READ(in, IN, tensors.aux + at.aux, gap.aux, 2);
#endif
#endif
    write_pack(result, tensors.out + at.out, gap.out, count);
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void elementwise(global const IN *in, long in_offset,
                                                                           global OUT *out, long out_offset,
#if defined(HYPOT) || SCALED
                                                                           global const IN *aux, long aux_offset,
#endif
#ifdef SCALE
                                                                           global const real *factors,
#endif
                                                                           Geometry g) {
#if !defined(HYPOT) && !SCALED
    global const IN *aux = in;
    long aux_offset = 0;
#endif
#ifndef SCALE
    global const real *factors = 0;
#endif
    Tensors tensors = {in + in_offset, aux + aux_offset, factors, out + out_offset, g.second_factor};
#if COOPERATIVE
    Index tile = (Index)get_group_id(0) * GROUP + get_local_id(0);
    if (tile < g.tiles) {
        Streams at = {0, 0, 0, 0};
#if INTERLEAVED
        Index outer = quotient(tile, g.columns);
        at = times(g.column, tile - outer * g.columns);
        tile = outer;
#endif
        if (g.rows.rank > 0) {
            Index row = quotient(tile, g.tiles_per_row);
            at = advance(at, locate(&g.rows, row), 1);
            tile -= row * g.tiles_per_row;
        }
        do_pack(tensors, advance(at, g.axis.step, tile), g.axis.gap, count_of(&g.axis, tile));
    }
#else
    Index first = get_global_id(0) * g.tiles_per_item;
    for (Index tile = first; tile < min(first + g.tiles_per_item, g.tiles); tile++) {
        Index row = quotient(tile, g.tiles_per_row);
        Index pack = (tile - row * g.tiles_per_row) * g.tile_packs;
        Index end = min(pack + g.tile_packs, g.axis.packs);
        Streams at = advance(locate(&g.rows, row), g.axis.step, pack);
        /* The usual case has a loop of its own, in which the compiler knows the gaps. */
        if (g.axis.gap.in == 1 && g.axis.gap.out == 1) {
            Streams gap = {1, 1, g.axis.gap.aux, g.axis.gap.slot};
            for (Index whole = min(end, g.axis.long_packs); pack < whole; pack++) {
                do_pack(tensors, at, gap, V);
                at = advance(at, gap, V);
            }
        }
        for (; pack < end; pack++) {
            do_pack(tensors, at, g.axis.gap, count_of(&g.axis, pack));
            at = advance(at, g.axis.step, 1);
        }
    }
#endif
}
