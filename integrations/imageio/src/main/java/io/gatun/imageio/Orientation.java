package io.gatun.imageio;

import com.drew.metadata.Metadata;
import com.drew.metadata.exif.ExifIFD0Directory;

/** How to turn stored rows upright: swap the axes or not, then mirror the result. */
record Orientation(boolean transposed, boolean mirrorX, boolean mirrorY) {
    static final Orientation UPRIGHT = new Orientation(false, false, false);

    /** Returns the EXIF orientation. As in Pillow, a missing or invalid one means upright. */
    static Orientation of(Metadata metadata) {
        ExifIFD0Directory exif = metadata.getFirstDirectoryOfType(ExifIFD0Directory.class);
        Integer tag = exif == null ? null : exif.getInteger(ExifIFD0Directory.TAG_ORIENTATION);
        return switch (tag == null ? 1 : tag) {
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

    Pixels apply(int storedWidth, int storedHeight, RgbRows rows) {
        if ((long) storedWidth * storedHeight > Pixels.MAX_COUNT) {
            throw new IllegalArgumentException("the image is " + storedWidth + " x " + storedHeight
                    + "; expected at most " + Pixels.MAX_COUNT + " pixels");
        }
        int width = transposed ? storedHeight : storedWidth;
        int height = transposed ? storedWidth : storedHeight;
        int right = mirrorX ? -3 : 3;
        int down = (mirrorY ? -3 : 3) * width;
        int origin = (mirrorX ? 3 * (width - 1) : 0) + (mirrorY ? 3 * width * (height - 1) : 0);
        int pixelStep = transposed ? down : right;
        int rowStep = transposed ? right : down;

        byte[] rgb = new byte[3 * width * height];
        int[] row = new int[storedWidth];
        for (int y = 0; y < storedHeight; y++) {
            rows.read(y, row);
            int at = origin + y * rowStep;
            for (int pixel : row) {
                rgb[at] = (byte) (pixel >> 16);
                rgb[at + 1] = (byte) (pixel >> 8);
                rgb[at + 2] = (byte) pixel;
                at += pixelStep;
            }
        }
        return new Pixels(width, height, rgb);
    }
}
