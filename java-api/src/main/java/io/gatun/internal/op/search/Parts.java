package io.gatun.internal.op.search;

import io.gatun.internal.op.search.SearchPlanner.Metric;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;

/**
 * How a search is shared out: a group of work-items scores one of {@code lists} parts of the corpus for a batch of queries.
 *
 * @param blocked whether the queries are many enough for the kernels that work as a matrix product does
 */
record Parts(boolean blocked, int batch, long batches, long lists, int group) {
    private static final int GPU_GROUP = 128;
    private static final int GROUPS_PER_UNIT = 8;
    private static final int MAX_WIDENING = 4;
    private static final int CPU_GROUPS = 128;

    /** Up to this many queries, reading the corpus takes longer than the sums. Blocks take queries in multiples of it. */
    private static final int FEW = 8;

    /** A CPU sums these sooner in pairs than as a block of 16. */
    private static final int CPU_FEW = 12;

    private static final int LARGEST_GPU_BATCH = 64;
    private static final int LARGEST_CPU_BATCH = 128;

    /** As many as a GPU runs at once. Each further part would start with an empty list, which most of its first rows enter. */
    private static final int BLOCK_GROUPS_PER_UNIT = 4;

    /** A larger one takes so many registers that one group fewer runs at once. */
    private static final int LIGHT_GPU_BATCH = 48;

    /** What a work-item takes at most for each of a row's sums: 4 rows of 4.5 bytes, half a key, and some counters. */
    private static final int LOCAL_BYTES_PER_SUM = 23;

    /** The arrays of {@code blocks_gpu.cl}. */
    private static final int BLOCK_LOCAL_BYTES = 14_336;

    private static final int BLOCK_LOCAL_BYTES_PER_QUERY = 528;

    /** A part has at least this many bytes to read, to be worth a group. */
    private static final long CPU_PART_BYTES = 256 << 10;

    private static final long GPU_PART_BYTES = 64 << 10;

    /** And at least this many rows for each that it keeps, so that the lists are smaller than all the scores would be. */
    private static final int ROWS_PER_KEY = 8;

    static Parts of(SearchPlanner search, Layout corpus, long queries, Limits limits) {
        boolean gpu = limits.cooperative();
        long worthwhile = Math.min(
                corpus.size(0) / ROWS_PER_KEY / search.k(),
                corpus.count() * corpus.type().byteSize() / (gpu ? GPU_PART_BYTES : CPU_PART_BYTES));
        long largest = largestBlock(limits);
        if (queries > (gpu ? FEW : CPU_FEW) && largest > FEW) {
            int batch = (int) Math.ceilDiv(queries, Math.ceilDiv(queries, largest) * FEW) * FEW;
            long batches = Math.ceilDiv(queries, batch);
            long groups =
                    (long) limits.computeUnits() * (BLOCK_GROUPS_PER_UNIT - (gpu && batch > LIGHT_GPU_BATCH ? 1 : 0));
            long most = gpu ? Math.min(worthwhile, Math.ceilDiv(corpus.size(0), GPU_GROUP)) : worthwhile;
            return new Parts(true, batch, batches, Math.max(Math.min(groups / batches, most), 1), gpu ? GPU_GROUP : 1);
        }
        int batch = !gpu ? CPU_FEW : queries == 1 ? 1 : limits.groupSize(queries <= FEW / 2 ? FEW / 2 : FEW);
        long batches = Math.ceilDiv(queries, batch);
        long groups = gpu ? (long) limits.computeUnits() * GROUPS_PER_UNIT / (batch > 1 ? 2 : 1) : CPU_GROUPS;
        long lists = Math.max(Math.min(groups / batches, worthwhile), 1);
        // Fewer groups than would fill a GPU are larger, as far as their sums fit into local memory.
        long widening = Math.clamp(groups / (lists * batches), 1, MAX_WIDENING);
        long fitting =
                limits.localBytes() / (LOCAL_BYTES_PER_SUM * (batch + (search.metric() == Metric.COSINE ? 1L : 0)));
        int group = limits.groupSize((int) Math.max(Math.min(GPU_GROUP * widening, fitting), batch));
        return new Parts(false, batch, batches, lists, group);
    }

    /** Returns the most queries of a batch in blocks, which on a small GPU may be none. */
    private static long largestBlock(Limits limits) {
        if (!limits.cooperative()) {
            return LARGEST_CPU_BATCH;
        }
        long fitting = (limits.localBytes() - BLOCK_LOCAL_BYTES) / BLOCK_LOCAL_BYTES_PER_QUERY / FEW * FEW;
        return limits.maxGroupSize() < GPU_GROUP ? 0 : Math.min(fitting, LARGEST_GPU_BATCH);
    }
}
