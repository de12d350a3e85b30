package io.gatun.internal.geometry;

import java.io.Serializable;

/** Takes (x, y) to {@code (a x + b y + c, d x + e y + f) / (g x + h y + i)}. */
public record Projection(double a, double b, double c, double d, double e, double f, double g, double h, double i)
        implements Serializable {
    static Projection affine(double a, double b, double c, double d, double e, double f) {
        return new Projection(a, b, c, d, e, f, 0, 0, 1);
    }

    public static Projection shift(double x, double y) {
        return affine(1, 0, x, 0, 1, y);
    }

    static Projection scaling(double x, double y) {
        return affine(x, 0, 0, 0, y, 0);
    }

    public double x(double x, double y) {
        return (a * x + b * y + c) / (g * x + h * y + i);
    }

    public double y(double x, double y) {
        return (d * x + e * y + f) / (g * x + h * y + i);
    }

    public Projection then(Projection n) {
        return new Projection(
                n.a * a + n.b * d + n.c * g,
                n.a * b + n.b * e + n.c * h,
                n.a * c + n.b * f + n.c * i,
                n.d * a + n.e * d + n.f * g,
                n.d * b + n.e * e + n.f * h,
                n.d * c + n.e * f + n.f * i,
                n.g * a + n.h * d + n.i * g,
                n.g * b + n.h * e + n.i * h,
                n.g * c + n.h * f + n.i * i);
    }

    /** Returns the same for coordinates in which the first pixel's centre lies further by {@code change}. */
    Projection recentred(double change) {
        return shift(-change, -change).then(this).then(shift(change, change));
    }

    boolean isFinite() {
        return Double.isFinite(a + b + c + d + e + f + g + h + i);
    }
}
