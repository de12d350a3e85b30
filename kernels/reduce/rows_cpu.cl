/* Each work-item takes `units_per_group` vectors that lie along memory. A vector has at least V elements, so its last
 * pack, even in a short last chunk, can be a whole one that overlaps the one before. */

#define ROWS 1
#define BLOCK 8
#define SPLAT 0
#define NESTED 0

#include "reduce/strands.cl"

INLINE void prefetch_ahead(const Strand *strand, long step) {
    PREFETCH((global const uchar *)(strand->in + strand->at.in + step * V) + PREFETCH_BYTES);
}

/* Two blocks at a time, so that one's additions need not wait for the other's. */
INLINE real sum_row(const Strand *strand) {
    PACK sum = 0;
    PACK error = 0;
    long whole = quotient(strand->count, V);
    long step = 0;
    for (; step + 2 * BLOCK <= whole; step += 2 * BLOCK) {
        PACK even = 0;
        PACK odd = 0;
#pragma unroll
        for (int i = 0; i < 2 * BLOCK; i += 2) {
            if (i % PACKS_PER_LINE(IN) == 0) {
                prefetch_ahead(strand, step + i);
            }
            PACK x = fetch(strand, step + i, V);
            PACK y = fetch(strand, step + i + 1, V);
            even = PLUS_TERM(even, x);
            odd = PLUS_TERM(odd, y);
        }
        KAHAN_ADD(PACK, sum, error, even + odd)
    }
    PACK rest = 0;
    if (whole < strand->steps) {
        PACK x = LOAD_PACK(IN, strand->in + strand->at.in + strand->count - V);
        x = (PACK)(7, 6, 5, 4, 3, 2, 1, 0) < (real)(strand->count - whole * V) ? x : (PACK)0;
        rest = PLUS_TERM(rest, x);
    }
#pragma unroll 1
    for (; step < whole; step++) {
        prefetch_ahead(strand, step);
        PACK x = fetch(strand, step, V);
        rest = PLUS_TERM(rest, x);
    }
    return fold(sum + rest);
}

INLINE void reduce_row(const Strand *strand, bool uncached, const Constants *c) {
    real sum = sum_row(strand);
    real scale = 1;
    if (!is_safe(sum, c)) {
        scale = scale_for(sum, c);
        sum = settle(sum, sum_rescaled(strand, scale), scale);
    }
    Outcome factors = conclude(strand, sum, scale, c->count, c);
    if (KIND != NORMALIZE) {
        return;
    }
    long whole = quotient(strand->count, V);
    global OUT *to = strand->out + strand->at.out;
    bool bypasses = uncached && can_bypass(to) && strand->count % (PACKS_PER_LINE(IN) * V) == 0;
    long step = 0;
    /* Memory would stand idle until the next row starts, but for these prefetches. */
    for (; bypasses && step + PACKS_PER_LINE(IN) <= whole; step += PACKS_PER_LINE(IN)) {
        prefetch_ahead(strand, step + whole);
#pragma unroll
        for (long at = step; at < step + PACKS_PER_LINE(IN); at++) {
            write_past_cache(normalized(strand, at_step(strand, at), V, fetch(strand, at, V), factors), to + at * V);
        }
    }
    for (; step < whole; step++) {
        prefetch_ahead(strand, step + whole);
        write_normalized(strand, step, V, fetch(strand, step, V), factors);
    }
    if (whole < strand->steps) {
        int count = strand->count - whole * V;
        write_normalized(strand, whole, count, fetch(strand, whole, count), factors);
    }
}

KERNEL reduce_rows_cpu(TENSOR_PARAMETERS, Constants c, StrandGeometry g) {
    long row = get_global_id(0) * g.units_per_group;
    long end = min(row + g.units_per_group, g.units);
    /* In place, the output has just been read into the cache. */
    bool uncached =
        KIND == NORMALIZE && g.uncached && g.step.out == 1 && (global void *)(out + out_offset) != in + in_offset;
    while (row < end) {
        Strand strand = strand_of(TENSORS, &g, 0, row, 0, 0, 0);
        strand.gap.in = 1;
        strand.step.in = V;
        /* Rows along the innermost dimension are found by adding. */
        long run_end = min((quotient(row, g.rows.size[0]) + 1) * g.rows.size[0], end);
        for (; row < run_end; row++) {
            reduce_row(&strand, uncached, &c);
            strand.at = advance(strand.at, g.rows.stride[0], 1);
        }
    }
    if (uncached) {
        END_BYPASS();
    }
}
