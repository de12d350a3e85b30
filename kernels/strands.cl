/* strands: the run of packs that one work-item sums, and what it writes afterwards.
 *
 * With ROWS the packed axis is the reduced one, and a strand's packs belong to one vector. Otherwise the packed axis is
 * a kept one, and a strand steps along V vectors side by side. */

#define BLOCK 8

typedef struct {
    long units;        /* what work-items share out: rows, or packs (GPU) or tiles (CPU) of columns */
    long steps;        /* along a vector: packs with ROWS, else elements */
    long chunk_steps;  /* the second dimension of the grid cuts a vector into chunks of this many */
    long units_per_row, tile_packs;
    long units_per_group;
    long lanes;        /* the work-items that share a vector, a power of two */
    Streams step;      /* along a vector */
    PackedAxis axis;
    Walk rows;
} Geometry;

typedef struct {
    global const IN *in;
    global TARGET *out;
    global const AUX *aux;
    Streams at, step, gap;
    long steps;
    long long_steps; /* these hold long_count elements, and later ones short_count */
    int long_count, short_count;
} Strand;

DEFINE_READ(in, IN)

/* A pack as it was loaded. Converting later lets a GPU have a whole block of loads in flight. */
#if !ALIGNED
#define Held PACK_BITS(IN)
#elif V * IN_BYTES == 16
#define Held uint4
#elif V * IN_BYTES == 8
#define Held uint2
#else
#define Held uint
#endif
#define WIDEN_HELD(held) WIDEN(IN, GLUE(as_, PACK_BITS(IN))(held))

INLINE int count_at(const Strand *strand, long step) {
    return !ROWS || step < strand->long_steps ? strand->long_count : strand->short_count;
}

INLINE bool is_counted(const Strand *strand, long step) {
#ifdef MASK
    return strand->aux[strand->at.aux + step * strand->step.aux] != 0;
#else
    return true;
#endif
}

INLINE Held fetch(const Strand *strand, long step, int count) {
    global const IN *p = strand->in + strand->at.in + step * strand->step.in;
    if (!is_counted(strand, step)) {
        return 0;
    }
#if ALIGNED
    return *(global const Held *)p;
#else
    return gather_in(p, strand->gap.in, count);
#endif
}

INLINE long count_tokens(const Strand *strand) {
    long tokens = 0;
    for (long step = 0; step < strand->steps; step++) {
        tokens += is_counted(strand, step);
    }
    return tokens;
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
    for (long block = 0; block < strand->steps; block += BLOCK) {
        PACK part = 0;
#pragma unroll 1
        for (long step = block; step < min(block + BLOCK, strand->steps); step++) {
            PACK x = WIDEN_HELD(fetch(strand, step, count_at(strand, step))) * scale;
            x = DROP_NAN(PACK, x);
            part = PLUS_TERM(part, x);
        }
        KAHAN_ADD(PACK, sum, error, part)
    }
    return fold(sum);
}

#ifdef NORMALIZE
INLINE void write_normalized(const Strand *strand, long step, int count, PACK x, Factors factors) {
    Streams at = advance(strand->at, strand->step, step);
    x = x * factors.first * factors.second;
#if SCALED
    x *= read_in(strand->aux + at.aux, strand->gap.aux, count);
#endif
    write_pack(x, strand->out + at.out, strand->gap.out, count);
}
#else
#define WRITE_PARTIAL_LANE(lane)                                                                                       \
    if (lane < strand->long_count) {                                                                                   \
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
    write_pack(result_of(sum, scale, count), strand->out + strand->at.out, strand->gap.out, strand->long_count);
#endif
}
#endif

/* The strand of one lane in this group's chunk. `pack` is used only without ROWS. */
INLINE Strand strand_of(TENSOR_PARAMETERS, const Geometry *g, long row, long pack, int lane, int lane_bits) {
    Streams origin = {in_offset, out_offset, aux_offset, 0};
    long chunk = PARTIAL ? get_group_id(1) * g->chunk_steps : 0;
    long first = chunk + lane;
    long round_up = (1 << lane_bits) - 1;
    Strand strand;
    strand.in = in;
    strand.out = out;
    strand.aux = aux;
    strand.at = advance(locate(&g->rows, origin, row), g->step, first);
    strand.step = times(g->step, 1 << lane_bits);
    strand.gap = g->axis.gap;
    strand.steps = (min(chunk + g->chunk_steps, g->steps) - first + round_up) >> lane_bits;
#if ROWS
    strand.long_steps = (g->axis.long_packs - first + round_up) >> lane_bits;
    strand.long_count = ALIGNED || !COOPERATIVE ? V : g->axis.long_count;
    strand.short_count = ALIGNED ? V : g->axis.short_count;
#else
    strand.at = advance(strand.at, g->axis.step, pack);
    strand.long_steps = strand.steps;
    strand.long_count = strand.short_count = count_of(&g->axis, pack);
#endif
    return strand;
}

#define TENSORS in, in_offset, out, out_offset, aux, aux_offset
