package io.gatun.internal.op.resize;

import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import io.gatun.internal.plan.Struct;
import java.util.List;

/** Chooses the kernel of a resize in floating point, and lays out its launch. */
final class ResizeLaunch {
    /** Longer sums are compensated, so that their error does not grow with their length. */
    private static final int MAX_PLAIN_TAPS = 512;

    /** Up to this many taps for each output, or the second number in all, a pass for each axis would save nothing. */
    private static final int MAX_DIRECT_TAPS = 64;

    private static final int MAX_DIRECT_WORK = 1 << 13;

    private static final int DIRECT_GROUP_SIZE = 128;
    private static final long CPU_CACHE_BYTES = 32 << 10;
    private static final long CPU_PREFETCH_BYTES = 4 << 10;

    private final ResizeShape shape;
    private final ResizeParameters parameters;
    private final Plan.Builder plan;

    ResizeLaunch(ResizeParameters parameters, Limits limits, Plan.Builder plan) {
        shape = new ResizeShape(parameters, limits);
        this.parameters = parameters;
        this.plan = plan;
    }

    void add() {
        boolean plainSums =
                Math.max(parameters.rows().width(), parameters.columns().width()) <= MAX_PLAIN_TAPS;
        if (!plainSums || !(shape.limits.cooperative() ? new TiledLaunch(shape, plan).add() : addStrips())) {
            addGeneral();
        }
    }

    /** Serves any taps and any strides. */
    private void addGeneral() {
        long count = parameters.target().layout().count();
        if ((long) parameters.rows().width() * parameters.columns().width()
                > Math.max(MAX_DIRECT_TAPS, MAX_DIRECT_WORK / count)) {
            new AxisPasses(parameters, shape.limits, plan).add();
            return;
        }
        int group = shape.limits.groupSize(DIRECT_GROUP_SIZE);
        Range range = Range.ofGroups(Math.ceilDiv(count, group), group);
        shape.variant("direct").launch(plan, range, parameters.arguments(shape.used, shape.inner, false, plan));
    }

    private boolean addStrips() {
        Taps rows = parameters.rows();
        int cachedRows = Integer.highestOneBit(2 * rows.width() - 1);
        int cachedBlocks =
                (int) (Math.min(shape.localReals, CPU_CACHE_BYTES / shape.realBytes) / cachedRows / ColumnBlocks.LANES);
        if (cachedBlocks == 0 || shape.rowReach(parameters.in()) >= Integer.MAX_VALUE) {
            return false;
        }
        int blocks = Math.ceilDiv(shape.elements, ColumnBlocks.LANES);
        int stripBlocks = Math.ceilDiv(blocks, Math.ceilDiv(blocks, cachedBlocks));
        int strips = Math.ceilDiv(blocks, stripBlocks);
        int bandRows = shape.bandRowsToFill(shape.planes * strips);
        int bands = Math.ceilDiv(rows.outputs(), bandRows);
        long rowBytes = parameters.in().columns().size()
                * shape.inner
                * parameters.source().type().byteSize();
        Struct tiling = new Struct("Strips")
                .put("strips", strips)
                .put("bands", bands)
                .put("band_rows", bandRows)
                .put("strip_blocks", stripBlocks)
                .put("used_rows", shape.used.count())
                .put("rows_ahead", Math.min(Math.ceilDiv(CPU_PREFETCH_BYTES, rowBytes), shape.used.count()))
                .put("uncached", parameters.target().outgrowsCache() ? 1 : 0);
        List<Argument> arguments = parameters.arguments(shape.used, shape.inner, shape.blend, plan);
        arguments.add(plan.value(tiling, false));
        arguments.add(Argument.Value.ofInt(cachedRows));
        arguments.add(Argument.Value.ofInt(shape.isRowDense() ? 1 : 0));
        arguments.addAll(new ColumnBlocks(parameters.columns(), parameters.in(), shape.inner)
                .addTo(plan, shape.columnWeights(), shape.isDouble));
        arguments.add(new Argument.Local((long) cachedRows * stripBlocks * ColumnBlocks.LANES * shape.realBytes));
        shape.variant("cpu")
                .flag("BLEND", shape.blend)
                .launch(plan, Range.ofGroups(shape.planes * strips * bands, 1), arguments);
        return true;
    }
}
