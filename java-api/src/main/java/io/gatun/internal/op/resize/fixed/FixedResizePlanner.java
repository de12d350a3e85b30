package io.gatun.internal.op.resize.fixed;

import io.gatun.DType;
import io.gatun.internal.geometry.Extent;
import io.gatun.internal.op.resize.Filter;
import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.Pictures.Axis;
import io.gatun.internal.op.resize.ResizeAxis;
import io.gatun.internal.op.resize.ResizePlanner;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import java.util.List;
import java.util.stream.IntStream;

/** Plans a resize of U8 in its library's fixed point, as a preprocess with no frame and no look-up. */
public record FixedResizePlanner(ResizePlanner resize) implements Planner {
    /** The channels that a job takes. A CPU takes one at a time unless they lie together. */
    private static final int TOGETHER = 4;

    /** Returns the planner of any resize. Pillow's nearest only picks elements, which floating point does exactly. */
    public static Planner ifNeeded(ResizePlanner resize, DType type) {
        boolean fixed = type == DType.U8
                && AxisTaps.supports(resize.sampling().method())
                && resize.sampling().filter() != Filter.NEAREST;
        return fixed ? new FixedResizePlanner(resize) : resize;
    }

    @Override
    public String operatorName() {
        return resize.operatorName();
    }

    @Override
    public Layout result(List<Layout> inputs) {
        return resize.result(inputs);
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        Pictures from = Pictures.of(inputs.getFirst(), resize.channelsLast());
        Pictures to = Pictures.of(out, resize.channelsLast());
        FixedLaunches launches = new FixedLaunches(resize.sampling().method(), null, limits, false);
        long channels = from.channels().size();
        int together = limits.cooperative() || from.channels().stride() == 1 ? TOGETHER : 1;
        addSets(launches, from, to, 0, channels / together, together);
        int rest = (int) (channels % together);
        addSets(launches, from, to, channels - rest, Math.min(rest, 1), rest);
        launches.addTo(plan, FixedLaunches.OPERANDS, KernelTensor.operand(1, out));
    }

    /** Adds {@code sets} sets of {@code each} channels. A job takes all the pictures, or all the sets if they are more. */
    private void addSets(FixedLaunches launches, Pictures from, Pictures to, long first, long sets, int each) {
        Axis inSets = new Axis(sets, each * from.channels().stride());
        Axis outSets = new Axis(sets, each * to.channels().stride());
        boolean byPicture = sets > from.batch().size();
        Axis inJobs = byPicture ? from.batch() : inSets;
        Axis outJobs = byPicture ? to.batch() : outSets;
        Pictures in = new Pictures(
                byPicture ? inSets : from.batch(),
                new Axis(each, from.channels().stride()),
                from.rows(),
                from.columns());
        Pictures out = new Pictures(byPicture ? outSets : to.batch(), to.channels(), to.rows(), to.columns());
        boolean copies = from.rows().size() == to.rows().size()
                && from.columns().size() == to.columns().size();
        Extent rows = whole(true, from.rows(), to.rows(), resize.height(), copies);
        Extent columns = whole(false, from.columns(), to.columns(), resize.width(), copies);
        for (long job = 0; job < inJobs.size(); job++) {
            launches.add(
                    Input.of(0, first * from.channels().stride() + job * inJobs.stride(), in),
                    Target.of(first * to.channels().stride() + job * outJobs.stride(), out),
                    rows,
                    columns,
                    IntStream.range(0, each).toArray());
        }
    }

    /** OpenCV keeps a factor that it is given, unless both sides stay as they are. */
    private static Extent whole(boolean vertical, Axis from, Axis to, ResizeAxis asked, boolean copies) {
        double scale = asked.hasScale() && !copies ? asked.scale() : (double) to.size() / from.size();
        return new Extent(vertical, from.size(), 0, (double) from.size(), to.size(), scale, 0, to.size());
    }
}
