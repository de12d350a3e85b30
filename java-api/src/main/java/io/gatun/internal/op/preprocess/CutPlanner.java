package io.gatun.internal.op.preprocess;

import io.gatun.internal.geometry.Cut;
import io.gatun.internal.geometry.Size;
import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.Preset;
import io.gatun.internal.op.resize.fixed.FixedLaunches;
import io.gatun.internal.op.resize.fixed.Input;
import io.gatun.internal.op.resize.fixed.Target;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans the result of some cuts. Each input is the part of an HWC picture that its cut reads. */
public record CutPlanner(List<Cut> cuts, Preset filter, Colouring colouring, Arrangement arrangement)
        implements Planner {
    /** Returns no less than the memory that a cut's launches take beside their input and their result. */
    public static long workingBytes(Cut cut) {
        long rows = cut.read().height() + cut.rows().visible();
        long columns = cut.read().width() + cut.columns().visible();
        // Six bytes a pixel between the passes, whichever goes first, and the weights.
        long between = Math.max(
                (cut.read().height() + 8) * (cut.columns().visible() + 16),
                rows > 100 * columns ? (rows + 16) * (columns + 8) : 0);
        return 6 * between + 96 * (rows + columns) + (8 << 10);
    }

    @Override
    public String operatorName() {
        return "preprocess";
    }

    @Override
    public Layout result(List<Layout> inputs) {
        return Layout.dense(arrangement.type(), shape(1));
    }

    /** Returns the result's shape, with each cut {@code copies} times. */
    public long[] shape(long copies) {
        List<Size> frames = new ArrayList<>();
        for (Cut cut : cuts) {
            frames.add(cut.frame());
        }
        return arrangement.shape(frames, copies);
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        FixedLaunches launches = launches(null, limits);
        List<Input> pictures = new ArrayList<>();
        for (Cut cut : cuts) {
            Input part = Input.of(pictures.size(), 0, Pictures.of(inputs.get(pictures.size()), true));
            // A kernel checks no bounds.
            if (!cut.read().union(launches.weighed(cut)).equals(cut.read())
                    || !part.size()
                            .equals(new Size(cut.read().height(), cut.read().width()))) {
                throw new IllegalStateException(part.size() + " pixels do not hold all that " + cut + " weighs");
            }
            pictures.add(part.around(cut));
        }
        add(launches, pictures, colouring.fromBgr(), out);
        launches.addTo(plan, inputs.size(), out.type(), colouring.table(out.type()));
    }

    FixedLaunches launches(@Nullable VideoFormat video, Limits limits) {
        // Every filter copies a picture that keeps its size, and this one takes a single launch.
        boolean copies = cuts.stream().allMatch(Cut::keepsSize);
        return new FixedLaunches(copies ? Preset.OPENCV_LINEAR : filter, video == null ? null : video.matrix(), limits);
    }

    /** Takes the whole picture of each cut. */
    void add(FixedLaunches launches, List<Input> pictures, boolean fromBgr, Layout out) {
        int[] colours = fromBgr == colouring.toBgr() ? new int[] {0, 1, 2} : new int[] {2, 1, 0};
        long offset = 0;
        for (int slot = 0; slot < cuts.size(); slot++) {
            Cut cut = cuts.get(slot);
            Input picture = pictures.get(slot);
            Target target = arrangement.target(out, offset, cut.frame());
            boolean grey = picture.channels().size() < Arrangement.COLOURS;
            launches.add(picture, target, cut.rows(), cut.columns(), grey ? new int[] {0, 0, 0} : colours);
            offset += target.picture();
        }
    }
}
