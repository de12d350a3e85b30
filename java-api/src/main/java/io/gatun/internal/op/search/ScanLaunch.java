package io.gatun.internal.op.search;

import io.gatun.DType;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Dim;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.PackedAxis;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import io.gatun.internal.plan.Struct;
import io.gatun.internal.plan.Variant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays out the launch that reads the corpus, and leaves for each query a list of the best rows of each part. */
final class ScanLaunch {
    private static final int GPU_GROUP = 128;
    private static final int GROUPS_PER_UNIT = 8;
    private static final int GPU_BATCH = 8;
    private static final int LEAST_TEAM = 8;
    private static final int LARGEST_TEAM = 32;
    private static final int PACKS_PER_MEMBER = 3;

    private static final int MAX_WIDENING = 4;

    /** What a work-item takes at most for each of a row's sums: 4 rows of 4.5 bytes, half a key, and some counters. */
    private static final int LOCAL_BYTES_PER_SUM = 23;

    private static final int CPU_BATCH = 16;
    private static final int CPU_GROUPS = 128;

    /** A part has at least this many bytes to read, to be worth a group. */
    private static final long CPU_PART_BYTES = 256 << 10;

    private static final long GPU_PART_BYTES = 64 << 10;

    /** And at least this many rows for each that it keeps, so that the lists are smaller than all the scores would be. */
    private static final int ROWS_PER_KEY = 8;

    /** For each query. */
    final long lists;

    private final SearchPlanner search;
    private final Layout corpus;
    private final long queries;
    private final Limits limits;
    private final int group;
    private final int batch;
    private final long batches;

    ScanLaunch(SearchPlanner search, Layout corpus, long queries, Limits limits) {
        this.search = search;
        this.corpus = corpus;
        this.queries = queries;
        this.limits = limits;
        boolean gpu = limits.cooperative();
        batch = !gpu
                ? CPU_BATCH
                : queries == 1 ? 1 : limits.groupSize(queries <= GPU_BATCH / 2 ? GPU_BATCH / 2 : GPU_BATCH);
        batches = Math.ceilDiv(queries, batch);
        long groups = gpu ? (long) limits.computeUnits() * GROUPS_PER_UNIT / (batch > 1 ? 2 : 1) : CPU_GROUPS;
        long worthwhile = Math.min(
                corpus.size(0) / ROWS_PER_KEY / search.k(),
                corpus.count() * corpus.type().byteSize() / (gpu ? GPU_PART_BYTES : CPU_PART_BYTES));
        lists = Math.max(Math.min(groups / batches, worthwhile), 1);
        // Fewer groups than would fill a GPU are larger, as far as their sums fit into local memory.
        long widening = Math.clamp(groups / (lists * batches), 1, MAX_WIDENING);
        long fitting = limits.localBytes() / (LOCAL_BYTES_PER_SUM * (batch + (search.cosine() ? 1L : 0)));
        group = limits.groupSize((int) Math.max(Math.min(GPU_GROUP * widening, fitting), batch));
    }

    /** Takes the dense queries, and returns the lists. The corpus is operand 0, and any mask operand 2. */
    Argument add(Argument denseQueries, @Nullable Layout mask, Plan.Builder plan) {
        boolean gpu = limits.cooperative();
        PackedAxis axis = axis();
        Struct geometry = new Struct("SearchGeometry")
                .put("rows", corpus.size(0))
                .put("row_stride", corpus.count() == 0 ? 0 : corpus.stride(0))
                .put("queries", queries)
                .put("width", corpus.size(1))
                .put("batch", batch)
                .put("k", search.k())
                .put("lists", lists)
                .put("mask_stride", mask == null ? 0 : mask.stride(0))
                .put("mask_bytes", mask == null ? 0 : mask.type().byteSize());
        // Rows are found with 64 bits, but a row's elements with 32 if they can be.
        boolean narrow = gpu && corpus.stride(1) < (1 << 30) / Math.max(corpus.size(1), 1);
        Argument keys = plan.scratch(
                Layout.dense(DType.I64, queries, lists, gpu ? 2 : 1, search.k()).spanBytes());
        Variant variant = new Variant(
                        limits, gpu ? "search/gpu.cl" : "search/cpu.cl", gpu ? "search_gpu" : "search_cpu")
                .types(corpus.type(), DType.F32)
                .flag("COSINE", search.cosine());
        if (gpu) {
            variant.define("V", axis.width())
                    .flag("ALIGNED", axis.aligned())
                    .flag("NARROW_INDEX", narrow)
                    .define("BATCH", batch)
                    .define("TEAM", team(axis));
        }
        variant.launch(
                plan,
                Range.ofGroups(lists * batches, group),
                List.of(
                        new Argument.Operand(0),
                        denseQueries,
                        new Argument.Operand(mask == null ? 0 : 2),
                        keys,
                        plan.value(geometry, false),
                        plan.value(axis.struct(), narrow)));
        return keys;
    }

    /** A larger team reads longer runs of memory, but leaves more sums to add for each query. */
    private int team(PackedAxis axis) {
        long wanted = batch == 1 ? Long.highestOneBit(axis.packs() / PACKS_PER_MEMBER) : 0;
        return limits.groupSize(Math.clamp(wanted, LEAST_TEAM, LARGEST_TEAM));
    }

    private PackedAxis axis() {
        Dim row = new Dim(corpus.size(1), corpus.stride(1), 0, 1, 0);
        int width = limits.cooperative() ? PackedAxis.alignedWidth(corpus.type(), corpus.type()) : PackedAxis.CPU_WIDTH;
        boolean aligned = corpus.aligned() && row.in() == 1 && (row.size() | corpus.stride(0)) % width == 0;
        return aligned || !limits.cooperative()
                ? PackedAxis.ofNeighbours(row, width, aligned)
                : PackedAxis.spread(row, width);
    }
}
