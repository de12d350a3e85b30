/* Each work-item takes `units_per_group` tiles of vectors that lie side by side. It crosses a tile a block of steps at
 * a time, so that it reads memory in long runs and keeps the sums in the cache. A short last pack, packs of vectors
 * that are not neighbours, and NESTED vectors are done a pack at a time.
 *
 * Very short rows come here too, V rows to a pack. A ROW_LENGTH that is not 0 says that they are dense and that long.
 */

#define ROWS 0
#define MAX_TILE_PACKS 256
#define BLOCK 4 /* more would crowd the first cache */

#include "reduce/strands.cl"

INLINE Strand pack_of(Strand strand, int pack) {
    strand.at = advance(strand.at, strand.gap, pack * V);
    return strand;
}

INLINE PACK sum_steps(const Strand *strand, long from, int steps) {
    PACK sum = 0;
    for (int i = 0; i < steps; i++) {
        PACK x = fetch(strand, from + i, strand->count);
        sum = PLUS_TERM(sum, x);
    }
    return sum;
}

INLINE Outcome finish(const Strand *strand, PACK sum, real count, const Constants *c) {
    if (is_safe(sum, c)) {
        return conclude(strand, sum, 1, count, c);
    }
    PACK scale = strand_scale(strand, sum, c);
    sum = ANY(scale != 1) ? settle(sum, sum_rescaled(strand, scale), scale) : sum;
    return conclude(strand, sum, scale, count, c);
}

INLINE void finish_one_pack(const Strand *strand, PACK sum, real count, const Constants *c) {
    Outcome factors = finish(strand, sum, count, c);
    for (long step = 0; KIND == NORMALIZE && step < strand->steps; step++) {
        write_normalized(strand, step, strand->count, fetch(strand, step, strand->count), factors);
    }
}

INLINE void reduce_one_pack(const Strand *strand, real count, const Constants *c) {
    PACK sum = 0;
    PACK error = 0;
    for (long block = 0; block < strand->steps; block += BLOCK) {
        KAHAN_ADD(PACK, sum, error, sum_steps(strand, block, min(strand->steps - block, (long)BLOCK)))
    }
    finish_one_pack(strand, sum, count, c);
}

#if ROW_LENGTH
#define TILE_GAP ROW_LENGTH

/* Loads V rows as they lie, and shuffles them into one pack for each position. */
INLINE PACK sum_short_rows(global const IN *p) {
    PACK a = LOAD_PACK(IN, p);
    PACK b = LOAD_PACK(IN, p + V);
#if ROW_LENGTH == 2
    PACK x[] = {(PACK)(a.even, b.even), (PACK)(a.odd, b.odd)};
#elif ROW_LENGTH == 3
    PACK c = LOAD_PACK(IN, p + 2 * V);
    PACK x[] = {(PACK)(a.s036, b.s147, c.s25), (PACK)(a.s147, b.s25, c.s036), (PACK)(a.s25, b.s036, c.s147)};
#else
    REAL(16) ab = (REAL(16))(a, b);
    REAL(16) cd = (REAL(16))(LOAD_PACK(IN, p + 2 * V), LOAD_PACK(IN, p + 3 * V));
    PACK x[] = {(PACK)(ab.s048c, cd.s048c), (PACK)(ab.s159d, cd.s159d), (PACK)(ab.s26ae, cd.s26ae),
                (PACK)(ab.s37bf, cd.s37bf)};
#endif
    PACK sum = 0;
#pragma unroll
    for (int i = 0; i < ROW_LENGTH; i++) {
        sum = PLUS_TERM(sum, x[i]);
    }
    return sum;
}

INLINE void reduce_neighbours(Strand tile, int packs, long to_next, real count, const Constants *c) {
    tile.steps = ROW_LENGTH;
    tile.step.in = 1;
    tile.gap.in = ROW_LENGTH;
    for (int pack = 0; pack < packs; pack++, tile = pack_of(tile, 1)) {
        PREFETCH((global const uchar *)(tile.in + tile.at.in) + PREFETCH_BYTES);
        PREFETCH((global const uchar *)(tile.in + tile.at.in) + PREFETCH_BYTES + 64);
        finish_one_pack(&tile, sum_short_rows(tile.in + tile.at.in), count, c);
    }
}
#else
#define TILE_GAP 1

/* Normalises 1 or V of a tile's vectors at a step, from the one numbered `at` on. */
INLINE PACK normalized_from(Strand tile, long step, long at, int count, const real *first, const real *second) {
    tile.at = advance(tile.at, tile.gap, at);

    Outcome factors = {count == 1 ? (PACK)first[at] : UNALIGNED(private const, PACK, first + at),
                       count == 1 ? (PACK)second[at] : UNALIGNED(private const, PACK, second + at)};
    return normalized(&tile, at_step(&tile, step), count, fetch(&tile, step, count), factors);
}

