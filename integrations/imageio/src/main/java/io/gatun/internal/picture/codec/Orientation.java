package io.gatun.internal.picture.codec;

import io.gatun.internal.geometry.Rectangle;
import java.lang.foreign.MemorySegment;

/** How to turn stored rows upright: swap the axes or not, then mirror the result. */
public record Orientation(boolean transposed, boolean mirrorX, boolean mirrorY) {
    public static final Orientation UPRIGHT = new Orientation(false, false, false);

    /** Takes EXIF's number. As in Pillow, an invalid one means upright. */
    public static Orientation of(long number) {
        return switch (Math.clamp(number, 0, 9)) {
            case 2 -> new Orientation(false, true, false);
            case 3 -> new Orientation(false, true, true);
            case 4 -> new Orientation(false, false, true);
            case 5 -> new Orientation(true, false, false);
            case 6 -> new Orientation(true, true, false);
            case 7 -> new Orientation(true, true, true);
            case 8 -> new Orientation(true, false, true);
            default -> UPRIGHT;
        };
    }

    /**
     * Returns the canvas on which stored pixels land upright, in memory that holds one part of the upright picture, with
     * {@code spare} pixels before each row and after the last.
     */
    public Canvas canvas(MemorySegment rgb, int width, int height, Rectangle wanted, int spare) {
        int columns = wanted.width();
        int rows = wanted.height();
        long pitch = (long) columns + spare;
        long right = mirrorX ? -3 : 3;
        long down = (mirrorY ? -3L : 3L) * pitch;
        long origin = 3L * (spare + (mirrorX ? width - 1 : 0) - wanted.left())
                + 3L * pitch * ((mirrorY ? height - 1 : 0) - wanted.top());
        int left = mirrorX ? width - wanted.right() : wanted.left();
        int top = mirrorY ? height - wanted.bottom() : wanted.top();
        // Native code writes here unchecked.
        MemorySegment memory = rgb.asSlice(0, 3 * (pitch * rows + spare));
        return transposed
                ? new Canvas(memory, origin, down, right, height, width, Rectangle.at(left, top, columns, rows), 0)
                : new Canvas(memory, origin, right, down, width, height, Rectangle.at(top, left, rows, columns), spare);
    }
}
