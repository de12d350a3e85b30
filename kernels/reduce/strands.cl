/* A strand is the run of packs that one work-item sums. This file reads one, and writes what comes of it.
 *
 * With ROWS the packed axis is the reduced one, and a strand's packs belong to one vector. Otherwise the packed axis is
 * a kept one, and a strand steps along V vectors side by side. A PARTIAL variant writes partial sums for the merge. */
#pragma once

#include "lib/bypass.cl"
#include "lib/walk.cl"
#include "reduce/sums.cl"

/* Unaligned rows are counted in elements, of which a work-item makes its own packs. */
#define LOOSE_ROWS (ROWS && !ALIGNED)

typedef struct {
    Index units;       /* what work-items share out: rows, or packs (GPU) or tiles (CPU) of columns */
    Index steps;       /* along a vector: packs for aligned rows, else elements */
    Index chunk_steps; /* the second dimension of the grid cuts a vector into chunks of this many */
    Index units_per_row, tile_packs;
    Index units_per_group;
    Index team;      /* the work-items that share a vector, a power of two */
    Offsets step;    /* along a vector */
    PackedAxis axis; /* of columns */
    Walk rows;
    Index mask_bytes; /* for a CPU; on a GPU that is the value of MASK */
    Index uncached;   /* whether the output is too large to stay in a CPU's cache */
} StrandGeometry;

typedef struct {
    global const IN *in, *aux;
    global const uchar *mask;
    global OUT *out;
    Offsets at, step, gap;
    Index steps;
    Index count; /* the elements of the whole strand for loose rows, and otherwise of each pack */
    Index mask_bytes;
    bool bypasses; /* whether packs of results are stored past the cache */
    /* A NESTED strand's vectors span several dimensions, `within`. It takes every `team`-th element from `first` on. */
    const Walk *within;
    Index first, team;
} Strand;

/* The strand of one member of a team, in this group's chunk. `pack` is used only without ROWS. */
INLINE Strand strand_of(TENSOR_PARAMETERS, const StrandGeometry *g, const Walk *within, Index row, Index pack,
                        int member, int team_bits) {
    Index chunk = PARTIAL ? (Index)get_group_id(1) * g->chunk_steps : 0;
    Index end = PARTIAL ? min(chunk + g->chunk_steps, g->steps) : g->steps;
    Strand strand;
    strand.in = in + in_offset;
    strand.out = out + out_offset;
    strand.aux = (global const IN *)aux + aux_offset;
    strand.mask_bytes = COOPERATIVE ? MASK : g->mask_bytes;
    strand.mask = (global const uchar *)aux + aux_offset * strand.mask_bytes;
    strand.bypasses = false;
    strand.within = within;
    strand.first = chunk + member;
    strand.team = 1 << team_bits;
    strand.at = advance(locate(&g->rows, row), g->step, strand.first);
    strand.step = times(g->step, strand.team);
    strand.steps = (end - strand.first + strand.team - 1) >> team_bits;
    strand.gap = g->axis.gap;
    strand.count = V;
    if (LOOSE_ROWS) {
        strand.gap = strand.step;
        strand.count = strand.steps;
        strand.step = times(strand.gap, V);
        strand.steps = quotient(strand.count + V - 1, V);
    } else if (!ROWS) {
        strand.at = advance(strand.at, g->axis.step, pack);
        strand.count = count_of(&g->axis, pack);
    }
    return strand;
}

INLINE Offsets at_step(const Strand *strand, Index step) {
    if (NESTED) {
        return advance(strand->at, locate(strand->within, strand->first + step * strand->team), 1);
    }
    return advance(strand->at, strand->step, step);
}

/* The elements in a step's pack. It may be more than V, which means V. */
INLINE int count_at(const Strand *strand, Index step) {
    if (!LOOSE_ROWS) {
        return ALIGNED ? V : strand->count;
    }
    Index left = strand->count - step * V;
    return sizeof(Index) == sizeof(int) ? left : clamp(left, (Index)0, (Index)V);
}

/* The count of every pack but the last. */
INLINE int usual_count(const Strand *strand) {
    return ROWS || ALIGNED ? V : strand->count;
}

INLINE bool is_counted(const Strand *strand, Index step) {
    return !MASK || is_set(strand->mask, at_step(strand, step).aux, strand->mask_bytes);
}

/* A pack as it was loaded. Converting later lets a GPU have a whole block of loads in flight. */
#if ALIGNED
#define Held WORDS(IN)
#define HOLD(p, gap, count) (*(global const Held *)(p))
#else
#define Held PACK_BITS(IN)
#define HOLD(p, gap, count) gather_in(p, gap, count)
#endif
#define WIDEN_HELD(held) WIDEN_WORDS(IN, held)

INLINE Held load(const Strand *strand, Index step, int count) {
    return HOLD(strand->in + at_step(strand, step).in, strand->gap.in, count);
}

/* Gives zeros for a token that is masked out. */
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

/* Adds up the lanes that belong to one vector. */
INLINE SUM fold(PACK pack) {
#if ROWS
    return add_lanes(pack);
#else
    return pack;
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

INLINE PACK normalized(const Strand *strand, Offsets at, int count, PACK x, Outcome factors) {
    x = x * factors.first * factors.second;
    return SCALED ? x * read_in(strand->aux + at.aux, SPLAT & SPLAT_AUX ? 0 : strand->gap.aux, count) : x;
}

INLINE void write_normalized(const Strand *strand, Index step, int count, PACK x, Outcome factors) {
    Offsets at = at_step(strand, step);
    write_out(normalized(strand, at, count, x, factors), strand->out + at.out, strand->gap.out, count);
}

#define WRITE_PARTIAL_LANE(lane)                                                                                       \
    if (lane < usual_count(strand)) {                                                                                  \
        partial[lane * strand->gap.scratch] = (Partial)(sum.s##lane, scale.s##lane, count, 0);                         \
    }

/* Writes a strand's partial sums or its results. A normalise only gets its factors, for write_normalized. */
INLINE Outcome conclude(const Strand *strand, SUM sum, SUM scale, real count, const Constants *c) {
    Outcome outcome = outcome_of(sum, scale, count, c);
    global Partial *partial = (global Partial *)strand->out + strand->at.scratch + get_group_id(1);
#if PARTIAL && ROWS
    *partial = (Partial)(sum, scale, count, 0);
#elif PARTIAL
    EACH_LANE(WRITE_PARTIAL_LANE)
#elif KIND != NORMALIZE && ROWS
    STORE(OUT, outcome.first, strand->out + strand->at.out);
#elif KIND != NORMALIZE
    if (CAN_BYPASS_CACHE && strand->bypasses) {
        write_past_cache(outcome.first, strand->out + strand->at.out);
    } else {
        write_out(outcome.first, strand->out + strand->at.out, strand->gap.out, usual_count(strand));
    }
#endif
    return outcome;
}
