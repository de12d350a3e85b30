package io.gatun.internal.geometry;

import org.jspecify.annotations.Nullable;

/**
 * What cuts are made of: a picture, or the frame of an earlier cut.
 *
 * @param radius the filter's
 */
record Subject(Size size, @Nullable Cut stage, double radius) {
    Cut cut(Spot spot) {
        return Cut.resizing(spot.rows(size.height()), spot.columns(size.width()), radius, stage);
    }

    /** Returns a stage, unless that would be a plain copy. */
    Subject placed(Spot spot) {
        return spot.equals(Spot.filling(size)) ? this : new Subject(spot.frame(), cut(spot), radius);
    }

    /** A quarter turn clockwise. */
    Subject turned() {
        Size turned = new Size(/* height= */ size.width(), /* width= */ size.height());
        Projection warp = Projection.affine(0, 1, 0, -1, 0, size.height() - 1.0);
        return new Subject(turned, Cut.warping(size, warp, Spot.filling(turned), stage), radius);
    }
}
