package io.gatun.internal.picture.format.png;

import io.gatun.internal.picture.codec.Samples;
import java.io.EOFException;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Undoes PNG's filters. A row's first byte says how the others were predicted from the pixels to the left and above. */
final class Filters {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0001_0001_0001_0001L;
    private static final long LOW_BYTES = 255 * ONES;
    private static final long SIGNS = ONES << 15;

    private Filters() {}

    static void undo(byte[] row, byte[] above, int pixelBytes) throws IOException {
        int filter = row[0] & 255;
        // Left of the first pixel there are zeros.
        for (int i = 1; filter > 1 && i <= pixelBytes; i++) {
            row[i] += (byte) ((above[i] & 255) >> (filter == 3 ? 1 : 0));
        }
        switch (filter) {
            case 0 -> {}
            case 1 -> Samples.accumulate(row, 1, pixelBytes);
            case 2 -> addAbove(row, above, 1 + pixelBytes);
            case 3 -> addMean(row, above, pixelBytes);
            case 4 -> addPaeth(row, above, pixelBytes);
            default -> throw new EOFException("a row has the filter " + filter + "; expected 0 to 4");
        }
    }

    private static void addAbove(byte[] row, byte[] above, int first) {
        for (int i = first; i < row.length; i++) {
            row[i] += above[i];
        }
    }

    private static void addMean(byte[] row, byte[] above, int pixelBytes) {
        for (int i = 1 + pixelBytes; i < row.length; i++) {
            row[i] += (byte) (((row[i - pixelBytes] & 255) + (above[i] & 255)) >> 1);
        }
    }

    private static void addPaeth(byte[] row, byte[] above, int pixelBytes) {
        int done = pixelBytes == 3 || pixelBytes == 4 ? addPaethByPixels(row, above, pixelBytes) : 1 + pixelBytes;
        for (int i = done; i < row.length; i++) {
            row[i] += (byte) paeth(row[i - pixelBytes] & 255, above[i] & 255, above[i - pixelBytes] & 255);
        }
    }

    /** Leaves the end of the row, where four bytes could not be read, and returns where that begins. */
    private static int addPaethByPixels(byte[] row, byte[] above, int pixelBytes) {
        int i = 1 + pixelBytes;
        if (i + Integer.BYTES > row.length) {
            return i;
        }
        long left = lanes(row, 1);
        long corner = lanes(above, 1);
        for (; i <= row.length - Integer.BYTES; i += pixelBytes) {
            long up = lanes(above, i);
            left = (lanes(row, i) + paeth(left, up, corner)) & LOW_BYTES;
            corner = up;
            row[i] = (byte) left;
            row[i + 1] = (byte) (left >> 32);
            row[i + 2] = (byte) (left >> 16);
            if (pixelBytes == 4) {
                row[i + 3] = (byte) (left >> 48);
            }
        }
        return i;
    }

    /** Spreads four bytes over a long, 16 bits apart, in the order 0, 2, 1, 3. */
    private static long lanes(byte[] bytes, int at) {
        long four = Integer.toUnsignedLong((int) INTS.get(bytes, at));
        return (four | four << 24) & LOW_BYTES;
    }

    /** Returns, in each lane, the neighbour that is nearest to {@code left + up - corner}. It has no branch, as a photo defeats prediction. */
    private static long paeth(long left, long up, long corner) {
        // The corner wins while 3 * corner - left - up lies between the other two. SIGNS keeps each lane above 0.
        long threshold = 3 * corner + SIGNS - up - left;
        long swap = (left ^ up) & ones(left + (SIGNS - up));
        long lower = left ^ swap;
        long higher = up ^ swap;
        long chosen = corner ^ ((corner ^ lower) & ones(threshold - higher));
        return chosen ^ ((chosen ^ higher) & ~ones(threshold - (lower + ONES)));
    }

    /** Returns 15 ones in each lane whose top bit is set. */
    private static long ones(long lanes) {
        return (lanes & SIGNS) - ((lanes & SIGNS) >>> 15);
    }
}
