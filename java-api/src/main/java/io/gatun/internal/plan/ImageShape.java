package io.gatun.internal.plan;

/** How an NCHW tensor lies in an RGBA image: groups of four channels side by side, batch items one above the other. */
public final class ImageShape {
    private ImageShape() {}

    public static long width(Layout nchw) {
        return Math.ceilDiv(nchw.size(1), 4) * nchw.size(3);
    }

    public static long height(Layout nchw) {
        return nchw.size(0) * nchw.size(2);
    }
}
