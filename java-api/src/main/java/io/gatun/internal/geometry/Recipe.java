package io.gatun.internal.geometry;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Maps the sizes of pictures to their cuts: it prepares each, sizes it, and puts it in a frame or in tiles. With neither a
 * fixed frame nor a multiple, each resized picture is its own frame.
 *
 * @param multiple if above 0, the frame has the batch's largest height and width, rounded up to a multiple of this
 */
public record Recipe(
        Preparation preparation,
        Sizing sizing,
        Anchor anchor,
        @Nullable Size fixed,
        int multiple,
        @Nullable TileRule tiles)
        implements Serializable {
    /** It has the names of the API's. */
    public enum Anchor {
        CENTER_EVEN,
        CENTER_DOWN,
        CENTER_FLOOR,
        TOP_LEFT
    }

    /**
     * What is done to a picture before its last resize, in this order. Each step gives whole levels.
     *
     * @param turns whether a picture that is wide in a tall frame, or tall in a wide one, is turned
     * @param square where it goes in a square of its longer side, if it is padded to one
     */
    public record Preparation(boolean turns, @Nullable Anchor square, List<Sizing> resizes) implements Serializable {
        public static final Preparation NONE = new Preparation(false, null, List.of());
    }

    public Recipe {
        if ((tiles != null || preparation.turns) && fixed == null && (multiple > 0 || !sizing.isConstant())) {
            throw new IllegalArgumentException(
                    (tiles != null ? "tiles need" : "turnToFit needs") + " a frame of one size: call frame first");
        }
    }

    public Recipe withFrame(long height, long width) {
        if (height < 1 || width < 1) {
            throw new IllegalArgumentException(
                    "cannot preprocess to height " + height + " and width " + width + ": expected 1 or more");
        }
        return new Recipe(preparation, sizing, anchor, new Size(height, width), 0, tiles);
    }

    public Recipe withLargestFrame(int step) {
        if (step < 1) {
            throw new IllegalArgumentException("the frame's multiple is " + step + "; expected 1 or more");
        }
        return new Recipe(preparation, sizing, anchor, null, step, tiles);
    }

    public Recipe with(Preparation changed) {
        return new Recipe(changed, sizing, anchor, fixed, multiple, tiles);
    }

    /** Returns the frame if any picture gives just one, of that size. */
    public @Nullable Size constantFrame() {
        return tiles == null && (fixed != null || sizing.isConstant()) ? frame() : null;
    }

    /** Returns the size of a picture after its last resize. */
    public Size resized(Size picture) {
        return sizing.resized(prepared(new Subject(picture, null, 0)).size());
    }

    /** Returns how many tiles a picture has down and across. */
    public Size grid(Size picture) {
        return tiles == null
                ? new Size(1, 1)
                : tiles.grid(prepared(new Subject(picture, null, 0)).size(), frame());
    }

    /** Returns the cuts of each picture of one batch, for a filter of some radius. */
    public List<List<Cut>> cuts(List<Size> pictures, double radius) {
        List<Subject> subjects = new ArrayList<>();
        List<Size> resized = new ArrayList<>();
        for (Size picture : pictures) {
            subjects.add(prepared(new Subject(picture, null, radius)));
            resized.add(sizing.resized(subjects.getLast().size()));
        }
        List<Spot> spots = spots(resized);
        List<List<Cut>> cuts = new ArrayList<>();
        for (int index = 0; index < pictures.size(); index++) {
            Subject subject = subjects.get(index);
            cuts.add(tiles == null ? List.of(subject.cut(spots.get(index))) : tiles.cuts(subject, frame(), this));
        }
        return cuts;
    }

    /** Returns the one cut that this recipe would make without tiles. */
    Cut cut(Subject subject) {
        return subject.cut(spots(List.of(sizing.resized(subject.size()))).getFirst());
    }

    /** Places each size of a batch. */
    List<Spot> spots(List<Size> resized) {
        Size shared = multiple > 0 ? largest(resized) : fixed;
        List<Spot> spots = new ArrayList<>();
        for (Size size : resized) {
            spots.add(Spot.anchored(size, anchor, shared == null ? size : shared));
        }
        return spots;
    }

    Subject prepared(Subject picture) {
        Size size = picture.size();
        Sizing.requireSides(size);
        boolean crosses = preparation.turns
                && Long.signum(size.width() - size.height()) * Long.signum(frame().width() - frame().height()) < 0;
        Subject subject = crosses ? picture.turned() : picture;
        if (preparation.square != null) {
            long side = Math.max(size.height(), size.width());
            subject = subject.placed(Spot.anchored(subject.size(), preparation.square, new Size(side, side)));
        }
        for (Sizing earlier : preparation.resizes) {
            subject = subject.placed(Spot.filling(earlier.resized(subject.size())));
        }
        return subject;
    }

    private Size frame() {
        return fixed != null ? fixed : largest(List.of(sizing.resized(new Size(1, 1))));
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

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(preparation.turns ? "turned to fit, " : "");
        text.append(preparation.square == null ? "" : preparation.square + " in a square, ");
        preparation.resizes.forEach(earlier -> text.append(earlier).append(", then "));
        text.append(sizing);
        text.append(fixed == null ? "" : ", " + anchor + " in " + fixed);
        text.append(multiple == 0 ? "" : ", " + anchor + " in the largest, to a multiple of " + multiple);
        return text.append(tiles == null ? "" : ", " + tiles).toString();
    }
}
