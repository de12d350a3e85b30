package io.gatun.internal.geometry;

import org.jspecify.annotations.Nullable;

/**
 * One piece of a model's input: a source that is resized or warped, and placed in a frame. Cuts fill a result in their order.
 *
 * @param read holds every pixel of the source that the frame depends on
 * @param stage null if the source is the picture; or else the earlier cut whose frame of levels it is
 * @param warp if not null, it takes each output to a place in the source, with pixels' centres at whole coordinates
 */
public record Cut(
        Extent rows,
        Extent columns,
        Rectangle read,
        @Nullable Cut stage,
        @Nullable Projection warp) {
    /** Leads outside any picture. */
    private static final Projection NOWHERE = Projection.affine(0, 0, -2, 0, 0, -2);

    /** For a filter of some radius. */
    static Cut resizing(Extent rows, Extent columns, double radius, @Nullable Cut stage) {
        if (rows.visible() < 1 || columns.visible() < 1) {
            return blank(new Size(rows.frame(), columns.frame()), stage);
        }
        Rectangle read = new Rectangle(
                rows.edge(rows.firstVisible(), -radius),
                columns.edge(columns.firstVisible(), -radius),
                rows.edge(rows.firstVisible() + rows.visible() - 1, radius),
                columns.edge(columns.firstVisible() + columns.visible() - 1, radius));
        return new Cut(rows, columns, read, stage, null);
    }

    static Cut warping(Size source, Projection warp, Spot spot, @Nullable Cut stage) {
        Rectangle read = Rectangle.at(0, 0, (int) source.height(), (int) source.width());
        return new Cut(
                spot.rows(spot.resized().height()), spot.columns(spot.resized().width()), read, stage, warp);
    }

    public static Cut copyOf(Size picture) {
        return new Subject(picture, null, 0).cut(Spot.filling(picture));
    }

    /** Returns the cut that fills this one's frame with margin. */
    public Cut blank() {
        return blank(frame(), stage);
    }

    private static Cut blank(Size frame, @Nullable Cut stage) {
        return warping(new Size(1, 1), NOWHERE, Spot.filling(frame), stage);
    }

    /** Whether both are warps that differ in no more than their matrices. */
    public boolean warpsLike(Cut other) {
        return warp != null
                && other.warp != null
                && rows.equals(other.rows)
                && columns.equals(other.columns)
                && read.equals(other.read);
    }

    public Size frame() {
        return new Size(rows.frame(), columns.frame());
    }

    public boolean copies() {
        return rows.copies() && columns.copies();
    }

    /** The first of the cuts that lead to this one, which reads the picture. */
    public Cut root() {
        return stage == null ? this : stage.root();
    }
}
