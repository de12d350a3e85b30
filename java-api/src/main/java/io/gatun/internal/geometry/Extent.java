package io.gatun.internal.geometry;

/**
 * One axis of a picture in its frame.
 *
 * @param scale the resized length over the source's, unless a resize was given a factor; only OpenCV's filter uses it
 * @param offset where the resized picture starts in the frame; negative where it is cropped
 */
public record Extent(boolean vertical, long source, long resized, double scale, long offset, long frame) {

    /** The first index of the resized picture that the frame shows. */
    public long firstVisible() {
        return Math.max(-offset, 0);
    }

    /** The frame's elements that come before the picture. */
    public long margin() {
        return Math.max(offset, 0);
    }

    public long visible() {
        return Math.min(resized - firstVisible(), frame - margin());
    }

    /** Returns the edge of the source that lies a filter's {@code radius} from the centre of an output. */
    int edge(long output, double radius) {
        // Libraries round positions, OpenCV to a float.
        double reach = radius * Math.max((double) source / resized, 1) + Math.copySign(1.5 + source * 0x1p-22, radius);
        return (int) Math.clamp((output + 0.5) * source / resized + reach, 0, (double) source);
    }
}
