package io.gatun.internal.geometry;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Maps the sizes of pictures to their cuts: it sizes each, and puts it in a frame. With neither a fixed frame nor a
 * multiple, each resized picture is its own frame.
 *
 * @param multiple if above 0, the frame has the batch's largest height and width, rounded up to a multiple of this
 */
public record Recipe(Sizing sizing, Anchor anchor, @Nullable Size fixed, int multiple) implements Serializable {
    /** It has the names of the API's. */
    public enum Anchor {
        CENTER_EVEN,
        CENTER_DOWN,
        CENTER_FLOOR,
        TOP_LEFT
    }

    public Recipe withFrame(long height, long width) {
        if (height < 1 || width < 1) {
            throw new IllegalArgumentException(
                    "cannot preprocess to height " + height + " and width " + width + ": expected 1 or more");
        }
        return new Recipe(sizing, anchor, new Size(height, width), 0);
    }

    public Recipe withLargestFrame(int step) {
        if (step < 1) {
            throw new IllegalArgumentException("the frame's multiple is " + step + "; expected 1 or more");
        }
        return new Recipe(sizing, anchor, null, step);
    }

    /** Returns the frame if it is the same for any pictures. */
    public @Nullable Size constantFrame() {
        return fixed == null && sizing.isConstant() ? largest(List.of(sizing.resized(1, 1))) : fixed;
    }

    /** Returns the cuts of each picture of one batch, for a filter of some radius. */
    public List<List<Cut>> cuts(List<Size> pictures, double radius) {
        List<Size> resized = new ArrayList<>();
        for (Size picture : pictures) {
            resized.add(sizing.resized(picture.height(), picture.width()));
        }
        Size shared = multiple > 0 ? largest(resized) : fixed;
        List<List<Cut>> cuts = new ArrayList<>();
        for (int index = 0; index < pictures.size(); index++) {
            Size from = pictures.get(index);
            Size to = resized.get(index);
            Size frame = shared == null ? to : shared;
            Extent rows = extent(true, from.height(), to.height(), frame.height());
            Extent columns = extent(false, from.width(), to.width(), frame.width());
            Rectangle read = new Rectangle(
                    rows.edge(rows.firstVisible(), -radius),
                    columns.edge(columns.firstVisible(), -radius),
                    rows.edge(rows.firstVisible() + rows.visible() - 1, radius),
                    columns.edge(columns.firstVisible() + columns.visible() - 1, radius));
            cuts.add(List.of(new Cut(rows, columns, read)));
        }
        return cuts;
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
            return sizing + ", " + anchor + " in " + fixed;
        }
        return sizing + (multiple == 0 ? "" : ", " + anchor + " in the largest, to a multiple of " + multiple);
    }
}
