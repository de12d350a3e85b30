package io.gatun.ops;

import io.gatun.DType;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import java.util.List;

/** Plans {@link Ops#convert} and {@link Ops#copy}, which is a conversion to the same type. */
record ConvertPlanner(DType target) implements Planner {
    @Override
    public String operatorName() {
        return "the copy";
    }

    @Override
    public Layout result(List<Layout> inputs) {
        Layout x = inputs.getFirst();
        Layout result = Layout.dense(target, x.shape());
        if (x.type() != target) {
            Checks.requireType("convert's input", x, Checks.FLOATS_AND_U8);
            Checks.requireType("convert's output", result, Checks.FLOATS_AND_U8);
        }
        return result;
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        Layout x = inputs.getFirst();
        Variant variant = Elementwise.variant(limits, "CONVERT");
        if (x.type() == target) {
            String bits = switch (target.byteSize()) {
                case 1 -> "uchar";
                case 2 -> "ushort";
                case 4 -> "uint";
                default -> "ulong";
            };
            variant.define("RAW", bits).define("IN", "raw").define("OUT", "raw");
            plan.allowInPlace();
        } else {
            variant.type("IN", x.type()).type("OUT", target);
        }
        new Elementwise(Port.operand(0, x), null, Port.operand(1, out)).launch(variant, limits, plan);
    }
}
