package io.gatun.internal.picture;

/** The pixels from {@code left} and {@code top} up to, and without, {@code right} and {@code bottom}. */
public record Area(int left, int top, int right, int bottom) {
    static final Area NONE = new Area(0, 0, 0, 0);

    int width() {
        return right - left;
    }

    int height() {
        return bottom - top;
    }

    /** Returns what lies in a rectangle, counted from that rectangle's corner. */
    Area within(int x, int y, int width, int height) {
        Area part = new Area(
                Math.max(left - x, 0), Math.max(top - y, 0), Math.min(right - x, width), Math.min(bottom - y, height));
        return part.left < part.right && part.top < part.bottom ? part : NONE;
    }
}
