package io.gatun.internal.op.elementwise;

import io.gatun.internal.plan.Checks;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import io.gatun.internal.plan.Variant;
import java.util.List;

/** Plans {@code Ops.hypot}. */
public enum HypotPlanner implements Planner {
    INSTANCE;

    @Override
    public String operatorName() {
        return "hypot";
    }

    @Override
    public Layout result(List<Layout> inputs) {
        Layout x = inputs.get(0);
        Layout y = inputs.get(1);
        Checks.requireType("hypot's x", x, Checks.FLOATS);
        Checks.requireType("hypot's y", y, List.of(x.type()));
        long[] shape = new long[Math.max(x.rank(), y.rank())];
        for (int back = 1; back <= shape.length; back++) {
            long xSize = back <= x.rank() ? x.size(x.rank() - back) : 1;
            long ySize = back <= y.rank() ? y.size(y.rank() - back) : 1;
            if (xSize != ySize && xSize != 1 && ySize != 1) {
                throw new IllegalArgumentException("hypot cannot broadcast " + x + " with " + y + ": on axis " + -back
                        + ", expected sizes that are equal or 1");
            }
            shape[shape.length - back] = xSize == 1 ? ySize : xSize;
        }
        return Layout.dense(x.type(), shape);
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        Variant variant =
                new Variant(limits, "elementwise/hypot.cl", "elementwise_hypot").types(out.type(), out.type());
        plan.allowInPlace();
        new Elementwise(
                        KernelTensor.operand(0, inputs.get(0)),
                        KernelTensor.operand(1, inputs.get(1)),
                        KernelTensor.operand(2, out))
                .launch(variant, limits, plan);
    }
}
