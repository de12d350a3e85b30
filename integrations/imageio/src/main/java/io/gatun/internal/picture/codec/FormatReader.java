package io.gatun.internal.picture.codec;

import io.gatun.internal.geometry.Orientation;
import io.gatun.internal.op.jpeg.JpegScan;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A file whose header has been read. Readers may read past a buffer's end without looking: that is reported
 * as a file that ends early. Where pixel data stops making sense, they throw {@code EOFException}, as the rest is missing.
 */
public interface FormatReader {
    /** Enough for some rows of deep samples, or for a strip of JPEG blocks. */
    long ROW_BYTES_PER_PIXEL = 256;

    long TABLE_BYTES = 256 << 10;

    /** It keeps the rows that readers have on the heap small. */
    int MAX_SIDE = 250_000;

    /** From this size on, a file that is nearly all one colour is refused, valid or not. */
    long HUGE_PIXELS = 64_000_000;

    long MOST_PIXELS_PER_BYTE = 10_000;

    /** The stored width, before any turning. */
    int width();

    int height();

    default Orientation orientation() {
        return Orientation.UPRIGHT;
    }

    /** The size below which a huge picture is not believed. Deflate and LZW cannot reach this ratio. */
    default long fewestBytes() {
        long pixels = (long) width() * height();
        return pixels > HUGE_PIXELS ? pixels / MOST_PIXELS_PER_BYTE : 0;
    }

    /** No less than the memory that painting takes, apart from the canvas, the file and one copy of it. */
    default long workingBytes() {
        return ROW_BYTES_PER_PIXEL * width() + TABLE_BYTES;
    }

    /** Returns null unless a GPU can decode the file. */
    default @Nullable JpegScan scanForDevice() {
        return null;
    }

    /** Paints the wanted pixels, and throws if the data of any pixel is missing, wanted or not. Even then, it paints all that
     * it can if the backdrop is forgiving. */
    void paint(Canvas canvas) throws IOException;
}
