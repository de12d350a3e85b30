package io.gatun.internal.op.preprocess;

import io.gatun.ops.Preprocess.Anchor;
import io.gatun.ops.Preprocess.Size;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a preprocess sizes pictures and puts them in frames. With neither a fixed frame nor a multiple, each resized picture
 * is its own frame.
 *
 * @param multiple if above 0, the frame has the batch's largest height and width, rounded up to a multiple of this
 */
public record Framing(
        Sizing sizing, Anchor anchor, @Nullable Size fixed, int multiple) implements Serializable {
    public Framing withFrame(long height, long width) {
        if (height < 1 || width < 1) {
            throw new IllegalArgumentException(
                    "cannot preprocess to height " + height + " and width " + width + ": expected 1 or more");
        }
        return new Framing(sizing, anchor, new Size(height, width), 0);
    }

    public Framing withLargestFrame(int step) {
        if (step < 1) {
            throw new IllegalArgumentException("the frame's multiple is " + step + "; expected 1 or more");
        }
        return new Framing(sizing, anchor, null, step);
    }

    /** Returns the frame if it is the same for any pictures. */
    public @Nullable Size constantFrame() {
        return fixed == null && sizing.isConstant() ? largest(List.of(sizing.resized(1, 1))) : fixed;
    }

    /** Places the pictures of one batch. */
    public List<Extent.Pair> place(List<Size> pictures) {
        List<Size> resized = new ArrayList<>();
        for (Size picture : pictures) {
            resized.add(sizing.resized(picture.height(), picture.width()));
        }
        Size shared = multiple > 0 ? largest(resized) : fixed;
        List<Extent.Pair> placed = new ArrayList<>();
        for (int index = 0; index < pictures.size(); index++) {
            Size from = pictures.get(index);
            Size to = resized.get(index);
            Size frame = shared == null ? to : shared;
            placed.add(new Extent.Pair(
                    extent(true, from.height(), to.height(), frame.height()),
                    extent(false, from.width(), to.width(), frame.width())));
        }
        return placed;
    }

    private Size largest(List<Size> sizes) {
        long height = 0;
        long width = 0;
        for (Size size : sizes) {
            height = Math.max(height, size.height());
            width = Math.max(width, size.width());
        }
        long step = Math.max(multiple, 1);
        return new Size(Math.ceilDiv(height, step) * step, Math.ceilDiv(width, step) * step);
    }

    private Extent extent(boolean vertical, long source, long resized, long frame) {
        long excess = resized - frame;
        long start = switch (anchor) {
            case CENTER_EVEN -> excess > 0 ? (long) Math.rint(excess / 2.0) : excess / 2;
            case CENTER_DOWN -> excess / 2;
            case CENTER_FLOOR -> Math.floorDiv(excess, 2);
            case TOP_LEFT -> 0;
        };
        return new Extent(vertical, source, resized, (double) resized / source, -start, frame);
    }

    @Override
    public String toString() {
        if (fixed != null) {
            return sizing + ", " + anchor + " in " + fixed.height() + "x" + fixed.width();
        }
        return sizing + (multiple == 0 ? "" : ", " + anchor + " in the largest, to a multiple of " + multiple);
    }
}
