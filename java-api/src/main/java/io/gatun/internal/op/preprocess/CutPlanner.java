package io.gatun.internal.op.preprocess;

import io.gatun.internal.geometry.Cut;
import io.gatun.internal.geometry.Size;
import io.gatun.internal.op.resize.Preset;
import io.gatun.internal.op.resize.fixed.FixedLaunches;
import io.gatun.internal.op.resize.fixed.Input;
import io.gatun.internal.op.resize.fixed.Target;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans the result of some cuts, for the planners of whole pictures and of their parts. */
public record CutPlanner(List<Cut> cuts, Preset filter, Colouring colouring, Arrangement arrangement) {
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

    /** Returns the result's shape, with each cut {@code copies} times. */
    public long[] shape(long copies) {
        List<Size> frames = new ArrayList<>();
        for (Cut cut : cuts) {
            frames.add(cut.frame());
        }
        return arrangement.shape(frames, copies);
    }

    FixedLaunches launches(@Nullable VideoFormat video, Limits limits) {
        // Every filter copies a picture that keeps its size, and this one takes a single launch.
        boolean copies = cuts.stream().allMatch(Cut::keepsSize);
        return new FixedLaunches(copies ? Preset.OPENCV_LINEAR : filter, video == null ? null : video.matrix(), limits);
    }

    /** Adds a cut of a whole picture, whose frame starts at {@code offset} in the result. Returns where the next would. */
    long add(FixedLaunches launches, Cut cut, Input picture, boolean fromBgr, Layout out, long offset) {
        int[] colours = fromBgr == colouring.toBgr() ? new int[] {0, 1, 2} : new int[] {2, 1, 0};
        Target target = arrangement.target(out, offset, cut.frame());
        boolean grey = picture.channels().size() < Arrangement.COLOURS;
        launches.add(picture, target, cut.rows(), cut.columns(), grey ? new int[] {0, 0, 0} : colours);
        return offset + target.picture();
    }
}
