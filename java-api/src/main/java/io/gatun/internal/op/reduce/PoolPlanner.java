package io.gatun.internal.op.reduce;

import io.gatun.DType;
import io.gatun.internal.plan.Checks;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Plans {@code Ops.pool}, or without options {@code Ops.maskedMean}. */
public record PoolPlanner(@Nullable NormalizePlanner options) implements Planner {
    private static final int SECOND_AXIS = 1 << 1;

    @Override
    public String operatorName() {
        return options == null ? "maskedMean" : "pool";
    }

    @Override
    public Layout result(List<Layout> inputs) {
        Layout tokens = inputs.get(0);
        Layout mask = inputs.get(1);
        Checks.requireType(operatorName() + "'s tokens", tokens, Checks.FLOATS);
        Checks.requireType(operatorName() + "'s mask", mask, Checks.INTEGERS);
        if (tokens.rank() != 3
                || mask.rank() != 2
                || mask.size(0) != tokens.size(0)
                || mask.size(1) != tokens.size(1)) {
            throw new IllegalArgumentException(operatorName() + " got the tokens " + tokens + " and the mask " + mask
                    + "; expected the shapes [B, T, D] and [B, T]");
        }
        Layout result = Layout.dense(tokens.type(), tokens.size(0), tokens.size(2));
        if (options != null && options.axes().bitsFor(result) != SECOND_AXIS) {
            throw new IllegalArgumentException("pool got " + options + "; expected Normalize.over(-1)");
        }
        return result;
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        KernelTensor tokens = KernelTensor.operand(0, inputs.get(0));
        KernelTensor mask = KernelTensor.operand(1, inputs.get(1));
        KernelTensor result = KernelTensor.operand(2, out);
        // The means wait in scratch memory, unrounded: they are a T-th of the tokens' size, which are read once.
        Layout meanLayout = Layout.dense(out.type() == DType.F16 ? DType.F32 : out.type(), out.shape());
        KernelTensor means = options == null ? result : KernelTensor.scratch(plan, meanLayout);
        ReductionSteps.add(Reduction.of(Reduction.Kind.MEAN, tokens, mask, means, SECOND_AXIS, null), limits, plan);
        if (options != null) {
            options.add(means, null, result, limits, plan);
        }
    }

    // Written out for a quick start, as in ReducePlanner.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PoolPlanner that && Objects.equals(options, that.options);
    }

    @Override
    public int hashCode() {
        return Objects.hashCode(options);
    }
}
