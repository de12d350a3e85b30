/* strands: the run of packs that one work-item sums, and what it writes afterwards.
 *
 * With ROWS the packed axis is the reduced one, and a strand's packs belong to one vector. Otherwise the packed axis is
 * a kept one, and a strand steps along V vectors side by side. */
#pragma once

#include "reduce/sums.cl"

/* A CPU's own prefetching stops at each page, and PoCL's prefetch() does nothing. A hint past the end is harmless. */
#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(p) __builtin_prefetch((const void *)(ulong)(p))
#else
#define PREFETCH(p)
#endif
#define PREFETCH_BYTES 2048

/* Unaligned rows are counted in elements, of which a work-item makes its own packs. */
#define LOOSE_ROWS (ROWS && !ALIGNED)

typedef struct {
    Index units;       /* what work-items share out: rows, or packs (GPU) or tiles (CPU) of columns */
    Index steps;       /* along a vector: packs for aligned rows, else elements */
    Index chunk_steps; /* the second dimension of the grid cuts a vector into chunks of this many */
    Index units_per_row, tile_packs;
    Index units_per_group;
    Index lanes;     /* the work-items that share a vector, a power of two */
    Streams step;    /* along a vector */
    PackedAxis axis; /* of columns */
    Walk rows;
} Geometry;

typedef struct {
    global const IN *in;
    global TARGET *out;
    global const AUX *aux;
    Streams at, step, gap;
    Index steps;
    Index count; /* the elements of the whole strand for loose rows, and otherwise of each pack */
} Strand;

DEFINE_READ(in, IN)

/* A pack as it was loaded. Converting later lets a GPU have a whole block of loads in flight. */
#if ALIGNED
#define Held WORDS(IN)
#else
#define Held PACK_BITS(IN)
#endif
#define WIDEN_HELD(held) WIDEN_WORDS(IN, held)

/* It may be more than V, which means V. */
INLINE int count_at(const Strand *strand, Index step) {
    if (!LOOSE_ROWS) {
        return ALIGNED ? V : strand->count;
    }
    return NARROW_INDEX ? strand->count - step * V : clamp(strand->count - step * V, (Index)0, (Index)V);
}

/* The count of every pack but the last. */
INLINE int usual_count(const Strand *strand) {
    return ROWS || ALIGNED ? V : strand->count;
}

INLINE bool is_counted(const Strand *strand, Index step) {
#ifdef MASK
    return strand->aux[strand->at.aux + step * strand->step.aux] != 0;
#else
    return true;
#endif
}

INLINE Held load(const Strand *strand, Index step, int count) {
    global const IN *p = strand->in + (strand->at.in + step * strand->step.in);
#if ALIGNED
    return *(global const Held *)p;
#else
    return gather_in(p, strand->gap.in, count);
#endif
}

/* Zeros, for a token that is masked out. */
INLINE PACK fetch(const Strand *strand, Index step, int count) {
    Held held = 0;
    if (is_counted(strand, step)) {
        held = load(strand, step, count);
    }
    return WIDEN_HELD(held);
}

/* Like scale_for, but the zeros that fill up a short pack of vectors never ask for a second pass. */
INLINE SUM strand_scale(const Strand *strand, SUM plain, const Constants *c) {
    SUM scale = scale_for(plain, c);
#if !ROWS && !ALIGNED
#define NUMBER_LANE(lane) numbers.s##lane = lane;
    PACK numbers;
    EACH_LANE(NUMBER_LANE)
    scale = numbers < (real)strand->count ? scale : (SUM)1;
#endif
    return scale;
}

INLINE SUM fold(PACK pack) {
#if !ROWS
    return pack;
#elif V == 2
    return pack.x + pack.y;
#elif V == 4
    return (pack.x + pack.z) + (pack.y + pack.w);
#else
    REAL(4) four = pack.lo + pack.hi;
    return (four.x + four.z) + (four.y + four.w);
#endif
}

/* The second pass, for the few vectors that need it. */
INLINE SUM sum_rescaled(const Strand *strand, SUM scale) {
    PACK sum = 0;
    PACK error = 0;
    for (Index block = 0; block < strand->steps; block += BLOCK) {
        PACK part = 0;
#pragma unroll 1
        for (Index step = block; step < min(block + BLOCK, strand->steps); step++) {
            PACK x = fetch(strand, step, count_at(strand, step)) * scale;
            x = DROP_NAN(PACK, x);
            part = PLUS_TERM(part, x);
        }
        KAHAN_ADD(PACK, sum, error, part)
    }
    return fold(sum);
}

#ifdef NORMALIZE
INLINE PACK normalized(const Strand *strand, Index step, int count, PACK x, Factors factors) {
    x = x * factors.first * factors.second;
#if SCALED
    x *= read_in(strand->aux + (strand->at.aux + step * strand->step.aux), SCALE_IS_SPLAT ? 0 : strand->gap.aux, count);
#endif
    return x;
}

INLINE void write_normalized(const Strand *strand, Index step, int count, PACK x, Factors factors) {
    global OUT *to = strand->out + (strand->at.out + step * strand->step.out);
    write_pack(normalized(strand, step, count, x, factors), to, strand->gap.out, count);
}
#else
#define WRITE_PARTIAL_LANE(lane)                                                                                       \
    if (lane < usual_count(strand)) {                                                                                  \
        partial[lane * strand->gap.slot] = (Partial)(sum.s##lane, scale.s##lane, count, 0);                            \
    }

INLINE void write_reduced(const Strand *strand, SUM sum, SUM scale, real count) {
#if PARTIAL
    global Partial *partial = strand->out + strand->at.slot + get_group_id(1);
#if ROWS
    *partial = (Partial)(sum, scale, count, 0);
#else
    EACH_LANE(WRITE_PARTIAL_LANE)
#endif
#elif ROWS
    STORE(OUT, result_of(sum, scale, count), strand->out + strand->at.out);
#else
    write_pack(result_of(sum, scale, count), strand->out + strand->at.out, strand->gap.out, usual_count(strand));
#endif
}
#endif

/* The strand of one lane in this group's chunk. `pack` is used only without ROWS. */
INLINE Strand strand_of(TENSOR_PARAMETERS, const Geometry *g, Index row, Index pack, int lane, int lane_bits) {
    Index chunk = PARTIAL ? (Index)get_group_id(1) * g->chunk_steps : 0;
    Index end = PARTIAL ? min(chunk + g->chunk_steps, g->steps) : g->steps;
    Index first = chunk + lane;
    Strand strand;
    strand.in = in + in_offset;
    strand.out = out + out_offset;
    strand.aux = aux + aux_offset;
    strand.at = advance(locate(&g->rows, row), g->step, first);
    strand.step = times(g->step, 1 << lane_bits);
    strand.steps = (end - first + (1 << lane_bits) - 1) >> lane_bits;
    strand.gap = g->axis.gap;
    strand.count = V;
#if LOOSE_ROWS
    strand.gap = strand.step;
    strand.count = strand.steps;
    strand.step = times(strand.gap, V);
    strand.steps = quotient(strand.count + V - 1, V);
#elif !ROWS
    strand.at = advance(strand.at, g->axis.step, pack);
    strand.count = count_of(&g->axis, pack);
#endif
    return strand;
}

#define TENSORS in, in_offset, out, out_offset, aux, aux_offset
