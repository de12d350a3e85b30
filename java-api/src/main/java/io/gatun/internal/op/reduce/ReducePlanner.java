package io.gatun.internal.op.reduce;

import io.gatun.DType;
import io.gatun.internal.plan.Checks;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans {@code Ops.mean} and {@code Ops.length}. */
public record ReducePlanner(Reduction.Kind kind, AxisList axes, boolean keep) implements Planner {
    @Override
    public String operatorName() {
        return kind == Reduction.Kind.MEAN ? "mean" : "length";
    }

    @Override
    public Layout result(List<Layout> inputs) {
        Layout x = inputs.getFirst();
        Checks.requireType(
                operatorName() + "'s input", x, kind == Reduction.Kind.MEAN ? Checks.FLOATS_AND_U8 : Checks.FLOATS);
        int reduced = axes.bitsFor(x);
        long[] shape = new long[x.rank()];
        int rank = 0;
        for (int axis = 0; axis < x.rank(); axis++) {
            if ((reduced & (1 << axis)) == 0) {
                shape[rank++] = x.size(axis);
            } else if (keep) {
                shape[rank++] = 1;
            }
        }
        return Layout.dense(x.type() == DType.U8 ? DType.F32 : x.type(), Arrays.copyOf(shape, rank));
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        Layout x = inputs.getFirst();
        ReductionSteps.add(
                Reduction.of(
                        kind, KernelTensor.operand(0, x), null, KernelTensor.operand(1, out), axes.bitsFor(x), null),
                limits,
                plan);
    }

    // A record's own equals and hashCode take tens of milliseconds to link before the first result.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ReducePlanner that && kind == that.kind && keep == that.keep && axes.equals(that.axes);
    }

    @Override
    public int hashCode() {
        return 31 * kind.hashCode() + axes.hashCode();
    }
}
