package io.gatun.internal.op.resize;

import io.gatun.DType;
import io.gatun.internal.plan.Checks;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Launch;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plans {@code Ops.resizeArgmax}, or with a threshold {@code Ops.resizeThreshold}.
 *
 * @param type the result's
 */
public record ArgmaxPlanner(
        ResizePlanner resize, DType type, @Nullable Double threshold) implements Planner {
    /** The kernel counts classes in a float. */
    private static final long MAX_CLASSES = 1 << 24;

    private static final long MAX_U8_CLASSES = 256;

    /** The resize kernels that add and round exactly as {@code argmax.cl} does. */
    private static final Set<String> SAME_SUMS = Set.of("resize_cpu", "resize_gpu", "resize_blend");

    public ArgmaxPlanner {
        if (threshold != null && threshold.isNaN()) {
            throw new IllegalArgumentException("the threshold is NaN; expected a number");
        }
    }

    @Override
    public String operatorName() {
        return threshold == null ? "resizeArgmax" : "resizeThreshold";
    }

    @Override
    public Layout result(List<Layout> inputs) {
        Layout logits = inputs.getFirst();
        Checks.requireType(operatorName() + "'s input", logits, Checks.FLOATS);
        if (logits.rank() != 3 && logits.rank() != 4) {
            throw new IllegalArgumentException(operatorName() + "'s input is " + logits + "; expected the axes "
                    + (resize.channelsLast() ? "NHWC or HWC" : "NCHW or CHW"));
        }
        Layout resized = resize.result(inputs);
        int classAxis = Pictures.channelAxis(logits, resize.channelsLast());
        Layout result = Layout.dense(
                type,
                IntStream.range(0, logits.rank())
                        .filter(axis -> axis != classAxis)
                        .mapToLong(resized::size)
                        .toArray());
        Checks.requireType(operatorName() + "'s output", result, Checks.INTEGERS);
        long classes = logits.size(classAxis);
        long most = type == DType.U8 ? MAX_U8_CLASSES : MAX_CLASSES;
        if (threshold == null ? classes == 1 : classes != 1) {
            throw new IllegalArgumentException(operatorName() + "'s input is " + logits
                    + "; a mask comes from one channel by resizeThreshold, and from more by resizeArgmax");
        }
        if (classes < 1 || classes > most) {
            throw new IllegalArgumentException(operatorName() + "'s input " + logits + " has " + classes
                    + " classes; expected 2 to " + most + " for a result of " + type);
        }
        return result;
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        KernelTensor logits = KernelTensor.operand(0, inputs.getFirst());
        Layout resized = resize.result(inputs);
        ResizeParameters sums = resize.parameters(logits, KernelTensor.operand(1, resized));
        if (!canFuse(sums, limits)) {
            KernelTensor scratch = KernelTensor.scratch(plan, resized);
            new ResizeLaunch(resize.parameters(logits, scratch), limits, plan).add();
            ResizeAxis same = ResizeAxis.BY_SCALE.withScale(1);
            sums = resize.with(Sampling.of(Preset.NEAREST), same, same).parameters(scratch, scratch);
        }
        Pictures masks = Pictures.of(out, false);
        // A batch of masks has no channels, so its first axis is read as those.
        Pictures to = new Pictures(masks.channels(), Pictures.Axis.SINGLE, masks.rows(), masks.columns());
        ArgmaxLaunch.add(
                new ResizeParameters(
                        sums.source(), KernelTensor.operand(1, out), sums.in(), to, sums.rows(), sums.columns()),
                threshold == null ? Double.NaN : threshold,
                limits,
                plan);
    }

    /** Only antialiasing while shrinking makes this false, and then the resized logits are the smaller ones. */
    private static boolean canFuse(ResizeParameters sums, Limits limits) {
        if (sums.rows().width() > ArgmaxLaunch.MAX_ROW_TAPS) {
            return false;
        }
        Plan.Builder trial = new Plan.Builder();
        new ResizeLaunch(sums, limits, trial).add();
        List<Launch> steps = trial.build().steps();
        return steps.size() == 1 && SAME_SUMS.contains(steps.getFirst().kernel().name());
    }
}
