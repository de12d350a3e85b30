package io.gatun.internal.geometry;

/** The size to which something is resized, and where that starts in its frame. */
record Spot(Size resized, long top, long left, Size frame) {
    static Spot filling(Size frame) {
        return new Spot(frame, 0, 0, frame);
    }

    static Spot anchored(Size resized, Recipe.Anchor anchor, Size frame) {
        return new Spot(
                resized,
                -start(anchor, resized.height() - frame.height()),
                -start(anchor, resized.width() - frame.width()),
                frame);
    }

    /** Returns this in one tile of its frame. */
    Spot inTile(long row, long column, Size tile) {
        return new Spot(resized, top - row * tile.height(), left - column * tile.width(), tile);
    }

    Extent rows(long source) {
        return Extent.whole(true, source, resized.height(), top, frame.height());
    }

    Extent columns(long source) {
        return Extent.whole(false, source, resized.width(), left, frame.width());
    }

    private static long start(Recipe.Anchor anchor, long excess) {
        return switch (anchor) {
            case CENTER_EVEN -> excess > 0 ? (long) Math.rint(excess / 2.0) : excess / 2;
            case CENTER_DOWN -> excess / 2;
            case CENTER_FLOOR -> Math.floorDiv(excess, 2);
            case TOP_LEFT -> 0;
        };
    }
}
