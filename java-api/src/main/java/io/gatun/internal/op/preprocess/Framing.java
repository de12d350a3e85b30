package io.gatun.internal.op.preprocess;

import java.io.Serializable;

/**
 * How a preprocess fits a picture of any size to a frame of {@code height} by {@code width}.
 *
 * @param shorterSide for {@link Fit#CROP}, the length of the resized picture's shorter side
 */
public record Framing(Fit fit, int shorterSide, int height, int width) implements Serializable {
    public enum Fit {
        CROP,
        STRETCH,
        LETTERBOX
    }

    /**
     * One axis of a picture in the frame.
     *
     * @param offset where the resized picture starts in the frame; negative where it is cropped
     */
    public record Extent(long source, long resized, long offset, long frame) {
        /** The first index of the resized picture that the frame shows. */
        long firstVisible() {
            return Math.max(-offset, 0);
        }

        /** The frame's elements that come before the picture. */
        long margin() {
            return Math.max(offset, 0);
        }

        long visible() {
            return Math.min(resized - firstVisible(), frame - margin());
        }
    }

    /** Both axes of a picture in the frame. */
    public record Extents(Extent rows, Extent columns) {}

    public Framing {
        if (height < 1 || width < 1) {
            throw new IllegalArgumentException(
                    "cannot preprocess to height " + height + " and width " + width + ": expected 1 or more");
        }
        if (fit == Fit.CROP && shorterSide < 1) {
            throw new IllegalArgumentException("the shorter side is " + shorterSide + "; expected 1 or more");
        }
    }

    public Extents place(long sourceHeight, long sourceWidth) {
        long shorter = Math.min(sourceHeight, sourceWidth);
        if (shorter < 1 || Math.max(sourceHeight, sourceWidth) > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("cannot preprocess a picture of height " + sourceHeight + " and width "
                    + sourceWidth + ": expected 1 to " + Integer.MAX_VALUE);
        }
        double fitted = Math.min((double) height / sourceHeight, (double) width / sourceWidth);
        return new Extents(extent(sourceHeight, height, shorter, fitted), extent(sourceWidth, width, shorter, fitted));
    }

    private Extent extent(long source, int frame, long shorter, double fitted) {
        long resized = switch (fit) {
            case CROP -> shorterSide * source / shorter;
            case STRETCH -> frame;
            case LETTERBOX -> Math.max((long) Math.rint(source * fitted), 1);
        };
        // torchvision rounds a crop's half pixel to even, and puts a margin's odd pixel last.
        long offset = resized > frame ? -(long) Math.rint((resized - frame) / 2.0) : (frame - resized) / 2;
        return new Extent(source, resized, offset, frame);
    }

    @Override
    public String toString() {
        return (fit == Fit.CROP ? "shorter side " + shorterSide + ", " : "") + fit + " to " + height + "x" + width;
    }
}
