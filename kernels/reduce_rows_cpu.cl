/* reduce_rows_cpu: each work-item takes `units_per_group` vectors that lie along memory, in groups of one. */

/* Two blocks at a time, so that one's additions need not wait for the other's. */
INLINE real sum_row(const Strand *strand) {
    PACK sum = 0;
    PACK error = 0;
    long whole = strand->count / V;
    long step = 0;
    for (; step + 2 * BLOCK <= whole; step += 2 * BLOCK) {
        PACK even = 0;
        PACK odd = 0;
#pragma unroll
        for (int i = 0; i < 2 * BLOCK; i += 2) {
            PACK x = fetch(strand, step + i, V);
            PACK y = fetch(strand, step + i + 1, V);
            even = PLUS_TERM(even, x);
            odd = PLUS_TERM(odd, y);
        }
        KAHAN_ADD(PACK, sum, error, even + odd)
    }
    PACK rest = 0;
#pragma unroll 1
    for (; step < whole; step++) {
        PACK x = fetch(strand, step, V);
        rest = PLUS_TERM(rest, x);
    }
    if (step < strand->steps) {
        PACK x = fetch(strand, step, strand->count % V);
        rest = PLUS_TERM(rest, x);
    }
    return fold(sum + rest);
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void reduce_rows_cpu(TENSOR_PARAMETERS, Constants c, Geometry g) {
    long first = get_global_id(0) * g.units_per_group;
    long end = min(first + g.units_per_group, g.units);
    for (long row = first; row < end; row++) {
        Strand strand = strand_of(TENSORS, &g, row, 0, 0, 0);
        strand.gap.in = 1;
        strand.step.in = V;
        real sum = sum_row(&strand);
        real scale = scale_for(sum, &c);
        if (scale != 1) {
            sum = settle(sum, sum_rescaled(&strand, scale), scale);
        }
#ifdef NORMALIZE
        Factors factors = factors_for(sum, scale, &c);
        long step = 0;
        for (; step < strand.count / V; step++) {
            write_normalized(&strand, step, V, fetch(&strand, step, V), factors);
        }
        if (step < strand.steps) {
            int count = strand.count % V;
            write_normalized(&strand, step, count, fetch(&strand, step, count), factors);
        }
#else
        write_reduced(&strand, sum, scale, c.count);
#endif
    }
}
