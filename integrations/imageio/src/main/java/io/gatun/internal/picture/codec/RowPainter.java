package io.gatun.internal.picture.codec;

import io.gatun.internal.geometry.Rectangle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Paints packed rows of the two kinds that nearly all files have, with no work for each sample. Others take {@link Samples}. */
public interface RowPainter {
    /** Paints the row that begins at {@code start} of the array, if it is wanted. */
    void paint(Canvas canvas, int y, byte[] row, int start);

    /** For pixels that start with a byte each of red, green and blue. With {@code hasAlpha}, that comes next. */
    static RowPainter ofRgb(int width, int pixelBytes, boolean hasAlpha) {
        byte[] rgb = new byte[pixelBytes == 3 ? 0 : 3 * width + 1];
        return (canvas, y, row, start) -> {
            if (!canvas.wants(y)) {
                return;
            }
            int first = start + canvas.wanted().left() * pixelBytes;
            if (pixelBytes == 3) {
                canvas.putWanted(y, row, first);
                return;
            }
            Backdrop backdrop = hasAlpha ? canvas.backdrop() : Backdrop.NONE;
            for (int i = 0, count = canvas.wanted().width(); i < count; i++) {
                int rgba = (int) Canvas.INTS.get(row, first + i * pixelBytes);
                Canvas.INTS.set(
                        rgb, 3 * i, backdrop.blends() ? backdrop.show(Backdrop.withAlpha(rgba >> 8, rgba)) << 8 : rgba);
            }
            canvas.putWanted(y, rgb, 0);
        };
    }

    /** For pixels of 1, 2, 4 or 8 bits that index a palette. */
    static RowPainter ofIndices(int width, int bits, int[] palette, Backdrop backdrop) {
        return new Indexed(width, bits, palette, backdrop);
    }

    /** Returns the palette that makes indices of grey samples. */
    static int[] greys(Channels channels, int bits) {
        int[] palette = new int[1 << bits];
        for (int sample = 0; sample < palette.length; sample++) {
            palette[sample] = channels.rgb(new int[] {Channels.level(sample, bits)}, 0);
        }
        return palette;
    }

    /** Looks up a whole byte of indices at a time. */
    final class Indexed implements RowPainter {
        private static final VarHandle LONGS =
                MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

        /** Room for the eight pixels of a byte. */
        private static final int ENTRY_BYTES = 32;

        private final int perByte;
        private final byte[] entries = new byte[256 * ENTRY_BYTES];
        private final byte[] rgb;

        private Indexed(int width, int bits, int[] palette, Backdrop backdrop) {
            perByte = 8 / bits;
            rgb = new byte[3 * width + 2 * ENTRY_BYTES];
            for (int packed = 0; packed < 256; packed++) {
                for (int i = 0; i < perByte; i++) {
                    int index = packed >> (8 - bits * (i + 1)) & ((1 << bits) - 1);
                    Canvas.INTS.set(entries, packed * ENTRY_BYTES + 3 * i, backdrop.show(palette[index]) << 8);
                }
            }
        }

        @Override
        public void paint(Canvas canvas, int y, byte[] row, int start) {
            if (!canvas.wants(y)) {
                return;
            }
            Rectangle wanted = canvas.wanted();
            int first = start + wanted.left() / perByte;
            int count = start + Math.ceilDiv(wanted.right(), perByte) - first;
            int step = 3 * perByte;
            for (int i = 0; i < count; i++) {
                int entry = (row[first + i] & 255) * ENTRY_BYTES;
                LONGS.set(rgb, i * step, (long) LONGS.get(entries, entry));
                if (step > Long.BYTES) {
                    LONGS.set(rgb, i * step + 8, (long) LONGS.get(entries, entry + 8));
                    LONGS.set(rgb, i * step + 16, (long) LONGS.get(entries, entry + 16));
                }
            }
            canvas.putWanted(y, rgb, 3 * (wanted.left() % perByte));
        }
    }
}
