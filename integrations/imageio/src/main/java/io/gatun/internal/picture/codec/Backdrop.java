package io.gatun.internal.picture.codec;

/**
 * What shows where a picture is transparent, or lacks pixels. A colour is {@code 0xTTRRGGBB}, in which T is 255 less its
 * alpha, so that a format with no alpha need not know of it.
 *
 * @param colour what transparent pixels are blended over; if it is negative, their alpha is dropped
 * @param forgiving whether a reader is to paint what it can of a file that has been found to lack pixels
 */
public record Backdrop(int colour, boolean forgiving) {
    public static final Backdrop NONE = new Backdrop(-1, false);

    public static int withAlpha(int rgb, int alpha) {
        return (rgb & 0xffffff) | ~alpha << 24;
    }

    public boolean blends() {
        return colour >= 0;
    }

    /** Returns what shows of a colour, as in Pillow's {@code alpha_composite}. The top byte is then to be ignored. */
    public int show(int front) {
        int clear = front >>> 24;
        if (clear == 0 || !blends()) {
            return front;
        }
        int shown = 0;
        for (int shift = 0; shift < 24; shift += 8) {
            shown |= ((((front >> shift) & 255) * (255 - clear) + ((colour >> shift) & 255) * clear + 127) / 255)
                    << shift;
        }
        return shown;
    }
}
