package io.gatun.internal.op.preprocess;

import io.gatun.DType;
import io.gatun.internal.geometry.Cut;
import io.gatun.internal.geometry.Rectangle;
import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.fixed.FixedLaunches;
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
    public record Part(List<Cut> cuts, Rectangle held, long offset, long rowBytes, long first) {}

    @Override
    public String operatorName() {
        return "preprocess";
    }

    @Override
    public Layout result(List<Layout> inputs) {
        long[] shape = recipe.of(List.of(parts.getLast().cuts)).shape(1);
        shape[0] += parts.getLast().first;
        return Layout.dense(recipe.arrangement().type(), shape);
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        CutPlanner planner = recipe.of(parts.stream().map(Part::cuts).toList());
        FixedLaunches launches = planner.launches(null, limits);
        for (Part part : parts) {
            Rectangle held = part.held;
            Layout pixels = new Layout(
                    DType.U8, new long[] {held.height(), held.width(), 3}, new long[] {part.rowBytes, 3, 1}, true);
            Input input = Input.of(0, part.offset, Pictures.of(pixels, true));
            long offset = part.first * out.stride(0);
            for (Cut cut : part.cuts) {
                // A kernel checks no bounds.
                if (!held.union(launches.weighed(cut)).equals(held)
                        || part.offset + pixels.spanBytes() > inputs.getFirst().spanBytes()) {
                    throw new IllegalStateException("the input does not hold all that is weighed of " + part);
                }
                offset = planner.add(
                        launches,
                        cut,
                        input.around(held, cut),
                        recipe.colouring().fromBgr(),
                        out,
                        offset);
            }
        }
        launches.addTo(plan, 1, out.type(), recipe.colouring().table(out.type()));
    }
}
