package io.gatun.internal.op.preprocess;

import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.fixed.FixedLaunches;
import io.gatun.internal.op.resize.fixed.Input;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.KernelTensor;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What launches read: the plan's operands, or else a stage in scratch memory. It gives each operand's arguments. */
record Source(@Nullable KernelTensor stage, FixedLaunches.@Nullable Video video, boolean bgr)
        implements IntFunction<List<Argument>> {
    static Source operands(PreprocessPlanner recipe) {
        VideoFormat format = recipe.video();
        return new Source(
                null,
                format == null ? null : format.colours(),
                format == null && recipe.colouring().fromBgr());
    }

    Input input(Input picture) {
        return stage == null ? picture : Input.of(0, 0, Pictures.of(stage.layout(), true));
    }

    @Override
    public List<Argument> apply(int operand) {
        return stage == null ? FixedLaunches.OPERANDS.apply(operand) : stage.arguments();
    }
}
