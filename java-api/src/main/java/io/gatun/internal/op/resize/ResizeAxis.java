package io.gatun.internal.op.resize;

import java.io.Serializable;

/**
 * What a resize asks of one axis.
 *
 * @param size the output's length, or -1 where it follows from the scale
 * @param scale the scale in the coordinate map, or NaN where it follows from the size
 * @param step with {@code offset}, an explicit coordinate map; NaN where there is none
 * @param frame if above 0, that map is between pixels' edges, and into a frame of this length that the input covers
 */
public record ResizeAxis(long size, double scale, double step, double offset, long frame) implements Serializable {
    public static final ResizeAxis BY_SCALE = new ResizeAxis(-1, Double.NaN, Double.NaN, 0, 0);

    public static ResizeAxis ofSize(String name, long size) {
        if (size < 0) {
            throw new IllegalArgumentException("cannot resize to " + name + " " + size + ": expected 0 or more");
        }
        return new ResizeAxis(size, Double.NaN, Double.NaN, 0, 0);
    }

    public ResizeAxis withScale(double factor) {
        if (!(factor > 0 && Double.isFinite(factor))) {
            throw new IllegalArgumentException(
                    "cannot resize by scale " + factor + ": expected a finite number above 0");
        }
        return new ResizeAxis(size, factor, step, offset, frame);
    }

    public ResizeAxis withAffine(double newStep, double newOffset) {
        if (!Double.isFinite(newStep) || !Double.isFinite(newOffset)) {
            throw new IllegalArgumentException(
                    "cannot resize with step " + newStep + " and offset " + newOffset + ": expected finite numbers");
        }
        return new ResizeAxis(size, scale, newStep, newOffset, 0);
    }

    public ResizeAxis inFrame(double frameStep, double frameOffset, long length) {
        if (length < 1) {
            throw new IllegalArgumentException("the frame has a side of " + length + "; expected 1 or more");
        }
        ResizeAxis checked = withAffine(frameStep, frameOffset);
        return new ResizeAxis(size, scale, checked.step, checked.offset, length);
    }

    /** Returns this with its map in terms of an input of some length. */
    ResizeAxis onInputs(long inputs) {
        return frame == 0 ? this : withAffine(step * inputs / frame, (step / 2 + offset) * inputs / frame - 0.5);
    }

    public ResizeAxis withoutAffine() {
        return new ResizeAxis(size, scale, Double.NaN, 0, 0);
    }

    public boolean hasScale() {
        return !Double.isNaN(scale);
    }

    public boolean isAffine() {
        return !Double.isNaN(step);
    }

    /** Returns the output's length for an input of length {@code inputs}. */
    public long outputs(long inputs, Sampling.Library library) {
        if (size >= 0) {
            return size;
        }
        return (long) (library.roundsSizes ? Math.rint(inputs * scale) : inputs * scale);
    }

    @Override
    public String toString() {
        String extent = size < 0 ? "times " + scale : size + (hasScale() ? " at scale " + scale : "");
        return isAffine()
                ? extent + " with step " + step + " and offset " + offset
                        + (frame == 0 ? "" : " in a frame of " + frame)
                : extent;
    }
}
