package io.gatun.internal.op.resize;

/** A resampling filter: a function that is zero beyond a radius. The order of operations is Pillow's, bit for bit. */
public enum Filter {
    /** Picks one element, and so is never weighed. */
    NEAREST(0.5),
    BOX(0.5),
    LINEAR(1),
    CUBIC(2),
    LANCZOS(3);

    public final double radius;

    Filter(double radius) {
        this.radius = radius;
    }

    /** Returns the weight at a signed distance; {@code a} is the cubic's coefficient. */
    double weight(double distance, double a) {
        double d = Math.abs(distance);
        return switch (this) {
            case NEAREST, BOX -> distance > -0.5 && distance <= 0.5 ? 1 : 0;
            case LINEAR -> Math.max(1 - d, 0);
            case CUBIC -> d < 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : d < 2 ? (((d - 5) * d + 8) * d - 4) * a : 0;
            case LANCZOS -> distance >= -3 && distance < 3 ? sinc(distance) * sinc(distance / 3) : 0;
        };
    }

    private static double sinc(double x) {
        double angle = x * Math.PI;
        return x == 0 ? 1 : StrictMath.sin(angle) / angle;
    }
}
