package io.gatun.internal.op.preprocess;

import static io.gatun.internal.op.preprocess.Arrangement.COLOURS;

import io.gatun.DType;
import io.gatun.internal.op.preprocess.PillowLaunches.Part;
import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.Sampling;
import io.gatun.internal.plan.Checks;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import io.gatun.ops.Preprocess.Size;
import io.gatun.ops.Resize;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * Plans a preprocess of a list of pictures, or of one batch.
 *
 * @param wholes empty, or the sizes of the pictures of which the inputs are only the regions that are read
 */
public record PreprocessPlanner(
        Framing framing, Resize.Method filter, Colouring colouring, Arrangement arrangement, List<Size> wholes)
        implements Planner, Serializable {
    public PreprocessPlanner {
        if (!FixedTaps.supports(Sampling.of(filter))) {
            throw new IllegalArgumentException(
                    "preprocess's filter is " + filter + "; expected a PILLOW_ or TORCHVISION_ preset");
        }
    }

    public PreprocessPlanner with(Framing changed) {
        return new PreprocessPlanner(changed, filter, colouring, arrangement, wholes);
    }

    public PreprocessPlanner with(Resize.Method changed) {
        return new PreprocessPlanner(framing, changed, colouring, arrangement, wholes);
    }

    public PreprocessPlanner with(Colouring changed) {
        return new PreprocessPlanner(framing, filter, changed, arrangement, wholes);
    }

    public PreprocessPlanner with(Arrangement changed) {
        return new PreprocessPlanner(framing, filter, colouring, changed, wholes);
    }

    /** Returns the planner for the regions of pictures {@code from} up to {@code to} of a batch. */
    public PreprocessPlanner forRegions(List<Size> batch, int from, int to) {
        Size frame = framing.multiple() > 0 ? frame(framing.place(batch).getFirst()) : null;
        Framing pinned = frame == null ? framing : framing.withFrame(frame.height(), frame.width());
        return new PreprocessPlanner(pinned, filter, colouring, arrangement, List.copyOf(batch.subList(from, to)));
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
        boolean batch = inputs.size() == 1 && inputs.getFirst().rank() == 4;
        for (int index = 0; index < inputs.size(); index++) {
            check(inputs.get(index), batch ? "batch" : "picture " + index, batch ? 4 : 3);
        }
        return Layout.dense(
                arrangement.type(),
                shape(sizes(inputs), batch ? inputs.getFirst().size(0) : 1));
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
            frames.add(frame(placed));
        }
        return arrangement.shape(frames, copies);
    }

    /** Places a batch's pictures, and refuses those past the limits. */
    public List<Extent.Pair> place(List<Size> pictures) {
        List<Extent.Pair> placed = framing.place(pictures);
        Sampling sampling = Sampling.of(filter);
        for (int index = 0; index < placed.size(); index++) {
            Extent.Pair pair = placed.get(index);
            for (Extent extent : List.of(pair.rows(), pair.columns())) {
                long side = Math.max(extent.resized(), extent.frame());
                if (side > Integer.MAX_VALUE) {
                    throw new IllegalArgumentException("preprocess's picture " + index + " is "
                            + pair.rows().source() + "x" + pair.columns().source()
                            + ", which would be resized to a side of " + side + "; the limit is " + Integer.MAX_VALUE);
                }
                FixedTaps.requireFits(sampling, extent);
            }
        }
        return placed;
    }

    private static Size frame(Extent.Pair placed) {
        return new Size(placed.rows().frame(), placed.columns().frame());
    }

    private List<Size> sizes(List<Layout> inputs) {
        if (!wholes.isEmpty()) {
            if (inputs.size() != wholes.size() || inputs.getFirst().rank() != 3) {
                throw new IllegalArgumentException(
                        "preprocess got " + inputs + "; expected the regions of " + wholes.size() + " pictures");
            }
            return wholes;
        }
        List<Size> sizes = new ArrayList<>();
        for (Layout in : inputs) {
            sizes.add(new Size(in.size(in.rank() - 3), in.size(in.rank() - 2)));
        }
        return sizes;
    }

    private static void check(Layout in, String name, int rank) {
        String role = "preprocess's " + name;
        Checks.requireType(role, in, List.of(DType.U8));
        if (in.rank() != rank || in.size(rank - 1) < 1 || in.size(rank - 1) > 4) {
            throw new IllegalArgumentException(
                    role + " is " + in + "; expected HWC pictures or one NHWC batch, with 1 to 4 channels");
        }
        if (in.size(rank - 3) == 0 || in.size(rank - 2) == 0) {
            throw new IllegalArgumentException(role + " is " + in + "; expected a height and width of 1 or more");
        }
    }

    @Override
    public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
        PillowLaunches launches = new PillowLaunches(Sampling.of(filter), limits);
        List<Extent.Pair> placed = place(sizes(inputs));
        long offset = 0;
        for (int index = 0; index < inputs.size(); index++) {
            Pictures from = Pictures.of(inputs.get(index), true);
            Extent.Pair extents = placed.get(index);
            Target target = arrangement.target(out, offset, frame(extents));
            long origin = wholes.isEmpty()
                    ? 0
                    : launches.origin(from.rows(), extents.rows()) + launches.origin(from.columns(), extents.columns());
            launches.add(
                    new Part(index, origin, from),
                    target,
                    extents,
                    picks(from.channels().size()));
            offset += target.picture();
        }
        launches.addTo(plan, inputs.size(), out.type(), colouring.table(out.type()));
    }

    private int[] picks(long channels) {
        if (channels < COLOURS) {
            return new int[] {0, 0, 0};
        }
        return colouring.fromBgr() == colouring.toBgr() ? new int[] {0, 1, 2} : new int[] {2, 1, 0};
    }

    /** The same in every JVM, as an enum's own is not. */
    @Override
    public int hashCode() {
        Sizing sizing = framing.sizing();
        return 31 * (31 * filter.name().hashCode() + Long.hashCode(sizing.first() + 31 * sizing.second()))
                + wholes.hashCode();
    }
}