INLINE void reduce_neighbours(Strand tile, int packs, long to_next, real count, const Constants *c) {
    PACK sums[MAX_TILE_PACKS];
    PACK errors[MAX_TILE_PACKS];
    tile.gap.in = 1;
    tile.gap.aux = SPLAT & SPLAT_AUX ? 0 : tile.gap.aux;
    long block = tile.steps % BLOCK;
    for (int pack = 0; pack < packs; pack++) {
        Strand strand = pack_of(tile, pack);
        sums[pack] = sum_steps(&strand, 0, block);
        errors[pack] = 0;
    }
    for (; block < tile.steps; block += BLOCK) {
        bool counted[BLOCK];
#pragma unroll
        for (int i = 0; i < BLOCK; i++) {
            counted[i] = is_counted(&tile, block + i);
        }
        /* The next block is fetched in the order in which it lies, which memory serves faster than ours. */
        global const IN *next_row = tile.in + tile.at.in + (block + BLOCK) * tile.step.in;
        int next_pack = 0;
        Strand strand = tile;
        for (int pack = 0; pack < packs; pack++, strand = pack_of(strand, 1)) {
#pragma unroll
            for (int i = 0; i < BLOCK; i += 2) {
                PREFETCH(next_row + (next_pack + i) * V);
            }
            next_pack += BLOCK;
            next_row += next_pack < packs ? 0 : tile.step.in;
            next_pack = next_pack < packs ? next_pack : 0;

            PACK part = 0;
#pragma unroll
            for (int i = 0; i < BLOCK; i++) {
                if (__builtin_expect(counted[i], true)) {
                    PACK x = WIDEN_HELD(load(&strand, block + i, V));
                    part = PLUS_TERM(part, x);
                }
            }
            KAHAN_ADD(PACK, sums[pack], errors[pack], part)
        }
    }
    for (int pack = 0; pack < packs; pack++) {
        Strand strand = pack_of(tile, pack);
        Outcome factors = finish(&strand, sums[pack], count, c);
        if (KIND == NORMALIZE) { /* The factors take the place of the sums. */
            sums[pack] = factors.first;
            errors[pack] = factors.second;
        }
    }
    for (long step = 0; KIND == NORMALIZE && step < tile.steps; step++) {
        global OUT *to = tile.out + tile.at.out + step * tile.step.out;
        /* Memory would only be written meanwhile, so it fetches the same row of the tile `to_next` further on too. */
        global const IN *from = tile.in + at_step(&tile, step).in;
#define FETCH_AHEAD(at)                                                                                                \
    PREFETCH(from + 2 * tile.step.in + (at));                                                                          \
    PREFETCH_FOR_LATER(from + to_next + (at))
        if (tile.bypasses && run_can_bypass(to, packs * V)) {
            FETCH_AHEAD(0);
            FETCH_AHEAD(packs * V - 1);
            /* A run's ends are stored in the usual way, which would wait for their lines. */
            PREFETCH(to + 2 * tile.step.out);
            PREFETCH(to + 2 * tile.step.out + packs * V - 1);
#define NORMALIZED(at, n) normalized_from(tile, step, at, n, (const real *)sums, (const real *)errors)
            WRITE_RUN_PAST_CACHE(to, packs * V, NORMALIZED, FETCH_AHEAD)
            continue;
        }
        for (int pack = 0; pack < packs; pack++) {
            PREFETCH(from + tile.step.in + pack * V);
            PREFETCH(to + tile.step.out + pack * V * tile.gap.out);
            PACK x = normalized_from(tile, step, pack * V, V, (const real *)sums, (const real *)errors);
            write_out(x, to + pack * V * tile.gap.out, tile.gap.out, V);
        }
    }
}
#endif

KERNEL reduce_columns_cpu(TENSOR_PARAMETERS, Constants c, StrandGeometry g, Walk within) {
    long first = get_global_id(0) * g.units_per_group;
    long end = min(first + g.units_per_group, g.units);
    for (long unit = first; unit < end; unit++) {
        long row = quotient(unit, g.units_per_row);
        long first_pack = (unit - row * g.units_per_row) * g.tile_packs;
        int packs = min(g.tile_packs, g.axis.packs - first_pack);
        Strand tile = strand_of(TENSORS, &g, &within, row, first_pack, 0, 0);
        real count = c.count;
        if (MASK) {
            long tokens = 0;
            for (long step = 0; step < tile.steps; step++) {
                tokens += is_counted(&tile, step);
            }
            count = tokens;
        }
        int whole = !NESTED && tile.gap.in == TILE_GAP ? min(g.axis.long_packs - first_pack, (long)packs) : 0;
        if (whole > 0) {
            tile.count = V;
            tile.bypasses =
                g.uncached && tile.gap.out == 1 && (KIND == NORMALIZE || can_bypass(tile.out + tile.at.out));
            long to_next = 0;
            if (KIND == NORMALIZE && unit + 1 < end) {
                to_next = first_pack + packs < g.axis.packs ? packs * V : locate(&g.rows, row + 1).in - tile.at.in;
            }
            reduce_neighbours(tile, whole, to_next, count, &c);
            tile.bypasses = false;
        }
        for (int pack = whole; pack < packs; pack++) {
            Strand strand = pack_of(tile, pack);
            strand.count = count_of(&g.axis, first_pack + pack);
            reduce_one_pack(&strand, count, &c);
        }
    }
    if (g.uncached) {
        END_BYPASS();
    }
}
