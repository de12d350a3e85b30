package io.gatun.ops;

import io.gatun.DType;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import io.gatun.ops.PillowLaunches.Part;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Plans a resize: it checks the input, builds the two axes' tables and chooses the kernel. */
record ResizePlanner(Resize options) implements Planner {
    /** Each few channels of a resize in fixed point are a job with an entry in a table. */
    private static final int MAX_FIXED_POINT_CHANNELS = 1 << 16;

    @Override
    public String operatorName() {
        return "resize";
    }

    @Override
    public Layout result(List<Layout> inputs) {
        Layout in = inputs.getFirst();
        Sampling sampling = options.sampling;
        Checks.requireType(
                "the input of resize with " + sampling.method(),
                in,
                sampling.library() == Sampling.Library.PILLOW ? List.of(DType.U8) : Checks.FLOATS_AND_U8);
        if (in.rank() < 2 || in.rank() > 4) {
            throw new IllegalArgumentException("resize's input is " + in + "; expected the axes "
                    + (options.channelsLast ? "NHWC, HWC" : "NCHW, CHW") + " or HW");
        }
        int rows = Pictures.rowAxis(in, options.channelsLast);
        long[] shape = in.shape();
        shape[rows] = options.height.outputs(shape[rows], sampling.library());
        shape[rows + 1] = options.width.outputs(shape[rows + 1], sampling.library());
        Layout result = Layout.dense(in.type(), shape);
        if (result.count() > 0) {
            if (in.count() == 0) {
                throw new IllegalArgumentException(
                        "cannot resize " + in + " to " + result + ": expected a height and width of 1 or more");
            }
            if (isFixedPoint()
                    && Pictures.of(in, options.channelsLast).channels().size() > MAX_FIXED_POINT_CHANNELS) {
                throw new IllegalArgumentException("resize's input is " + in + "; with " + sampling.method()
                        + " the limit is " + MAX_FIXED_POINT_CHANNELS + " channels");
            }
            Taps.requireFits(sampling, options.height, in.size(rows), shape[rows]);
            Taps.requireFits(sampling, options.width, in.size(rows + 1), shape[rows + 1]);
        }
        return result;
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        Pictures from = Pictures.of(inputs.getFirst(), options.channelsLast);
        Pictures to = Pictures.of(out, options.channelsLast);
        if (isFixedPoint()) {
            planFixedPoint(from, to, limits, plan);
            return;
        }
        Resize resize = options.forResult(Arrays.equals(inputs.getFirst().shape(), out.shape()));
        Taps rows = Taps.ofHeight(resize, from.rows().size(), to.rows().size());
        Taps columns = Taps.ofWidth(resize, from.columns().size(), to.columns().size());
        new ResizeLaunch(from, to, out, rows, columns, limits, plan).add();
    }

    /** Pillow's nearest only picks elements, which floating point does exactly. */
    private boolean isFixedPoint() {
        return options.sampling.library() == Sampling.Library.PILLOW && options.sampling.filter() != Filter.NEAREST;
    }

    private void planFixedPoint(Pictures from, Pictures to, Limits limits, Plan.Builder plan) {
        PillowLaunches launches = new PillowLaunches(options.sampling, limits);
        Framing.Extents extents =
                new Framing.Extents(whole(from.rows(), to.rows()), whole(from.columns(), to.columns()));
        Pictures.Axis channels = from.channels();
        int together = channels.stride() == 1 ? 4 : 1;
        for (long first = 0; first < channels.size(); first += together) {
            int count = (int) Math.min(together, channels.size() - first);
            Pictures some = new Pictures(
                    from.batch(), new Pictures.Axis(count, channels.stride()), from.rows(), from.columns());
            launches.add(
                    new Part(0, first * channels.stride(), some),
                    new Part(1, first * to.channels().stride(), to),
                    extents,
                    IntStream.range(0, count).toArray());
        }
        launches.addTo(plan, 1, DType.U8);
    }

    private static Framing.Extent whole(Pictures.Axis from, Pictures.Axis to) {
        return new Framing.Extent(from.size(), to.size(), 0, to.size());
    }
}
