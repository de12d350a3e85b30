package io.gatun.ops;

import io.gatun.internal.geometry.Outline;
import io.gatun.internal.geometry.Outline.Kind;
import io.gatun.internal.geometry.Projection;
import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A part of a picture, for {@link Ops#preprocess(io.gatun.Tensor, java.util.List, Preprocess)}. Points are x, then y. A box
 * has Pillow's coordinates, in which pixels' edges are whole. The others have OpenCV's, in which pixels' centres are, and
 * are sampled as by its {@code INTER_LINEAR}, whatever the recipe's filter. What lies outside the picture gets the
 * recipe's fill.
 *
 * <p>Instances are immutable. One with no area, or with a number that is not finite, throws when it is used.
 */
public final class Region implements Serializable {
    private static final long serialVersionUID = 1;

    /** Everything that was set. */
    final Outline outline;

    /** Maps points of a region's frame back to the picture, in the coordinates in which the region was given. */
    public static final class Placement {
        private final Projection back;

        Placement(Projection back) {
            this.back = back;
        }

        /**
         * {@return the picture's x for a point in the result}
         *
         * @param x the point's horizontal coordinate
         * @param y its vertical one
         */
        public double sourceX(double x, double y) {
            return back.x(x, y);
        }

        /**
         * {@return the picture's y for a point in the result}
         *
         * @param x the point's horizontal coordinate
         * @param y its vertical one
         */
        public double sourceY(double x, double y) {
            return back.y(x, y);
        }
    }

    private Region(Kind kind, double... numbers) {
        outline = new Outline(kind, numbers);
    }

    /**
     * {@return a box, which the recipe treats as a picture of that size} Its pixels are those of Pillow's {@code resize}
     * with a {@code box}.
     *
     * @param left its left edge, which need not be whole
     * @param top its top edge
     * @param right its right edge
     * @param bottom its bottom edge
     */
    public static Region box(double left, double top, double right, double bottom) {
        return new Region(Kind.BOX, left, top, right, bottom);
    }

    /**
     * {@return the region that a matrix takes to the recipe's frame, as OpenCV's {@code warpAffine} does}
     *
     * @param matrix 2 by 3, row by row
     */
    public static Region affine(double... matrix) {
        return new Region(Kind.AFFINE, copyOf(matrix, 6, "the matrix"));
    }

    /**
     * {@return a shape that is straightened, as by OpenCV's {@code warpPerspective}} The recipe treats it as a picture with
     * the longer of each two opposite edges.
     *
     * @param corners x and y of those that go to the top left, top right, bottom right and bottom left
     */
    public static Region corners(double... corners) {
        return new Region(Kind.CORNERS, copyOf(corners, 8, "the corners"));
    }

    /**
     * {@return the region that is rotated, scaled and shifted to bring some points nearest to a template} This aligns faces.
     *
     * @param points x and y of two or more points in the picture
     * @param template where each should lie in the recipe's frame
     */
    public static Region landmarks(double[] points, double[] template) {
        if (points.length != template.length || points.length < 4 || points.length % 2 != 0) {
            throw new IllegalArgumentException("the points have " + points.length + " numbers and the template "
                    + template.length + "; expected x and y of the same two or more points");
        }
        double[] both = Arrays.copyOf(points, 2 * points.length);
        System.arraycopy(template, 0, both, points.length, template.length);
        return new Region(Kind.LANDMARKS, both);
    }

    private static double[] copyOf(double[] numbers, int count, String name) {
        if (numbers.length != count) {
            throw new IllegalArgumentException(
                    "there are " + numbers.length + " numbers for " + name + "; expected " + count);
        }
        return numbers.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Region that
                && outline.kind() == that.outline.kind()
                && Arrays.equals(outline.numbers(), that.outline.numbers());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(outline.numbers());
    }

    @Override
    public String toString() {
        return outline.toString();
    }
}
