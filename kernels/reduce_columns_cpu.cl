/* reduce_columns_cpu: each work-item takes `units_per_group` tiles of vectors that lie side by side, in groups of one.
 * It crosses a tile a block of steps at a time, so that it reads memory in long runs and keeps the sums in the cache.
 *
 * Very short rows come here too, V rows to a pack. If they are dense, ROW_LENGTH is their length, and the compiler turns
 * the gathers into shuffles. */

#define MAX_TILE_PACKS 256

INLINE Strand pack_of(Strand strand, const Geometry *g, long first_pack, int pack) {
    strand.at = advance(strand.at, g->axis.step, pack);
    strand.count = count_of(&g->axis, first_pack + pack);
    return strand;
}

INLINE PACK sum_steps(const Strand *strand, long from, int steps, int count) {
    PACK sum = 0;
    for (int i = 0; i < steps; i++) {
        PACK x = fetch(strand, from + i, count);
        sum = PLUS_TERM(sum, x);
    }
    return sum;
}

/* Spells out the usual cases, so that each is compiled with constant bounds. */
INLINE PACK sum_block(const Strand *strand, long from, int steps) {
#ifdef ROW_LENGTH
    if (strand->count == V) {
        return sum_steps(strand, 0, ROW_LENGTH, V);
    }
#else
    if (strand->count == V && strand->gap.in == 1) {
        return steps == BLOCK ? sum_steps(strand, from, BLOCK, V) : sum_steps(strand, from, steps, V);
    }
#endif
    return sum_steps(strand, from, steps, strand->count);
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void reduce_columns_cpu(TENSOR_PARAMETERS, Constants c,
                                                                              Geometry g) {
    PACK sums[MAX_TILE_PACKS];
    PACK errors[MAX_TILE_PACKS];
    long first = get_global_id(0) * g.units_per_group;
    for (long unit = first; unit < min(first + g.units_per_group, g.units); unit++) {
        long row = (ulong)unit / (ulong)g.units_per_row;
        long first_pack = (unit - row * g.units_per_row) * g.tile_packs;
        int packs = min(g.tile_packs, g.axis.packs - first_pack);
        Strand tile = strand_of(TENSORS, &g, row, first_pack, 0, 0);
#ifdef ROW_LENGTH
        tile.steps = ROW_LENGTH;
        tile.step.in = 1;
        tile.gap.in = ROW_LENGTH;
#endif
        long block = 0;
        do {
            int steps = min(tile.steps - block, (long)BLOCK);
            for (int pack = 0; pack < packs; pack++) {
                Strand strand = pack_of(tile, &g, first_pack, pack);
                PACK part = sum_block(&strand, block, steps);
                if (block == 0) {
                    sums[pack] = part;
                    errors[pack] = 0;
                } else {
                    KAHAN_ADD(PACK, sums[pack], errors[pack], part)
                }
            }
            block += BLOCK;
        } while (block < tile.steps);

        real count = c.count;
#ifdef MASK
        long tokens = 0;
        for (long step = 0; step < tile.steps; step++) {
            tokens += is_counted(&tile, step);
        }
        count = tokens;
#endif
        for (int pack = 0; pack < packs; pack++) {
            Strand strand = pack_of(tile, &g, first_pack, pack);
            PACK sum = sums[pack];
            PACK scale = strand_scale(&strand, sum, &c);
            if (any(scale != 1)) {
                sum = settle(sum, sum_rescaled(&strand, scale), scale);
            }
#ifdef NORMALIZE
            /* The arrays are free now, and take the factors. */
            Factors factors = factors_for(sum, scale, &c);
            sums[pack] = factors.first;
            errors[pack] = factors.second;
#else
            write_reduced(&strand, sum, scale, count);
#endif
        }

#ifdef NORMALIZE
        int whole = clamp(g.axis.long_packs - first_pack, 0L, (long)packs);
        for (long step = 0; step < tile.steps; step++) {
            for (int pack = 0; pack < whole; pack++) {
                Strand strand = pack_of(tile, &g, first_pack, pack);
                Factors factors = {sums[pack], errors[pack]};
                write_normalized(&strand, step, V, fetch(&strand, step, V), factors);
            }
            if (whole < packs) {
                Strand strand = pack_of(tile, &g, first_pack, whole);
                Factors factors = {sums[whole], errors[whole]};
                int last = strand.count;
                write_normalized(&strand, step, last, fetch(&strand, step, last), factors);
            }
        }
#endif
    }
}
