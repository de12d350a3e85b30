/* reduce_columns_cpu: each work-item takes `units_per_group` tiles of vectors that lie side by side, in groups of one.
 * It crosses a tile a block of steps at a time, so that it reads memory in long runs and keeps the sums in the cache.
 * A short last pack, and packs of vectors that are not neighbours, are done one by one.
 *
 * Very short rows come here too, V rows to a pack. If they are dense, ROW_LENGTH is their length. */

#include "reduce/strands.cl"

#define MAX_TILE_PACKS 256

/* A normalise reads its whole tile and then writes it, so reads and writes overlap less than in a copy. It makes that
 * up by not fetching the output's old contents, if the output is too LARGE to stay in the cache anyway. */
#if LARGE && defined(__x86_64__)
#define STREAMS 1
#define STREAM(words, p) __builtin_nontemporal_store(words, p)
#define END_STREAMING() __builtin_ia32_sfence()
#else
#define STREAMS 0
#define STREAM(words, p) (*(p) = (words))
#define END_STREAMING()
#endif

INLINE void stream_pack(PACK pack, global OUT *p) {
    union {
        PACK_BITS(OUT) bits;
        uint4 words[sizeof(PACK_BITS(OUT)) / sizeof(uint4)];
    } parts = {NARROW(OUT, pack)};
#pragma unroll
    for (int i = 0; i < sizeof parts / sizeof(uint4); i++) {
        STREAM(parts.words[i], (global uint4 *)p + i);
    }
}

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

/* Writes the result or, for a normalise, leaves the two factors. */
INLINE void finish_at(const Strand *strand, PACK *sum, PACK *second, PACK scale, real count, const Constants *c) {
#ifdef NORMALIZE
    Factors factors = factors_for(*sum, scale, c);
    *sum = factors.first;
    *second = factors.second;
#else
    write_reduced(strand, *sum, scale, count);
#endif
}

INLINE void finish(const Strand *strand, PACK *sum, PACK *second, real count, const Constants *c) {
    if (is_safe(*sum, c)) {
        finish_at(strand, sum, second, 1, count, c);
    } else {
        PACK scale = strand_scale(strand, *sum, c);
        *sum = ANY(scale != 1) ? settle(*sum, sum_rescaled(strand, scale), scale) : *sum;
        finish_at(strand, sum, second, scale, count, c);
    }
}

INLINE void finish_one_pack(const Strand *strand, PACK sum, real count, const Constants *c) {
    PACK second;
    finish(strand, &sum, &second, count, c);
#ifdef NORMALIZE
    Factors factors = {sum, second};
    for (long step = 0; step < strand->steps; step++) {
        write_normalized(strand, step, strand->count, fetch(strand, step, strand->count), factors);
    }
#endif
}

INLINE void reduce_one_pack(const Strand *strand, real count, const Constants *c) {
    PACK sum = 0;
    PACK error = 0;
    for (long block = 0; block < strand->steps; block += BLOCK) {
        KAHAN_ADD(PACK, sum, error, sum_steps(strand, block, min(strand->steps - block, (long)BLOCK)))
    }
    finish_one_pack(strand, sum, count, c);
}

#ifdef ROW_LENGTH
#define TILE_GAP ROW_LENGTH

/* Loads V rows as they lie, and shuffles them into one pack for each position. */
INLINE PACK sum_short_rows(global const IN *p) {
#define NEXT(i) WIDEN(IN, gather_in(p + i * V, 1, V))
    PACK a = NEXT(0);
#if ROW_LENGTH == 1
    PACK x[] = {a};
#elif ROW_LENGTH == 2
    PACK b = NEXT(1);
    PACK x[] = {(PACK)(a.even, b.even), (PACK)(a.odd, b.odd)};
#elif ROW_LENGTH == 3
    PACK b = NEXT(1);
    PACK c = NEXT(2);
    PACK x[] = {(PACK)(a.s036, b.s147, c.s25), (PACK)(a.s147, b.s25, c.s036), (PACK)(a.s25, b.s036, c.s147)};
#else
    REAL(16) ab = (REAL(16))(a, NEXT(1));
    REAL(16) cd = (REAL(16))(NEXT(2), NEXT(3));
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

INLINE void reduce_neighbours(Strand tile, int packs, real count, const Constants *c) {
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

INLINE void reduce_neighbours(Strand tile, int packs, real count, const Constants *c) {
    PACK sums[MAX_TILE_PACKS];
    PACK errors[MAX_TILE_PACKS];
    tile.gap.in = 1;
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
                if (counted[i]) {
                    PACK x = WIDEN_HELD(load(&strand, block + i, V));
                    part = PLUS_TERM(part, x);
                }
            }
            KAHAN_ADD(PACK, sums[pack], errors[pack], part)
        }
    }
    for (int pack = 0; pack < packs; pack++) {
        Strand strand = pack_of(tile, pack);
        finish(&strand, &sums[pack], &errors[pack], count, c);
    }
#ifdef NORMALIZE
    /* After a tile of whole rows the next one follows in memory, and can be fetched while this one is written. */
    long to_next_tile = STREAMS && tile.step.in < (packs + 1) * V ? tile.steps : 1;
    for (long step = 0; step < tile.steps; step++) {
        Strand strand = tile;
        global OUT *to = tile.out + tile.at.out + step * tile.step.out;
        bool streams = STREAMS && tile.gap.out == 1 && (ulong)to % 16 == 0;
        for (int pack = 0; pack < packs; pack++, strand = pack_of(strand, 1)) {
            Factors factors = {sums[pack], errors[pack]};
            PREFETCH(strand.in + strand.at.in + (step + 1) * strand.step.in);
            PREFETCH(strand.in + strand.at.in + (step + to_next_tile) * strand.step.in);
            PACK x = fetch(&strand, step, V);
            if (streams) {
                stream_pack(normalized(&strand, step, V, x, factors), to + pack * V);
            } else {
                write_normalized(&strand, step, V, x, factors);
            }
        }
    }
    END_STREAMING();
#endif
}
#endif

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void reduce_columns_cpu(TENSOR_PARAMETERS, Constants c,
                                                                              Geometry g) {
    long first = get_global_id(0) * g.units_per_group;
    for (long unit = first; unit < min(first + g.units_per_group, g.units); unit++) {
        long row = quotient(unit, g.units_per_row);
        long first_pack = (unit - row * g.units_per_row) * g.tile_packs;
        int packs = min(g.tile_packs, g.axis.packs - first_pack);
        Strand tile = strand_of(TENSORS, &g, row, first_pack, 0, 0);
        real count = c.count;
#ifdef MASK
        long tokens = 0;
        for (long step = 0; step < tile.steps; step++) {
            tokens += is_counted(&tile, step);
        }
        count = tokens;
#endif
        int whole = tile.gap.in == TILE_GAP ? min(g.axis.long_packs - first_pack, (long)packs) : 0;
        if (whole > 0) {
            tile.count = V;
            reduce_neighbours(tile, whole, count, &c);
        }
        for (int pack = whole; pack < packs; pack++) {
            Strand strand = pack_of(tile, pack);
            strand.count = count_of(&g.axis, first_pack + pack);
            reduce_one_pack(&strand, count, &c);
        }
    }
}
