package io.gatun.internal.geometry;

/** The pixels from {@code top} and {@code left} up to, and without, {@code bottom} and {@code right}. */
public record Rectangle(int top, int left, int bottom, int right) {
    public static final Rectangle NONE = new Rectangle(0, 0, 0, 0);

    public static Rectangle at(int top, int left, int height, int width) {
        return new Rectangle(top, left, top + height, left + width);
    }

    public int height() {
        return bottom - top;
    }

    public int width() {
        return right - left;
    }

    public long pixels() {
        return (long) height() * width();
    }

    /** Returns what lies in {@code frame}, counted from that one's corner. */
    public Rectangle within(Rectangle frame) {
        Rectangle part = new Rectangle(
                Math.max(top - frame.top, 0),
                Math.max(left - frame.left, 0),
                Math.min(bottom, frame.bottom) - frame.top,
                Math.min(right, frame.right) - frame.left);
        return part.height() > 0 && part.width() > 0 ? part : NONE;
    }

    /** Returns the smallest rectangle that holds both. */
    public Rectangle union(Rectangle other) {
        return new Rectangle(
                Math.min(top, other.top),
                Math.min(left, other.left),
                Math.max(bottom, other.bottom),
                Math.max(right, other.right));
    }
}
