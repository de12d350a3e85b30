package io.gatun.internal.op.preprocess;

import static io.gatun.internal.op.preprocess.Arrangement.COLOURS;

import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import io.gatun.ops.Preprocess.Size;
import io.gatun.ops.Resize;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Plans a preprocess of a list of pictures, or of one batch.
 *
 * @param video null unless the pictures are video frames
 * @param wholes empty, or the sizes of the pictures of which the inputs are only the regions that are read
 */
public record PreprocessPlanner(
        @Nullable VideoFormat video,
        Framing framing,
        Resize.Method filter,
        Colouring colouring,
        Arrangement arrangement,
        List<Size> wholes)
        implements Planner, Serializable {
    public PreprocessPlanner {
        if (!AxisTaps.supports(filter)) {
            throw new IllegalArgumentException("preprocess's filter is " + filter
                    + "; expected a PILLOW_ or TORCHVISION_ preset, or OPENCV_LINEAR");
        }
    }

    public PreprocessPlanner with(VideoFormat changed) {
        return new PreprocessPlanner(changed, framing, filter, colouring, arrangement, wholes);
    }

    public PreprocessPlanner with(Framing changed) {
        return new PreprocessPlanner(video, changed, filter, colouring, arrangement, wholes);
    }

    public PreprocessPlanner with(Resize.Method changed) {
        return new PreprocessPlanner(video, framing, changed, colouring, arrangement, wholes);
    }

    public PreprocessPlanner with(Colouring changed) {
        return new PreprocessPlanner(video, framing, filter, changed, arrangement, wholes);
    }

    public PreprocessPlanner with(Arrangement changed) {
        return new PreprocessPlanner(video, framing, filter, colouring, changed, wholes);
    }

    /** Returns the planner for the regions of pictures {@code from} up to {@code to} of a batch. */
    public PreprocessPlanner forRegions(List<Size> batch, int from, int to) {
        Size frame = framing.multiple() > 0 ? framing.place(batch).getFirst().frame() : null;
        Framing pinned = frame == null ? framing : framing.withFrame(frame.height(), frame.width());
        return new PreprocessPlanner(
                video, pinned, filter, colouring, arrangement, List.copyOf(batch.subList(from, to)));
    }

    @Override
    public String operatorName() {
        return "preprocess";
    }

    @Override
    public Layout result(List<Layout> inputs) {
        if (inputs.isEmpty()) {
            throw new IllegalArgumentException("preprocess got no pictures; expected 1 or more");
        }
        List<Input> pictures = pictures(inputs);
        return Layout.dense(
                arrangement.type(), shape(sizes(pictures), pictures.getFirst().count()));
    }

    /** Returns the shape for any pictures. */
    public long[] shape(long pictures) {
        Size frame = framing.constantFrame();
        if (frame == null) {
            throw new IllegalArgumentException("the shape of a preprocess to " + framing
                    + " depends on the pictures: pass shape a list of their sizes");
        }
        return arrangement.shape(List.of(frame), pictures);
    }

    /** Returns the shape for some pictures, each {@code copies} times. */
    public long[] shape(List<Size> pictures, long copies) {
        if (pictures.isEmpty()) {
            throw new IllegalArgumentException("preprocess got no pictures; expected 1 or more");
        }
        List<Size> frames = new ArrayList<>();
        for (Extent.Pair placed : place(pictures)) {
            frames.add(placed.frame());
        }
        return arrangement.shape(frames, copies);
    }

    /** Places a batch's pictures, and refuses those past the limits. */
    public List<Extent.Pair> place(List<Size> pictures) {
        List<Extent.Pair> placed = framing.place(pictures);
        for (int index = 0; index < placed.size(); index++) {
            Extent.Pair pair = placed.get(index);
            for (Extent extent : List.of(pair.rows(), pair.columns())) {
                long side = Math.max(extent.resized(), extent.frame());
                if (side > Integer.MAX_VALUE) {
                    throw new IllegalArgumentException("preprocess's picture " + index + " is "
                            + pair.rows().source() + "x" + pair.columns().source()
                            + ", which would be resized to a side of " + side + "; the limit is " + Integer.MAX_VALUE);
                }
                AxisTaps.requireFits(filter, extent);
            }
        }
        return placed;
    }

    private List<Input> pictures(List<Layout> inputs) {
        return video == null ? Input.ofPictures(inputs) : video.inputs(inputs);
    }

    private List<Size> sizes(List<Input> pictures) {
        if (!wholes.isEmpty()) {
            if (pictures.size() != wholes.size() || video != null) {
                throw new IllegalArgumentException("preprocess got " + pictures.size()
                        + " inputs; expected the regions of " + wholes.size() + " HWC pictures");
            }
            return wholes;
        }
        List<Size> sizes = new ArrayList<>();
        for (Input picture : pictures) {
            sizes.add(picture.size());
        }
        return sizes;
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        List<Input> pictures = pictures(inputs);
        List<Extent.Pair> placed = place(sizes(pictures));
        // Every filter copies a picture that keeps its size, and this one takes a single launch.
        boolean copies = placed.stream().allMatch(Extent.Pair::keepsSize);
        FixedLaunches launches = new FixedLaunches(copies ? Resize.Method.OPENCV_LINEAR : filter, video, limits);
        long offset = 0;
        for (int index = 0; index < pictures.size(); index++) {
            Extent.Pair extents = placed.get(index);
            Input picture = wholes.isEmpty() ? pictures.get(index) : launches.around(pictures.get(index), extents);
            Target target = arrangement.target(out, offset, extents.frame());
            launches.add(picture, target, extents, picks(picture.channels().size()));
            offset += target.picture();
        }
        launches.addTo(plan, inputs.size(), out.type(), colouring.table(out.type()));
        plan.allowJoinedInputs();
    }

    private int[] picks(long channels) {
        if (channels < COLOURS) {
            return new int[] {0, 0, 0};
        }
        boolean fromBgr = video == null && colouring.fromBgr();
        return fromBgr == colouring.toBgr() ? new int[] {0, 1, 2} : new int[] {2, 1, 0};
    }

    /** The same in every JVM, as an enum's own is not. */
    @Override
    public int hashCode() {
        Sizing sizing = framing.sizing();
        return 31 * (31 * filter.name().hashCode() + Long.hashCode(sizing.first() + 31 * sizing.second()))
                + wholes.hashCode();
    }
}
