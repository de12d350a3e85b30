package io.gatun.ops;

import io.gatun.DType;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans a launch of elementwise.cl, for whichever function the variant names. */
record Elementwise(Port in, @Nullable Port aux, Port out) {
    private static final int GPU_GROUP = 256;
    private static final long GPU_SHORT_DIMENSION = 256;
    private static final long CPU_PACKS_PER_ITEM = 4096;

    static Variant variant(Limits limits, String function) {
        return new Variant(limits, "elementwise/loop.cl")
                .flag(function, true)
                .flag("COOPERATIVE", limits.cooperative());
    }

    /** Runs over the output's shape, to which the inputs are broadcast. */
    void launch(Variant variant, Limits limits, Plan.Builder plan) {
        List<Dim> dims = new ArrayList<>();
        int rank = out.layout().rank();
        for (int axis = 0; axis < rank; axis++) {
            long auxStride = aux == null ? 0 : aux.broadcastStride(axis, rank);
            long outStride = out.broadcastStride(axis, rank);
            dims.add(new Dim(out.layout().size(axis), in.broadcastStride(axis, rank), outStride, auxStride, 0));
        }
        launch(variant, dims, null, 0, limits, plan);
    }

    void launch(
            Variant variant,
            List<Dim> dims,
            @Nullable Argument factors,
            long secondFactor,
            Limits limits,
            Plan.Builder plan) {
        List<Dim> rows = Dim.merge(dims, true);
        Dim inner = rows.isEmpty() ? Dim.SINGLE : rows.removeFirst();
        PackedAxis axis = limits.cooperative() ? gpuAxis(inner, rows) : cpuAxis(inner);
        // Along a very short dimension a CPU would keep starting afresh, and a GPU's stores would be scattered.
        long tooShort = limits.cooperative() ? GPU_SHORT_DIMENSION : PackedAxis.CPU_WIDTH;
        Dim columns = Dim.SINGLE;
        if (!axis.aligned()
                && !rows.isEmpty()
                && inner.size() < Math.min(tooShort, rows.getFirst().size())) {
            if (limits.cooperative()) {
                columns = inner;
                axis = PackedAxis.spread(rows.removeFirst(), axis.width());
            } else {
                axis = cpuAxis(rows.set(0, inner));
            }
        }
        if (axis.aligned()) {
            variant.define(
                    "SPLAT", (inner.in() == 0 ? 1 : 0) | (inner.aux() == 0 ? 2 : 0) | (inner.slot() == 0 ? 4 : 0));
        }

        int group = limits.cooperative() ? limits.groupSize(GPU_GROUP) : 1;
        long tilePacks = limits.cooperative() ? 1 : Math.min(axis.packs(), CPU_PACKS_PER_ITEM);
        long tilesPerRow = Math.ceilDiv(axis.packs(), tilePacks);
        long tiles = columns.size() * tilesPerRow * Dim.count(rows);
        long tilesPerItem = limits.cooperative() ? 1 : CPU_PACKS_PER_ITEM / tilePacks;

        boolean narrow = Port.allowNarrowIndex(limits, in, aux, out);
        List<Argument> arguments = new ArrayList<>(in.arguments());
        arguments.addAll(out.arguments());
        if (aux != null) {
            arguments.addAll(aux.arguments());
        }
        if (factors != null) {
            arguments.add(factors);
        }
        arguments.add(new Struct()
                .longs(tiles, tilesPerRow, tilePacks, tilesPerItem, secondFactor, columns.size())
                .streams(columns)
                .axis(axis)
                .walk(rows)
                .value(narrow));
        plan.launch(
                axis.define(variant)
                        .define("GROUP", group)
                        .flag("NARROW_INDEX", narrow)
                        .flag("INTERLEAVED", columns.size() > 1)
                        .kernel("elementwise"),
                Range.ofGroups(Math.ceilDiv(tiles, tilesPerItem * group), group),
                arguments);
    }

    private static PackedAxis cpuAxis(Dim dim) {
        return PackedAxis.ofNeighbours(dim, PackedAxis.CPU_WIDTH, false);
    }

    private PackedAxis gpuAxis(Dim inner, List<Dim> rows) {
        int width = PackedAxis.alignedWidth(in.type(), out.type());
        boolean readsIn = inner.in() != 0;
        boolean readsAux = aux != null && inner.aux() != 0;
        boolean aligned = inner.size() % width == 0
                && inner.out() == 1
                && inner.slot() <= 1
                && out.layout().aligned()
                && (!readsIn || (inner.in() == 1 && in.layout().aligned()))
                && (aux == null
                        || !readsAux
                        || (inner.aux() == 1 && aux.layout().aligned()));
        for (Dim row : rows) {
            aligned &= row.out() % width == 0
                    && (inner.slot() == 0 || row.slot() % width == 0)
                    && (!readsIn || row.in() % width == 0)
                    && (!readsAux || row.aux() % width == 0);
        }
        return aligned
                ? PackedAxis.ofNeighbours(inner, width, true)
                : PackedAxis.spread(inner, in.type().byteSize() <= DType.F16.byteSize() ? 8 : 4);
    }
}
