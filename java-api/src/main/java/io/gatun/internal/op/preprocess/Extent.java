package io.gatun.internal.op.preprocess;

/**
 * One axis of a picture in its frame.
 *
 * @param offset where the resized picture starts in the frame; negative where it is cropped
 */
public record Extent(long source, long resized, long offset, long frame) {
    /** Both axes of a picture in its frame. */
    public record Pair(Extent rows, Extent columns) {}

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
