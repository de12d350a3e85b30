package io.gatun.internal.geometry;

/**
 * One axis of a picture in its frame. Outputs whose centres lie outside the picture are margin.
 *
 * @param start with {@code length}, the part of the source that is resized; its filter reaches beyond it
 * @param scale the resized length over that, unless a resize was given a factor; only OpenCV's filter uses it
 * @param offset where the resized part starts in the frame; negative where it is cropped
 */
public record Extent(
        boolean vertical,
        long source,
        double start,
        double length,
        long resized,
        double scale,
        long offset,
        long frame) {

    public static Extent whole(boolean vertical, long source, long resized, long offset, long frame) {
        return part(vertical, source, 0, (double) source, resized, offset, frame);
    }

    static Extent part(
            boolean vertical, long source, double start, double length, long resized, long offset, long frame) {
        return new Extent(vertical, source, start, length, resized, resized / length, offset, frame);
    }

    /** The source's pixels for each output. */
    public double step() {
        return length / resized;
    }

    /** Whether each output is one of the source's pixels. */
    public boolean copies() {
        return length == (double) resized && start == Math.rint(start);
    }

    /** The first output that lies in the picture. */
    public long firstInside() {
        return start >= 0 ? 0 : outputsBefore(0);
    }

    public long endInside() {
        return start + length <= (double) source ? resized : outputsBefore(source);
    }

    /** The first output that the frame shows. */
    public long firstVisible() {
        return Math.max(-offset, firstInside());
    }

    /** The frame's elements that come before the picture. */
    public long margin() {
        return offset + firstVisible();
    }

    /** Below 1 if the frame shows nothing of the picture. */
    public long visible() {
        return Math.min(endInside(), frame - offset) - firstVisible();
    }

    /** Returns the edge of the source that lies a filter's {@code radius} from the centre of an output. */
    int edge(long output, double radius) {
        // Libraries round positions, OpenCV to a float.
        double reach = radius * Math.max(step(), 1) + Math.copySign(1.5 + source * 0x1p-22, radius);
        return (int) Math.clamp(start + (output + 0.5) * step() + reach, 0, (double) source);
    }

    private long outputsBefore(long edge) {
        return Math.clamp((long) Math.ceil((edge - start) / step() - 0.5), 0, resized);
    }
}
