package io.gatun.internal.op.resize;

import io.gatun.DType;
import io.gatun.internal.plan.Checks;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import java.io.Serializable;
import java.util.List;

/**
 * Checks any resize, and plans one in floating point.
 *
 * @param layoutStated whether {@code channelsLast} is the caller's word, and not the method's default
 */
public record ResizePlanner(
        Sampling sampling, ResizeAxis height, ResizeAxis width, boolean channelsLast, boolean layoutStated)
        implements Planner, Serializable {
    /** The most that a picture has. */
    private static final int PICTURE_CHANNELS = 4;

    public ResizePlanner with(Sampling changed, ResizeAxis newHeight, ResizeAxis newWidth) {
        return new ResizePlanner(changed, newHeight, newWidth, channelsLast, layoutStated);
    }

    public ResizePlanner withLayout(boolean last) {
        return new ResizePlanner(sampling, height, width, last, true);
    }

    /** Returns this resize for a {@code DeviceImage}, which has one layout. */
    public ResizePlanner forImage() {
        if (layoutStated && channelsLast) {
            throw new IllegalArgumentException("a DeviceImage is NCHW; expected a resize without channelsLast()");
        }
        return withLayout(false);
    }

    @Override
    public String operatorName() {
        return "resize";
    }

    @Override
    public Layout result(List<Layout> inputs) {
        Layout in = inputs.getFirst();
        Checks.requireType(
                "the input of resize with " + sampling.method(),
                in,
                sampling.library().isLikePillow() ? List.of(DType.U8) : Checks.FLOATS_AND_U8);
        if (in.rank() < 2 || in.rank() > 4) {
            throw new IllegalArgumentException("resize's input is " + in + "; expected the axes "
                    + (channelsLast ? "NHWC, HWC" : "NCHW, CHW") + " or HW");
        }
        if (!layoutStated && looksLikeOtherLayout(in)) {
            throw new IllegalArgumentException("the input " + in + " looks like it has its channels "
                    + (channelsLast ? "first" : "last") + ", but " + sampling.method() + " takes them "
                    + (channelsLast ? "last" : "first")
                    + " by default. State the layout: channelsLast() for HWC or NHWC, channelsFirst() for CHW or NCHW");
        }
        int rows = Pictures.rowAxis(in, channelsLast);
        long[] shape = in.shape();
        shape[rows] = height.outputs(shape[rows], sampling.library());
        shape[rows + 1] = width.outputs(shape[rows + 1], sampling.library());
        Layout result = Layout.dense(in.type(), shape);
        if (result.count() > 0) {
            if (in.count() == 0) {
                throw new IllegalArgumentException(
                        "cannot resize " + in + " to " + result + ": expected a height and width of 1 or more");
            }
            Taps.requireFits(sampling, height, in.size(rows), shape[rows]);
            Taps.requireFits(sampling, width, in.size(rows + 1), shape[rows + 1]);
        }
        return result;
    }

    private boolean looksLikeOtherLayout(Layout in) {
        int rank = in.rank();
        if (rank < 3) {
            return false;
        }
        long last = in.size(rank - 1);
        return channelsLast
                ? last > PICTURE_CHANNELS
                : last > 0 && last <= PICTURE_CHANNELS && Math.min(in.size(rank - 3), in.size(rank - 2)) > last;
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        ResizeParameters parameters =
                parameters(KernelTensor.operand(0, inputs.getFirst()), KernelTensor.operand(1, out));
        new ResizeLaunch(parameters, limits, plan).add();
    }

    ResizeParameters parameters(KernelTensor source, KernelTensor target) {
        Pictures from = Pictures.of(source.layout(), channelsLast);
        Pictures to = Pictures.of(target.layout(), channelsLast);
        List<Taps> taps = taps(from, to);
        return new ResizeParameters(source, target, from, to, taps.getFirst(), taps.getLast());
    }

    /** Returns the tables of the height and the width. The presets' libraries copy an input whose size stays. */
    public List<Taps> taps(Pictures from, Pictures to) {
        boolean copies = sampling.library() != Sampling.Library.ONNX
                && from.rows().size() == to.rows().size()
                && from.columns().size() == to.columns().size();
        Sampling used = copies ? Sampling.of(Preset.NEAREST) : sampling;
        ResizeAxis same = ResizeAxis.BY_SCALE.withScale(1);
        return List.of(
                Taps.of(
                        used,
                        copies ? same : height,
                        from.rows().size(),
                        to.rows().size()),
                Taps.of(
                        used,
                        copies ? same : width,
                        from.columns().size(),
                        to.columns().size()));
    }

    /** The same in every JVM, as an enum's own is not. */
    @Override
    public int hashCode() {
        return 31 * (31 * sampling.method().name().hashCode() + height.hashCode()) + width.hashCode();
    }

    @Override
    public String toString() {
        return "Resize[" + sampling + ", height " + height + ", width " + width
                + (channelsLast ? ", channels last" : ", channels first") + (layoutStated ? "]" : " by default]");
    }
}
