package io.gatun.ops;

import io.gatun.DType;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import java.util.List;

/** Plans {@link Ops#hypot}. */
enum HypotPlanner implements Planner {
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
        Variant variant = Elementwise.variant(limits, "HYPOT")
                .type("IN", out.type())
                .type("OUT", out.type())
                .flag("SQUARES_FIT", out.type() == DType.F16);
        plan.allowInPlace();
        new Elementwise(Port.operand(0, inputs.get(0)), Port.operand(1, inputs.get(1)), Port.operand(2, out))
                .launch(variant, limits, plan);
    }
}
