package io.gatun.internal.op.elementwise;

import io.gatun.DType;
import io.gatun.internal.plan.Checks;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import io.gatun.internal.plan.Variant;
import java.util.List;

/** Plans {@code Ops.convert} and {@code Ops.copy}, which is a conversion to the same type. */
public record ConvertPlanner(DType target) implements Planner {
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
        if (x.type() == target) {
            plan.allowInPlace();
        }
        add(KernelTensor.operand(0, x), KernelTensor.operand(1, out), limits, plan);
    }

    /** Adds the same step to another operator's plan. */
    public static void add(KernelTensor x, KernelTensor out, Limits limits, Plan.Builder plan) {
        DType target = out.type();
        Variant variant = new Variant(limits, "elementwise/convert.cl", "elementwise_convert");
        if (x.type() == target) {
            String bits =
                    List.of("uchar", "ushort", "uint", "ulong").get(Integer.numberOfTrailingZeros(target.byteSize()));
            variant.define("IN", "raw").define("OUT", "raw").define("RAW", bits);
        } else {
            variant.types(x.type(), target);
        }
        new Elementwise(x, null, out).launch(variant, limits, plan);
    }
}
