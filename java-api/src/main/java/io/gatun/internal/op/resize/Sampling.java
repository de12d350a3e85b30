package io.gatun.internal.op.resize;

import java.io.Serializable;

/** A resize method with its switches, and which switches each method takes. */
public record Sampling(
        Preset method,
        Coordinates coordinates,
        Rounding rounding,
        double coefficient,
        boolean antialias,
        boolean excludeOutside)
        implements Serializable {
    private static final double MAX_COEFFICIENT = 3;

    /** This and the next have the names of the API's. */
    public enum Coordinates {
        HALF_PIXEL,
        PYTORCH_HALF_PIXEL,
        HALF_PIXEL_SYMMETRIC,
        ALIGN_CORNERS,
        ASYMMETRIC
    }

    public enum Rounding {
        ROUND_PREFER_FLOOR,
        ROUND_PREFER_CEIL,
        FLOOR,
        CEIL
    }

    /** Whose rules a method follows. */
    public enum Library {
        ONNX(false, false),
        TORCH(false, false),
        OPENCV(true, true),
        PILLOW(true, true),
        TORCHVISION(false, false);

        public final boolean channelsLast;
        final boolean roundsSizes;

        Library(boolean channelsLast, boolean roundsSizes) {
            this.channelsLast = channelsLast;
            this.roundsSizes = roundsSizes;
        }

        /** Whether it resizes only U8, with the weights of {@link Taps#ofPillow}. */
        public boolean isLikePillow() {
            return this == PILLOW || this == TORCHVISION;
        }
    }

    public static Sampling of(Preset method) {
        boolean smooth = method == Preset.TORCH_BILINEAR_ANTIALIAS
                || method == Preset.TORCH_BICUBIC_ANTIALIAS
                || method.library.isLikePillow();
        return new Sampling(
                method, Coordinates.HALF_PIXEL, Rounding.ROUND_PREFER_FLOOR, smooth ? -0.5 : -0.75, smooth, smooth);
    }

    public Library library() {
        return method.library;
    }

    public Filter filter() {
        return method.filter;
    }

    public Sampling withCoordinates(Coordinates mode) {
        boolean torchHasIt = (method == Preset.TORCH_BILINEAR || method == Preset.TORCH_BICUBIC)
                && (mode == Coordinates.ALIGN_CORNERS || mode == Coordinates.HALF_PIXEL);
        if (!torchHasIt) {
            requirePlain("coordinates(" + mode + ")");
        }
        return new Sampling(method, mode, rounding, coefficient, antialias, excludeOutside);
    }

    public Sampling withRounding(Rounding rule) {
        require(method == Preset.NEAREST, "rounding", "NEAREST");
        return new Sampling(method, coordinates, rule, coefficient, antialias, excludeOutside);
    }

    public Sampling withCoefficient(double a) {
        require(method == Preset.CUBIC, "cubicCoefficient", "CUBIC");
        if (!(Math.abs(a) <= MAX_COEFFICIENT)) {
            throw new IllegalArgumentException(
                    "the cubic coefficient is " + a + "; expected " + -MAX_COEFFICIENT + " to " + MAX_COEFFICIENT);
        }
        return new Sampling(method, coordinates, rounding, a, antialias, excludeOutside);
    }

    public Sampling withAntialias() {
        requirePlain("antialias");
        return new Sampling(method, coordinates, rounding, coefficient, true, excludeOutside);
    }

    public Sampling withOutsideExcluded() {
        requirePlain("excludeOutside");
        return new Sampling(method, coordinates, rounding, coefficient, antialias, true);
    }

    public void requirePlain(String name) {
        require(library() == Library.ONNX, name, "NEAREST, LINEAR or CUBIC");
    }

    private void require(boolean applies, String name, String expected) {
        if (!applies) {
            throw new IllegalArgumentException(name + " does not apply to " + method + ": expected " + expected);
        }
    }

    @Override
    public String toString() {
        Sampling defaults = of(method);
        return method
                + (coordinates == defaults.coordinates ? "" : " " + coordinates)
                + (rounding == defaults.rounding ? "" : " " + rounding)
                + (coefficient == defaults.coefficient ? "" : " a=" + coefficient)
                + (antialias == defaults.antialias ? "" : " antialias")
                + (excludeOutside == defaults.excludeOutside ? "" : " excludeOutside");
    }
}
