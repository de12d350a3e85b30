package io.gatun.internal.op.resize.fixed;

import io.gatun.DType;
import io.gatun.internal.geometry.Extent;
import io.gatun.internal.op.resize.Preset;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import io.gatun.internal.plan.Struct;
import io.gatun.internal.plan.Variant;
import java.util.List;

/**
 * The table of {@link PillowTaps} for a GPU, which {@code gpu_weigh.cl} makes there. For a table that is used once, the host
 * would take far longer than the resize.
 */
final class DeviceTaps {
    private static final int GROUP_SIZE = 256;

    private final Extent extent;
    private final double reach;
    final int lowest;
    final int inputs;

    /** The fours of inputs that hold any output's window. */
    final int steps;

    DeviceTaps(Preset method, Extent extent, int alignment) {
        this.extent = extent;
        reach = method.filter.radius * Math.max(extent.step(), 1);
        lowest = edge(extent.firstVisible(), -reach) / alignment * alignment;
        inputs = edge(extent.firstVisible() + extent.visible() - 1, reach) - lowest;
        steps = (int) Math.min(((long) (2 * reach + 1e-3) + 3) / 4 + 1, Math.ceilDiv(inputs, 4));
    }

    /** Lanczos needs a sine, which no two devices round alike. */
    static boolean suits(Preset method, Limits limits) {
        return limits.cooperative()
                && limits.fp64()
                && (method == Preset.PILLOW_BILINEAR || method == Preset.PILLOW_BICUBIC);
    }

    long words() {
        return extent.visible() * (4L * steps + 1);
    }

    /** For a table that starts {@code at} ints into the buffer. */
    Struct struct(long at) {
        return new Struct("WeighedAxis")
                .put("source", extent.source())
                .put("lowest", lowest)
                .put("inputs", inputs)
                .put("first", extent.firstVisible())
                .put("outputs", extent.visible())
                .put("steps", steps)
                .put("table", at)
                .put("start", Double.doubleToRawLongBits(extent.start()))
                .put("step", Double.doubleToRawLongBits(extent.step()));
    }

    static Argument addTo(Plan.Builder plan, Preset method, Limits limits, List<Struct> axes, long words) {
        Argument tables = plan.scratch(words * Integer.BYTES);
        new Variant(limits, "resize/fixed/gpu_weigh.cl", "fixed_weigh")
                .types(DType.F64, DType.U8)
                .launch(
                        plan,
                        Range.ofGroups(axes.size(), limits.groupSize(GROUP_SIZE)),
                        List.of(plan.table(axes), Argument.Value.ofInt((int) method.filter.radius), tables));
        return tables;
    }

    private int edge(long output, double distance) {
        return (int) Math.clamp(
                (long) (extent.start() + (output + 0.5) * extent.step() + distance + 0.5), 0, extent.source());
    }
}
