package io.gatun.internal.op.search;

import io.gatun.DType;
import io.gatun.internal.op.search.SearchPlanner.Metric;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Dim;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.PackedAxis;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import io.gatun.internal.plan.Struct;
import io.gatun.internal.plan.Variant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays out the launch that reads the corpus, and leaves for each query a list of the best rows of each part. */
final class ScanLaunch {
    private static final int LEAST_TEAM = 8;
    private static final int LARGEST_TEAM = 32;
    private static final int PACKS_PER_MEMBER = 3;

    /** As in the kernels of blocks. */
    private static final int STEP = 16;

    private static final int GPU_BLOCK_WIDTH = 4;

    final Parts parts;

    private final SearchPlanner search;
    private final Layout corpus;
    private final long queries;
    private final Limits limits;

    ScanLaunch(SearchPlanner search, Layout corpus, long queries, Limits limits) {
        this.search = search;
        this.corpus = corpus;
        this.queries = queries;
        this.limits = limits;
        parts = Parts.of(search, corpus, queries, limits);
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
                .put("batch", parts.batch())
                .put("k", search.k())
                .put("lists", parts.lists())
                .put("mask_stride", mask == null ? 0 : mask.stride(0))
                .put("mask_bytes", mask == null ? 0 : mask.type().byteSize());
        // Rows are found with 64 bits, but a row's elements with 32 if they can be.
        boolean narrow = gpu && corpus.stride(1) < (1 << 30) / Math.max(corpus.size(1), 1);
        Argument keys = plan.scratch(Layout.dense(DType.I64, queries, parts.lists(), gpu ? 2 : 1, search.k())
                .spanBytes());
        String name = (parts.blocked() ? "blocks_" : "") + (gpu ? "gpu" : "cpu");
        Variant variant = new Variant(limits, "search/" + name + ".cl", "search_" + name)
                .types(corpus.type(), DType.F32)
                .flag("COSINE", search.metric() == Metric.COSINE)
                .flag("EUCLIDEAN", search.metric() == Metric.EUCLIDEAN);
        List<Argument> arguments = new ArrayList<>(List.of(
                new Argument.Operand(0),
                denseQueries,
                new Argument.Operand(mask == null ? 0 : 2),
                keys,
                plan.value(geometry, false),
                plan.value(axis.struct(), narrow)));
        if (gpu) {
            variant.define("V", axis.width())
                    .flag("ALIGNED", axis.aligned())
                    .flag("NARROW_INDEX", narrow)
                    .define("BATCH", parts.batch())
                    .define("TEAM", team(axis));
        } else if (parts.blocked()) {
            arguments.add(panels(denseQueries, plan));
        }
        variant.launch(plan, Range.ofGroups(parts.lists() * parts.batches(), parts.group()), arguments);
        return keys;
    }

    private Argument panels(Argument denseQueries, Plan.Builder plan) {
        long count = Math.ceilDiv(queries, PackedAxis.CPU_WIDTH);
        long paddedWidth = Math.ceilDiv(corpus.size(1), STEP) * STEP;
        Argument panels = plan.scratch(Layout.dense(DType.F32, count, paddedWidth, PackedAxis.CPU_WIDTH)
                .spanBytes());
        Struct geometry = new Struct("PanelGeometry")
                .put("queries", queries)
                .put("width", corpus.size(1))
                .put("padded_width", paddedWidth);
        new Variant(limits, "search/panels_cpu.cl", "search_panels_cpu")
                .types(DType.F32, DType.F32)
                .launch(plan, Range.ofGroups(count, 1), List.of(denseQueries, panels, plan.value(geometry, false)));
        return panels;
    }

    /** A larger team reads longer runs of memory, but leaves more sums to add for each query. */
    private int team(PackedAxis axis) {
        long wanted = parts.batch() == 1 ? Long.highestOneBit(axis.packs() / PACKS_PER_MEMBER) : 0;
        return limits.groupSize(Math.clamp(wanted, LEAST_TEAM, LARGEST_TEAM));
    }

    private PackedAxis axis() {
        Dim row = new Dim(corpus.size(1), corpus.stride(1), 0, 1, 0);
        int width = !limits.cooperative()
                ? PackedAxis.CPU_WIDTH
                : parts.blocked() ? GPU_BLOCK_WIDTH : PackedAxis.alignedWidth(corpus.type(), corpus.type());
        boolean aligned = corpus.aligned() && row.in() == 1 && (row.size() | corpus.stride(0)) % width == 0;
        return aligned || parts.blocked() || !limits.cooperative()
                ? PackedAxis.ofNeighbours(row, width, aligned)
                : PackedAxis.spread(row, width);
    }
}
