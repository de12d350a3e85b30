package io.gatun.internal.op.preprocess;

import io.gatun.DType;
import io.gatun.internal.geometry.Cut;
import io.gatun.internal.geometry.Rectangle;
import io.gatun.internal.geometry.Size;
import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.fixed.Input;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import java.util.List;

/**
 * Plans some pictures' slots of a result, and leaves those between them as they are. Its one input is bytes, which hold
 * the RGB pixels of only the part of each picture that its cuts read.
 *
 * @param parts in the order of their slots
 */
public record PartsPlanner(PreprocessPlanner recipe, List<Part> parts) implements Planner {
    /**
     * A picture's cuts, and where its pixels lie in the input.
     *
     * @param first where its slot starts on the result's first axis
     */
    public record Part(Size size, List<Cut> cuts, Rectangle held, long offset, long rowBytes, long first) {}

    @Override
    public String operatorName() {
        return "preprocess";
    }

    @Override
    public Layout result(List<Layout> inputs) {
        long[] shape = recipe.shape(List.of(parts.getLast().cuts), 1);
        shape[0] += parts.getLast().first;
        return Layout.dense(recipe.arrangement().type(), shape);
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        CutLaunches launches = new CutLaunches(recipe, 1, out, limits, plan, false);
        for (Part part : parts) {
            Rectangle held = part.held;
            Layout pixels = new Layout(
                    DType.U8, new long[] {held.height(), held.width(), 3}, new long[] {part.rowBytes, 3, 1}, true);
            if (part.offset + pixels.spanBytes() > inputs.getFirst().spanBytes()) {
                throw new IllegalStateException("the input does not hold all of " + part);
            }
            Input input = Input.of(0, part.offset, Pictures.of(pixels, true));
            launches.add(input.around(held, part.size), part.cuts, part.first * out.stride(0));
        }
        launches.finish();
    }
}
