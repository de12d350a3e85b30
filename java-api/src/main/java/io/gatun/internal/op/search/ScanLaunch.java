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
    private static final int GPU_GROUP = Integer.getInteger("x.group", 128);
    private static final int GPU_BATCH = 8;
    private static final int GROUPS_PER_UNIT = Integer.getInteger("x.groups", 8);
    private static final int CPU_BATCH = 16;
    private static final int CPU_GROUPS = 128;

    /** A part has at least this many bytes to read, to be worth a group. */
    private static final long PART_BYTES = 256 << 10;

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
        group = limits.groupSize(GPU_GROUP);
        batch = !limits.cooperative() ? CPU_BATCH : queries == 1 ? 1 : Math.min(queries <= 4 ? 4 : GPU_BATCH, group);
        batches = Math.ceilDiv(queries, batch);
        long groups = limits.cooperative() ? (long) limits.computeUnits() * GROUPS_PER_UNIT : CPU_GROUPS;
        long worthwhile = Math.min(
                corpus.size(0) / ROWS_PER_KEY / search.k(),
                corpus.count() * corpus.type().byteSize() / (limits.cooperative() ? PART_BYTES / 16 : PART_BYTES));
        lists = Math.max(Math.min(groups / batches, worthwhile), 1);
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
                .put("mask_bytes", mask == null ? 0 : mask.type().byteSize())
                .put("axis", axis.struct());
        Argument keys = plan.scratch(
                Layout.dense(DType.I64, queries, lists, gpu ? 2 : 1, search.k()).spanBytes());
        Variant variant = new Variant(
                        limits, gpu ? "search/gpu.cl" : "search/cpu.cl", gpu ? "search_gpu" : "search_cpu")
                .types(corpus.type(), DType.F32)
                .flag("COSINE", search.cosine());
        if (gpu) {
            variant.define("V", axis.width())
                    .flag("ALIGNED", axis.aligned())
                    .define("BATCH", batch)
                    .define("UNROLL", Integer.getInteger("x.unroll", 2))
                    .define("TEAM", Math.min(Integer.getInteger("x.team", 8), group));
        }
        variant.launch(
                plan,
                Range.ofGroups(lists * batches, group),
                List.of(
                        new Argument.Operand(0),
                        denseQueries,
                        new Argument.Operand(mask == null ? 0 : 2),
                        keys,
                        plan.value(geometry, false)));
        return keys;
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
