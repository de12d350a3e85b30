package io.gatun.internal.op.preprocess;

import io.gatun.DType;
import io.gatun.internal.op.preprocess.PillowLaunches.Part;
import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.Sampling;
import io.gatun.internal.op.resize.Taps;
import io.gatun.internal.plan.Checks;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import io.gatun.ops.Resize;
import java.io.Serializable;
import java.util.List;

/** Plans a preprocess of HWC pictures, or of one NHWC batch. */
public record PreprocessPlanner(
        Framing framing, Resize.Method filter, Colouring colouring, DType type, boolean channelsLast)
        implements Planner, Serializable {
    private static final int COLOURS = 3;
    private static final int LEVELS = 256;

    @Override
    public String operatorName() {
        return "preprocess";
    }

    @Override
    public Layout result(List<Layout> inputs) {
        if (inputs.isEmpty()) {
            throw new IllegalArgumentException("preprocess got no pictures; expected 1 or more");
        }
        boolean batch = inputs.size() == 1 && inputs.getFirst().rank() == 4;
        for (int index = 0; index < inputs.size(); index++) {
            check(inputs.get(index), batch ? "batch" : "picture " + index, batch ? 4 : 3);
        }
        return Layout.dense(type, shape(batch ? inputs.getFirst().size(0) : inputs.size()));
    }

    public long[] shape(long pictures) {
        return channelsLast
                ? new long[] {pictures, framing.height(), framing.width(), COLOURS}
                : new long[] {pictures, COLOURS, framing.height(), framing.width()};
    }

    private void check(Layout in, String name, int rank) {
        String role = "preprocess's " + name;
        Checks.requireType(role, in, List.of(DType.U8));
        if (in.rank() != rank || in.size(rank - 1) < 1 || in.size(rank - 1) > 4) {
            throw new IllegalArgumentException(
                    role + " is " + in + "; expected HWC pictures or one NHWC batch, with 1 to 4 channels");
        }
        if (in.size(rank - 3) == 0 || in.size(rank - 2) == 0) {
            throw new IllegalArgumentException(role + " is " + in + "; expected a height and width of 1 or more");
        }
        Framing.Extents extents = framing.place(in.size(rank - 3), in.size(rank - 2));
        for (Framing.Extent extent : List.of(extents.rows(), extents.columns())) {
            if (extent.resized() > Integer.MAX_VALUE) {
                throw new IllegalArgumentException(role + " is " + in + ", which would be resized to a side of "
                        + extent.resized() + "; the limit is " + Integer.MAX_VALUE);
            }
            Taps.requirePillowFits(Sampling.of(filter), extent.source(), extent.resized(), extent.visible());
        }
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        PillowLaunches launches = new PillowLaunches(Sampling.of(filter), limits);
        Pictures to = Pictures.of(out, channelsLast);
        for (int index = 0; index < inputs.size(); index++) {
            Pictures from = Pictures.of(inputs.get(index), true);
            launches.add(
                    new Part(index, 0, from),
                    new Part(inputs.size(), index * to.batch().stride(), to),
                    framing.place(from.rows().size(), from.columns().size()),
                    picks(from.channels().size()));
        }
        launches.addTo(plan, inputs.size(), out.type(), values());
    }

    private int[] picks(long channels) {
        if (channels < COLOURS) {
            return new int[] {0, 0, 0};
        }
        return colouring.fromBgr() == colouring.toBgr() ? new int[] {0, 1, 2} : new int[] {2, 1, 0};
    }

    private int[] values() {
        int[] bits = new int[COLOURS * (LEVELS + 1)];
        for (int i = 0; i < bits.length; i++) {
            int channel = i / (LEVELS + 1);
            int colour = colouring.toBgr() ? COLOURS - 1 - channel : channel;
            int level = i % (LEVELS + 1);
            float value = colouring.value(
                    colour, level < LEVELS ? level : (int) colouring.fill().get(colour));
            bits[i] = type == DType.F16 ? Float.floatToFloat16(value) : Float.floatToRawIntBits(value);
        }
        return bits;
    }

    /** The same in every JVM, as an enum's own is not. */
    @Override
    public int hashCode() {
        return 31 * (31 * filter.name().hashCode() + framing.height()) + framing.width();
    }
}
