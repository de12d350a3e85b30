package io.gatun.internal.op.reduce;

import io.gatun.internal.plan.Checks;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Plans {@code Ops.normalize} of a tensor; a second input is the scale.
 *
 * @param added to the sum of squares
 * @param floor the least length that a vector is divided by
 */
public record NormalizePlanner(AxisList axes, double added, double floor) implements Planner, Serializable {
    @Override
    public String operatorName() {
        return "normalize";
    }

    @Override
    public Layout result(List<Layout> inputs) {
        Layout x = inputs.getFirst();
        Checks.requireType("normalize's input", x, Checks.FLOATS);
        int bits = axes.bitsFor(x);
        if (inputs.size() > 1) {
            checkScale(x, inputs.get(1), bits);
        }
        return Layout.dense(x.type(), x.shape());
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        Layout x = inputs.getFirst();
        KernelTensor scale = inputs.size() > 1 ? KernelTensor.operand(1, inputs.get(1)) : null;
        plan.allowInPlace();
        add(KernelTensor.operand(0, x), scale, KernelTensor.operand(inputs.size(), out), limits, plan);
    }

    /** Adds the same steps to another operator's plan. */
    public void add(KernelTensor x, @Nullable KernelTensor scale, KernelTensor out, Limits limits, Plan.Builder plan) {
        ReductionSteps.add(
                Reduction.of(Reduction.Kind.NORMALIZE, x, scale, out, axes.bitsFor(x.layout()), this), limits, plan);
    }

    private static void checkScale(Layout x, Layout scale, int axes) {
        Checks.requireType("normalize's scale", scale, List.of(x.type()));
        if (scale.rank() != 0 && scale.rank() != x.rank()) {
            // Lined up at the last axis as NumPy would, a bare [C] could silently scale the width of a square picture.
            long[] suggested = new long[x.rank()];
            Arrays.fill(suggested, 1);
            int channels = Integer.numberOfTrailingZeros(axes);
            suggested[channels] = x.size(channels);
            throw new IllegalArgumentException(
                    "normalize's scale is " + scale + " for the input " + x + "; expected rank 0 or " + x.rank()
                            + ": reshape it, for example to " + Arrays.toString(suggested));
        }
        for (int axis = 0; axis < scale.rank(); axis++) {
            if (scale.size(axis) != 1 && scale.size(axis) != x.size(axis)) {
                throw new IllegalArgumentException("normalize's scale " + scale + " does not broadcast to the input "
                        + x + ": on axis " + axis + ", expected size 1 or " + x.size(axis));
            }
        }
    }

    // Written out for a quick start, as in ReducePlanner.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NormalizePlanner that
                && added == that.added
                && floor == that.floor
                && axes.equals(that.axes);
    }

    @Override
    public int hashCode() {
        return 31 * (31 * axes.hashCode() + Double.hashCode(added)) + Double.hashCode(floor);
    }

    @Override
    public String toString() {
        return "Normalize.over(" + axes + ")"
                + (added > 0 ? ".addEpsilon(" + added + ")" : "")
                + (floor > 0 ? ".floorEpsilon(" + floor + ")" : "");
    }
}
