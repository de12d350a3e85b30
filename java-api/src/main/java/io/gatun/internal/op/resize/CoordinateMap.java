package io.gatun.internal.op.resize;

import io.gatun.internal.op.resize.Sampling.Coordinates;

/** The input position that each output index reads on one axis. Where sizes alone decide it, it is an exact fraction. */
final class CoordinateMap {
    /** The position {@code whole + part / unit}, where {@code 0 <= part <= unit}. */
    record Position(long whole, double part, double unit) {
        static Position ofFraction(long numerator, long denominator) {
            return new Position(
                    Math.floorDiv(numerator, denominator), (double) Math.floorMod(numerator, denominator), (double)
                            denominator);
        }
    }

    /** Beyond any input by more than any filter's width, so that farther positions all read the same. */
    private static final double FAR = 0x1p40;

    private final Sampling sampling;
    private final ResizeAxis axis;
    private final long inputs;
    private final long outputs;
    private final boolean scaled;

    CoordinateMap(Sampling sampling, ResizeAxis axis, long inputs, long outputs) {
        this.sampling = sampling;
        this.axis = axis.onInputs(inputs);
        this.inputs = inputs;
        this.outputs = outputs;
        // PyTorch ignores a scale factor when it aligns corners.
        scaled = axis.hasScale()
                && !(sampling.library() == Sampling.Library.TORCH
                        && sampling.coordinates() == Coordinates.ALIGN_CORNERS);
    }

    /** Returns the filter's radius in input elements. */
    double reach() {
        return sampling.filter().radius / (widens() ? scale() : 1);
    }

    /** Returns the filter's argument for an input index. Dividing last keeps the filter's zeros exact. */
    double distance(Position from, long index) {
        double parts = (index - from.whole) * from.unit - from.part;
        if (!widens()) {
            return parts / from.unit;
        }
        if (axis.isAffine()) {
            return parts / Math.abs(axis.step());
        }
        return scaled ? parts * axis.scale() / from.unit : parts * outputs / (from.unit * inputs);
    }

    /** Returns the index that a nearest filter picks, which may lie outside the input. */
    long nearest(long i) {
        if (sampling.library() == Sampling.Library.TORCH) {
            // PyTorch works in float, which moves some indices that fall exactly on a boundary.
            float step = scaled ? (float) (1 / axis.scale()) : (float) inputs / (float) outputs;
            return (long) (((float) i + (sampling.method() == Preset.TORCH_NEAREST ? 0 : 0.5f)) * step);
        }
        Position x = position(i);
        boolean up = switch (sampling.rounding()) {
            case ROUND_PREFER_FLOOR -> 2 * x.part > x.unit;
            case ROUND_PREFER_CEIL -> 2 * x.part >= x.unit;
            case FLOOR -> false;
            case CEIL -> x.part > 0;
        };
        return x.whole + (up ? 1 : 0);
    }

    Position position(long i) {
        Coordinates mode = sampling.coordinates();
        if (axis.isAffine()) {
            return at(i * axis.step() + axis.offset());
        }
        if (outputs == 1 && (mode == Coordinates.PYTORCH_HALF_PIXEL || mode == Coordinates.ALIGN_CORNERS)) {
            return at(0);
        }
        return scaled ? at(scaledPosition(mode, i)) : exactPosition(mode, i);
    }

    private Position exactPosition(Coordinates mode, long i) {
        return switch (mode) {
            case HALF_PIXEL, PYTORCH_HALF_PIXEL, HALF_PIXEL_SYMMETRIC ->
                Position.ofFraction((2 * i + 1) * inputs - outputs, 2 * outputs);
            case ALIGN_CORNERS -> Position.ofFraction(i * (inputs - 1), outputs - 1);
            case ASYMMETRIC -> Position.ofFraction(i * inputs, outputs);
        };
    }

    /** Each form divides once, so that a position that is truly a tie comes out as one. */
    private double scaledPosition(Coordinates mode, long i) {
        double s = axis.scale();
        return switch (mode) {
            case HALF_PIXEL, PYTORCH_HALF_PIXEL -> (i + 0.5) / s - 0.5;
            case HALF_PIXEL_SYMMETRIC -> (i + 0.5 - outputs / 2.0) / s + (inputs - 1) / 2.0;
            case ALIGN_CORNERS -> i == 0 || inputs == 1 ? 0 : (double) i * (inputs - 1) / (inputs * s - 1);
            case ASYMMETRIC -> i / s;
        };
    }

    private static Position at(double x) {
        double near = Math.clamp(x, -FAR, FAR);
        double whole = Math.floor(near);
        return new Position((long) whole, near - whole, 1);
    }

    private boolean widens() {
        return sampling.antialias() && scale() < 1;
    }

    private double scale() {
        if (axis.isAffine()) {
            return 1 / Math.abs(axis.step());
        }
        return scaled ? axis.scale() : (double) outputs / inputs;
    }
}
