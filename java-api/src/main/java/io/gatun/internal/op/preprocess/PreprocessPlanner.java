package io.gatun.internal.op.preprocess;

import io.gatun.DType;
import io.gatun.internal.geometry.Cut;
import io.gatun.internal.geometry.Extent;
import io.gatun.internal.geometry.Recipe;
import io.gatun.internal.geometry.Size;
import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.Preset;
import io.gatun.internal.op.resize.fixed.AxisTaps;
import io.gatun.internal.op.resize.fixed.FixedLaunches;
import io.gatun.internal.op.resize.fixed.Input;
import io.gatun.internal.plan.Checks;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Plans a preprocess of a list of whole pictures, or of one batch, as the cuts that its recipe gives.
 *
 * @param video null unless the pictures are video frames
 */
public record PreprocessPlanner(
        @Nullable VideoFormat video, Recipe recipe, Preset filter, Colouring colouring, Arrangement arrangement)
        implements Planner, Serializable {

    public PreprocessPlanner {
        if (!AxisTaps.supports(filter)) {
            throw new IllegalArgumentException("preprocess's filter is " + filter
                    + "; expected a PILLOW_ or TORCHVISION_ preset, or OPENCV_LINEAR");
        }
    }

    public PreprocessPlanner with(VideoFormat changed) {
        return new PreprocessPlanner(changed, recipe, filter, colouring, arrangement);
    }

    public PreprocessPlanner with(Recipe changed) {
        return new PreprocessPlanner(video, changed, filter, colouring, arrangement);
    }

    public PreprocessPlanner with(Preset changed) {
        return new PreprocessPlanner(video, recipe, changed, colouring, arrangement);
    }

    public PreprocessPlanner with(Colouring changed) {
        return new PreprocessPlanner(video, recipe, filter, changed, arrangement);
    }

    public PreprocessPlanner with(Arrangement changed) {
        return new PreprocessPlanner(video, recipe, filter, colouring, changed);
    }

    @Override
    public String operatorName() {
        return "preprocess";
    }

    @Override
    public Layout result(List<Layout> inputs) {
        List<Input> pictures = pictures(inputs);
        return Layout.dense(
                arrangement.type(),
                of(cuts(sizes(pictures))).shape(pictures.getFirst().count()));
    }

    /** Returns the shape for any pictures. */
    public long[] shape(long pictures) {
        Size frame = recipe.constantFrame();
        if (frame == null) {
            throw new IllegalArgumentException("the shape of a preprocess to " + recipe
                    + " depends on the pictures: pass shape a list of their sizes");
        }
        return arrangement.shape(List.of(frame), pictures);
    }

    /** Returns the cuts of each picture of a batch, and refuses those past the limits. */
    public List<List<Cut>> cuts(List<Size> pictures) {
        if (pictures.isEmpty()) {
            throw new IllegalArgumentException("preprocess got no pictures; expected 1 or more");
        }
        List<List<Cut>> cuts = recipe.cuts(pictures, filter.filter.radius);
        for (int index = 0; index < cuts.size(); index++) {
            for (Cut cut : cuts.get(index)) {
                for (Extent extent : List.of(cut.rows(), cut.columns())) {
                    long side = Math.max(extent.resized(), extent.frame());
                    if (side > Integer.MAX_VALUE) {
                        throw new IllegalArgumentException("preprocess's picture " + index + " is "
                                + pictures.get(index) + ", which would be resized to a side of " + side
                                + "; the limit is " + Integer.MAX_VALUE);
                    }
                    AxisTaps.requireFits(filter, extent);
                }
            }
        }
        return cuts;
    }

    /** Returns the planner of some pictures' cuts. */
    public CutPlanner of(List<List<Cut>> cuts) {
        List<Cut> all = new ArrayList<>();
        for (List<Cut> ofOne : cuts) {
            all.addAll(ofOne);
        }
        return new CutPlanner(all, filter, colouring, arrangement);
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        List<Input> pictures = pictures(inputs);
        List<List<Cut>> cuts = cuts(sizes(pictures));
        CutPlanner planner = of(cuts);
        FixedLaunches launches = planner.launches(video, limits);
        long offset = 0;
        for (int index = 0; index < pictures.size(); index++) {
            for (Cut cut : cuts.get(index)) {
                offset = planner.add(
                        launches, cut, pictures.get(index), video == null && colouring.fromBgr(), out, offset);
            }
        }
        launches.addTo(plan, inputs.size(), out.type(), colouring.table(out.type()));
        plan.allowJoinedInputs();
    }

    private List<Input> pictures(List<Layout> inputs) {
        return video == null || inputs.isEmpty() ? ofPictures(inputs) : video.inputs(inputs);
    }

    /** Checks HWC pictures or one NHWC batch, and returns them without their alpha. */
    private static List<Input> ofPictures(List<Layout> operands) {
        boolean batch = operands.size() == 1 && operands.getFirst().rank() == 4;
        int rank = batch ? 4 : 3;
        List<Input> inputs = new ArrayList<>();
        for (Layout in : operands) {
            String role = batch ? "preprocess's batch" : "preprocess's picture " + inputs.size();
            Checks.requireType(role, in, List.of(DType.U8));
            if (in.rank() != rank || in.size(rank - 1) < 1 || in.size(rank - 1) > 4) {
                throw new IllegalArgumentException(
                        role + " is " + in + "; expected HWC pictures or one NHWC batch, with 1 to 4 channels");
            }
            if (in.size(rank - 3) == 0 || in.size(rank - 2) == 0) {
                throw new IllegalArgumentException(role + " is " + in + "; expected a height and width of 1 or more");
            }
            Pictures all = Pictures.of(in, true);
            int colours = all.channels().size() < Arrangement.COLOURS ? 1 : Arrangement.COLOURS;
            Pictures.Axis channels = new Pictures.Axis(colours, all.channels().stride());
            inputs.add(Input.of(inputs.size(), 0, new Pictures(all.batch(), channels, all.rows(), all.columns())));
        }
        return inputs;
    }

    private static List<Size> sizes(List<Input> pictures) {
        List<Size> sizes = new ArrayList<>();
        for (Input picture : pictures) {
            sizes.add(picture.size());
        }
        return sizes;
    }

    /** The same in every JVM, as an enum's own is not. */
    @Override
    public int hashCode() {
        return 31 * filter.name().hashCode()
                + Long.hashCode(recipe.sizing().first() + 31 * recipe.sizing().second());
    }
}
