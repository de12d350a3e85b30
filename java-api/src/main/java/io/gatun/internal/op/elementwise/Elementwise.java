package io.gatun.internal.op.elementwise;

import io.gatun.DType;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Dim;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.PackedAxis;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import io.gatun.internal.plan.Struct;
import io.gatun.internal.plan.Variant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans a launch of any kernel that is built on {@code loop.cl}. */
public record Elementwise(KernelTensor in, @Nullable KernelTensor aux, KernelTensor out) {
    private static final int GPU_GROUP = 256;
    private static final long GPU_SHORT_DIMENSION = 256;
    private static final long CPU_LONG_ROW = 1024;
    private static final long CPU_PACKS_PER_ITEM = 4096;

    /** Runs over the output's shape, to which the inputs are broadcast. */
    void launch(Variant variant, Limits limits, Plan.Builder plan) {
        List<Dim> dims = new ArrayList<>();
        int rank = out.layout().rank();
        for (int axis = 0; axis < rank; axis++) {
            long auxStride = aux == null ? 0 : aux.broadcastStride(axis, rank);
            long outStride = out.broadcastStride(axis, rank);
            dims.add(new Dim(out.layout().size(axis), in.broadcastStride(axis, rank), outStride, auxStride, 0));
        }
        launch(variant, dims, List.of(), limits, plan);
    }

    /** Runs over {@code dims}; {@code more} are the arguments between the tensors and the geometry. */
    public void launch(Variant variant, List<Dim> dims, List<Argument> more, Limits limits, Plan.Builder plan) {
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

        int group = limits.groupSize(GPU_GROUP);
        long tilePacks = limits.cooperative() ? 1 : Math.min(axis.packs(), CPU_PACKS_PER_ITEM);
        long tilesPerRow = Math.ceilDiv(axis.packs(), tilePacks);
        long tiles = columns.size() * tilesPerRow * Dim.count(rows);
        long tilesPerItem = limits.cooperative() ? 1 : CPU_PACKS_PER_ITEM / tilePacks;

        boolean narrow = KernelTensor.allowNarrowIndex(limits, in, aux, out);
        List<Argument> arguments = new ArrayList<>(in.arguments());
        arguments.addAll(out.arguments());
        if (aux != null) {
            arguments.addAll(aux.arguments());
        }
        arguments.addAll(more);
        Struct geometry = new Struct("ElementwiseGeometry")
                .put("tiles", tiles)
                .put("tiles_per_row", tilesPerRow)
                .put("tile_packs", tilePacks)
                .put("tiles_per_item", tilesPerItem)
                .put("columns", columns.size())
                .put("column", columns.offsets())
                .put("axis", axis.struct())
                .put("rows", Dim.walk(rows))
                .put("uncached", out.outgrowsCache() && inner.size() >= CPU_LONG_ROW ? 1 : 0);
        arguments.add(plan.value(geometry, narrow));
        if (limits.cooperative()) {
            variant.define("V", axis.width())
                    .flag("ALIGNED", axis.aligned())
                    .define("SPLAT", axis.aligned() ? axis.splat() : 0)
                    .flag("NARROW_INDEX", narrow)
                    .flag("INTERLEAVED", columns.size() > 1);
        }
        variant.launch(plan, Range.ofGroups(Math.ceilDiv(tiles, tilesPerItem * group), group), arguments);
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
                && inner.scratch() <= 1
                && out.layout().aligned()
                && (!readsIn || (inner.in() == 1 && in.layout().aligned()))
                && (aux == null
                        || !readsAux
                        || (inner.aux() == 1 && aux.layout().aligned()));
        for (Dim row : rows) {
            aligned &= row.out() % width == 0
                    && (inner.scratch() == 0 || row.scratch() % width == 0)
                    && (!readsIn || row.in() % width == 0)
                    && (!readsAux || row.aux() % width == 0);
        }
        return aligned
                ? PackedAxis.ofNeighbours(inner, width, true)
                : PackedAxis.spread(inner, in.type().byteSize() <= DType.F16.byteSize() ? 8 : 4);
    }
}
