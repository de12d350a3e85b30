package io.gatun.internal.op.preprocess;

import io.gatun.DType;
import io.gatun.internal.geometry.Cut;
import io.gatun.internal.geometry.Extent;
import io.gatun.internal.geometry.Recipe;
import io.gatun.internal.geometry.Size;
import io.gatun.internal.op.resize.FloatTaps;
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
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Plans a preprocess of a list of whole pictures, or of one batch, as the cuts that its recipe gives.
 *
 * @param video null unless the pictures are video frames
 * @param floats if not null, the filter of the last resize
 */
public record PreprocessPlanner(
        @Nullable VideoFormat video,
        Recipe recipe,
        Preset filter,
        @Nullable FloatTaps floats,
        Colouring colouring,
        Arrangement arrangement)
        implements Planner, Serializable {
    /** A stage may have this many pixels, or four times its picture's. */
    private static final long MAX_STAGE_PIXELS = 64_000_000;

    public PreprocessPlanner {
        if (!AxisTaps.supports(filter)) {
            throw new IllegalArgumentException(
                    "preprocess's filter is " + filter
                            + "; expected a PILLOW_ or TORCHVISION_ preset, TORCH_NEAREST_EXACT or OPENCV_LINEAR; inFloats takes others");
        }
        if (floats != null && arrangement.patches() != null) {
            throw new IllegalArgumentException(
                    "a resize in floats cannot be cut into patches; expected a filter of levels");
        }
    }

    public PreprocessPlanner with(VideoFormat changed) {
        return new PreprocessPlanner(changed, recipe, filter, floats, colouring, arrangement);
    }

    public PreprocessPlanner with(Recipe changed) {
        return new PreprocessPlanner(video, changed, filter, floats, colouring, arrangement);
    }

    public PreprocessPlanner with(Preset changed) {
        return new PreprocessPlanner(video, recipe, changed, null, colouring, arrangement);
    }

    public PreprocessPlanner with(FloatTaps changed) {
        return new PreprocessPlanner(video, recipe, filter, changed, colouring, arrangement);
    }

    public PreprocessPlanner with(Colouring changed) {
        return new PreprocessPlanner(video, recipe, filter, floats, changed, arrangement);
    }

    public PreprocessPlanner with(Arrangement changed) {
        return new PreprocessPlanner(video, recipe, filter, floats, colouring, changed);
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
                shape(cuts(sizes(pictures)), pictures.getFirst().count()));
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
        List<List<Cut>> cuts = recipe.cuts(pictures, radius());
        for (int index = 0; index < cuts.size(); index++) {
            for (Cut cut : cuts.get(index)) {
                requireWithinLimits(cut, "picture", index, pictures.get(index));
            }
        }
        return cuts;
    }

    /** A resize in floats gets the whole picture. */
    double radius() {
        return floats == null ? filter.filter.radius : Integer.MAX_VALUE;
    }

    /** The message names the cut by a noun and an index. */
    void requireWithinLimits(Cut last, String noun, int index, Size picture) {
        boolean isStage = false;
        for (Cut cut = last; cut != null; cut = cut.stage(), isStage = true) {
            for (Extent extent : List.of(cut.rows(), cut.columns())) {
                long side = Math.max(extent.resized(), extent.frame());
                if (side > Integer.MAX_VALUE) {
                    throw new IllegalArgumentException("preprocess's " + noun + " " + index + " is " + picture
                            + ", which would be resized to a side of " + side + "; the limit is " + Integer.MAX_VALUE);
                }
                if (floats == null || isStage) {
                    AxisTaps.requireFits(filter, extent);
                } else {
                    floats.requireFits(extent);
                }
            }
            if (isStage
                    && cut.frame().pixels() > MAX_STAGE_PIXELS
                    && cut.frame().pixels() / 4 > picture.pixels()) {
                throw new IllegalArgumentException("preprocess's " + noun + " " + index + " is " + picture
                        + ", which would be " + cut.frame() + " before its last resize; the limit is "
                        + MAX_STAGE_PIXELS + " pixels, or four times its own");
            }
        }
    }

    /** Returns the shape of the result of some pictures' cuts, with each picture {@code copies} times. */
    public long[] shape(List<List<Cut>> cuts, long copies) {
        List<Size> frames = new ArrayList<>();
        for (List<Cut> ofOne : cuts) {
            for (Cut cut : ofOne) {
                frames.add(cut.frame());
            }
        }
        return arrangement.shape(frames, copies);
    }

    /** Returns no less than the memory that the launches of a picture's cuts take beside their input and their result. */
    public long workingBytes(List<Cut> cuts) {
        Set<Cut> counted = Collections.newSetFromMap(new IdentityHashMap<>(cuts.size()));
        long bytes = 0;
        for (Cut last : cuts) {
            for (Cut cut = last; cut != null && counted.add(cut); cut = cut.stage()) {
                Cut stage = cut.stage();
                long rows = cut.read().height() + cut.rows().visible();
                long columns = cut.read().width() + cut.columns().visible();
                // Six bytes a pixel between the passes, whichever goes first, and the weights.
                long between = Math.max(
                        (cut.read().height() + 8) * (cut.columns().visible() + 16),
                        rows > FixedLaunches.TALL * columns ? (rows + 16) * (columns + 8) : 0);
                bytes += 6 * between + 96 * (rows + columns) + (8 << 10);
                bytes += stage == null || counted.contains(stage)
                        ? 0
                        : Arrangement.COLOURS * stage.frame().pixels();
                bytes += floats == null
                        ? 0
                        : 12
                                * (rows * cut.columns().visible()
                                        + columns * cut.rows().visible());
            }
        }
        return bytes;
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        List<Input> pictures = pictures(inputs);
        List<List<Cut>> cuts = cuts(sizes(pictures));
        CutLaunches launches = new CutLaunches(this, inputs.size(), out, limits, plan, false);
        long offset = 0;
        for (int index = 0; index < pictures.size(); index++) {
            offset = launches.add(pictures.get(index), cuts.get(index), offset);
        }
        launches.finish();
        plan.allowJoinedInputs();
    }

    List<Input> pictures(List<Layout> inputs) {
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
