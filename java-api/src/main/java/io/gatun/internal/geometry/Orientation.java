package io.gatun.internal.geometry;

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

    /** Returns where a part of the upright picture lies in the stored one, whose size it takes. */
    public Rectangle stored(Rectangle part, int width, int height) {
        int left = mirrorX ? (transposed ? height : width) - part.right() : part.left();
        int top = mirrorY ? (transposed ? width : height) - part.bottom() : part.top();
        return transposed
                ? Rectangle.at(left, top, part.width(), part.height())
                : Rectangle.at(top, left, part.height(), part.width());
    }
}
