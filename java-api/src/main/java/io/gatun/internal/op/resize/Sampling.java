package io.gatun.internal.op.resize;

import io.gatun.ops.Resize.Coordinates;
import io.gatun.ops.Resize.Method;
import io.gatun.ops.Resize.Rounding;
import java.io.Serializable;

/** A resize method with its switches: what each preset means, and which switches each method takes. */
public record Sampling(
        Method method,
        Coordinates coordinates,
        Rounding rounding,
        double coefficient,
        boolean antialias,
        boolean excludeOutside)
        implements Serializable {
    private static final double MAX_COEFFICIENT = 3;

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

    public static Sampling of(Method method) {
        boolean smooth = method == Method.TORCH_BILINEAR_ANTIALIAS
                || method == Method.TORCH_BICUBIC_ANTIALIAS
                || libraryOf(method).isLikePillow();
        return new Sampling(
                method, Coordinates.HALF_PIXEL, Rounding.ROUND_PREFER_FLOOR, smooth ? -0.5 : -0.75, smooth, smooth);
    }

    private static Library libraryOf(Method method) {
        return switch (method) {
            case NEAREST, LINEAR, CUBIC -> Library.ONNX;
            case TORCH_NEAREST, TORCH_NEAREST_EXACT, TORCH_BILINEAR, TORCH_BICUBIC -> Library.TORCH;
            case TORCH_BILINEAR_ANTIALIAS, TORCH_BICUBIC_ANTIALIAS -> Library.TORCH;
            case OPENCV_LINEAR, OPENCV_CUBIC -> Library.OPENCV;
            case PILLOW_NEAREST, PILLOW_BOX, PILLOW_BILINEAR, PILLOW_BICUBIC, PILLOW_LANCZOS -> Library.PILLOW;
            case TORCHVISION_BILINEAR, TORCHVISION_BICUBIC, TORCHVISION_LANCZOS -> Library.TORCHVISION;
        };
    }

    public Library library() {
        return libraryOf(method);
    }

    public Filter filter() {
        return switch (method) {
            case NEAREST, TORCH_NEAREST, TORCH_NEAREST_EXACT, PILLOW_NEAREST -> Filter.NEAREST;
            case PILLOW_BOX -> Filter.BOX;
            case LINEAR, TORCH_BILINEAR, TORCH_BILINEAR_ANTIALIAS, OPENCV_LINEAR, PILLOW_BILINEAR -> Filter.LINEAR;
            case CUBIC, TORCH_BICUBIC, TORCH_BICUBIC_ANTIALIAS, OPENCV_CUBIC, PILLOW_BICUBIC -> Filter.CUBIC;
            case TORCHVISION_BILINEAR -> Filter.LINEAR;
            case TORCHVISION_BICUBIC -> Filter.CUBIC;
            case PILLOW_LANCZOS, TORCHVISION_LANCZOS -> Filter.LANCZOS;
        };
    }

    public Sampling withCoordinates(Coordinates mode) {
        boolean torchHasIt = (method == Method.TORCH_BILINEAR || method == Method.TORCH_BICUBIC)
                && (mode == Coordinates.ALIGN_CORNERS || mode == Coordinates.HALF_PIXEL);
        if (!torchHasIt) {
            requirePlain("coordinates(" + mode + ")");
        }
        return new Sampling(method, mode, rounding, coefficient, antialias, excludeOutside);
    }

    public Sampling withRounding(Rounding rule) {
        require(method == Method.NEAREST, "rounding", "NEAREST");
        return new Sampling(method, coordinates, rule, coefficient, antialias, excludeOutside);
    }

    public Sampling withCoefficient(double a) {
        require(method == Method.CUBIC, "cubicCoefficient", "CUBIC");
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
