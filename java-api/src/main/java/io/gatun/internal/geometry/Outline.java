package io.gatun.internal.geometry;

import java.io.Serializable;
import java.util.Arrays;

/**
 * A region of a picture, as its caller gave it. Its methods throw {@link IllegalArgumentException} if it is degenerate.
 *
 * @param numbers for landmarks, the points and then the template
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing changes it, and Region compares its contents.
public record Outline(Kind kind, double[] numbers) implements Serializable {
    public enum Kind {
        BOX,
        AFFINE,
        CORNERS,
        LANDMARKS
    }

    /** Whether it says where pixels go in the frame, and so has no size of its own. */
    boolean spansFrame() {
        return kind == Kind.AFFINE || kind == Kind.LANDMARKS;
    }

    /** Of a box, or of the longer of each two opposite edges. */
    Size size() {
        if (kind == Kind.BOX) {
            require(length(0) > 0 && length(1) > 0, "right and bottom beyond left and top");
            return rounded(length(1), length(0));
        }
        double least = Double.POSITIVE_INFINITY;
        double most = Double.NEGATIVE_INFINITY;
        for (int corner = 0; corner < 4; corner++) {
            double turn = edge(corner, 0) * edge(corner + 1, 1) - edge(corner, 1) * edge(corner + 1, 0);
            least = Math.min(least, turn);
            most = Math.max(most, turn);
        }
        require(least > 0 || most < 0, "the corners of a convex shape, in their order round it");
        return rounded(Math.max(edgeLength(1), edgeLength(3)), Math.max(edgeLength(0), edgeLength(2)));
    }

    Cut cut(Size picture, Spot spot, double radius) {
        if (kind != Kind.BOX) {
            return Cut.warping(picture, toPicture(spot.resized()), spot, null);
        }
        return Cut.resizing(
                Extent.part(
                        true,
                        picture.height(),
                        (float) at(1),
                        length(1),
                        spot.resized().height(),
                        spot.top(),
                        spot.frame().height()),
                Extent.part(
                        false,
                        picture.width(),
                        (float) at(0),
                        length(0),
                        spot.resized().width(),
                        spot.left(),
                        spot.frame().width()),
                radius,
                null);
    }

    /** Where the first pixel's centre lies in this region's coordinates: Pillow's for a box, and otherwise OpenCV's. */
    double firstCentre() {
        return kind == Kind.BOX ? 0.5 : 0;
    }

    /** Returns the way from this region at some size to the picture. */
    Projection toPicture(Size resized) {
        Projection unit = Projection.scaling(1.0 / resized.width(), 1.0 / resized.height());
        Projection back = switch (kind) {
            case BOX -> unit.then(Projection.affine(length(0), 0, (float) at(0), 0, length(1), (float) at(1)));
            case CORNERS -> unit.then(fromUnitSquare());
            case AFFINE -> inverse(at(0), at(1), at(2), at(3), at(4), at(5));
            case LANDMARKS -> fromTemplate();
        };
        require(
                back.isFinite(),
                kind == Kind.LANDMARKS ? "finite points that are apart" : "finite numbers that span an area");
        return back;
    }

    private Projection fromUnitSquare() {
        // How far the shape is from a parallelogram, in terms of its second and third edges.
        double skewX = -edge(0, 0) - edge(2, 0);
        double skewY = -edge(0, 1) - edge(2, 1);
        double area = edge(1, 1) * edge(2, 0) - edge(1, 0) * edge(2, 1);
        double g = (skewX * edge(2, 1) - skewY * edge(2, 0)) / area;
        double h = (skewX * edge(1, 1) - skewY * edge(1, 0)) / area;
        return new Projection(
                edge(0, 0) + g * at(2),
                h * at(6) - edge(3, 0),
                at(0),
                edge(0, 1) + g * at(3),
                h * at(7) - edge(3, 1),
                at(1),
                g,
                h,
                1);
    }

    /** Undoes the rotation, scale and shift that take the points nearest to the template, in least squares. */
    private Projection fromTemplate() {
        int half = numbers.length / 2;
        double[] mean = {mean(0, half), mean(1, half), mean(half, half), mean(half + 1, half)};
        double cosine = 0;
        double sine = 0;
        double spread = 0;
        for (int i = 0; i < half; i += 2) {
            double x = at(i) - mean[0];
            double y = at(i + 1) - mean[1];
            double u = at(half + i) - mean[2];
            double v = at(half + i + 1) - mean[3];
            cosine += x * u + y * v;
            sine += x * v - y * u;
            spread += x * x + y * y;
        }
        return inverse(cosine / spread, -sine / spread, mean[2], sine / spread, cosine / spread, mean[3])
                .then(Projection.shift(mean[0], mean[1]));
    }

    /** Of every second number. Counted from the first, equal points have no spread at all. */
    private double mean(int first, int length) {
        double sum = 0;
        for (int i = 0; i < length; i += 2) {
            sum += at(first + i) - at(first);
        }
        return at(first) + 2 * sum / length;
    }

    private static Projection inverse(double a, double b, double c, double d, double e, double f) {
        double area = a * e - b * d;
        return Projection.shift(-c, -f).then(Projection.affine(e / area, -b / area, 0, -d / area, a / area, 0));
    }

    /** Pillow works out a box's sides in float. */
    private double length(int axis) {
        return (float) at(axis + 2) - (float) at(axis);
    }

    /** One coordinate of the way from a corner to the next. */
    private double edge(int corner, int axis) {
        return at((corner + 1) % 4 * 2 + axis) - at(corner % 4 * 2 + axis);
    }

    private double edgeLength(int corner) {
        return Math.hypot(edge(corner, 0), edge(corner, 1));
    }

    private double at(int index) {
        return numbers[index];
    }

    private static Size rounded(double height, double width) {
        require(Math.max(height, width) <= Integer.MAX_VALUE, "sides below 2^31");
        return new Size(Math.max(Math.round(height), 1), Math.max(Math.round(width), 1));
    }

    private static void require(boolean holds, String expected) {
        if (!holds) {
            throw new IllegalArgumentException("expected " + expected);
        }
    }

    @Override
    public String toString() {
        return kind + " " + Arrays.toString(numbers);
    }
}
