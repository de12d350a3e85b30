package io.gatun.internal.picture;

import java.io.IOException;

/**
 * A file whose header has been read. Readers may read past a buffer's end without looking: {@link Picture} reports that
 * as a file that ends early.
 */
interface FormatReader {
    /** The stored width, before any turning. */
    int width();

    int height();

    default Orientation orientation() {
        return Orientation.UPRIGHT;
    }

    /** The size below which a huge picture is not believed. Deflate and LZW cannot reach this ratio. */
    default long fewestBytes() {
        return (long) width() * height() / 10_000;
    }

    /** Paints the wanted pixels, and throws if the data of any pixel is missing, wanted or not. */
    void paint(Canvas canvas) throws IOException;
}
