package io.gatun.internal.picture.codec;

import java.io.EOFException;
import java.io.IOException;

/** Decompresses a row at a time, so that memory does not grow with a picture's height. */
public interface Rows extends AutoCloseable {
    /** Fills the whole array with the next bytes, or throws. */
    void fill(byte[] row) throws IOException;

    @Override
    default void close() {}

    static EOFException endedEarly() {
        return new EOFException("the pixel data ends early");
    }

    /** Returns the bytes in a row, unless a file of that size could not hold even one. */
    static int length(long bits, long fileBytes) throws EOFException {
        long bytes = Math.ceilDiv(bits, 8);
        if (bytes > Math.clamp(3000 * fileBytes, 1 << 20, Integer.MAX_VALUE / 8)) {
            throw new EOFException("a row of " + bytes + " bytes is too long for a file of " + fileBytes);
        }
        return (int) bytes;
    }
}
