package io.gatun.internal.op.preprocess;

import io.gatun.DType;
import io.gatun.internal.op.preprocess.PillowLaunches.Part;
import io.gatun.internal.op.resize.Filter;
import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.ResizePlanner;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import java.util.List;
import java.util.stream.IntStream;

/** Plans a resize with one of Pillow's filters, as a preprocess with no frame and no look-up. */
public record PillowResizePlanner(ResizePlanner resize) implements Planner {
    /** Each few channels are a job with an entry in a table. */
    private static final int MAX_CHANNELS = 1 << 16;

    /** Returns the planner of any resize. Pillow's nearest only picks elements, which floating point does exactly. */
    public static Planner ifNeeded(ResizePlanner resize) {
        boolean isPillow = resize.sampling().library().isLikePillow();
        return isPillow && resize.sampling().filter() != Filter.NEAREST ? new PillowResizePlanner(resize) : resize;
    }

    @Override
    public String operatorName() {
        return resize.operatorName();
    }

    @Override
    public Layout result(List<Layout> inputs) {
        Layout result = resize.result(inputs);
        if (result.count() > 0
                && Pictures.of(result, resize.channelsLast()).channels().size() > MAX_CHANNELS) {
            throw new IllegalArgumentException("resize's input is " + inputs.getFirst() + "; with "
                    + resize.sampling().method() + " the limit is " + MAX_CHANNELS + " channels");
        }
        return result;
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        Pictures from = Pictures.of(inputs.getFirst(), resize.channelsLast());
        Pictures to = Pictures.of(out, resize.channelsLast());
        PillowLaunches launches = new PillowLaunches(resize.sampling(), limits);
        Extent.Pair extents =
                new Extent.Pair(whole(from.rows(), to.rows()), whole(from.columns(), to.columns()));
        Pictures.Axis channels = from.channels();
        int together = channels.stride() == 1 ? 4 : 1;
        for (long first = 0; first < channels.size(); first += together) {
            int count = (int) Math.min(together, channels.size() - first);
            Pictures some = new Pictures(
                    from.batch(), new Pictures.Axis(count, channels.stride()), from.rows(), from.columns());
            launches.add(
                    new Part(0, first * channels.stride(), some),
                    Target.of(first * to.channels().stride(), to),
                    extents,
                    IntStream.range(0, count).toArray());
        }
        launches.addTo(plan, 1, DType.U8);
    }

    private static Extent whole(Pictures.Axis from, Pictures.Axis to) {
        return new Extent(from.size(), to.size(), 0, to.size());
    }
}
