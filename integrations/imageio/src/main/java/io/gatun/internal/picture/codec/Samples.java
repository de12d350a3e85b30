package io.gatun.internal.picture.codec;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntUnaryOperator;

/** One row's samples, of 1 to 32 bits each, on their way from packed bytes to colours. */
public final class Samples {
    /** What the sample after a pixel's colour is. */
    public enum Alpha {
        NONE,
        STRAIGHT,
        PREMULTIPLIED
    }

    private final int[] depths;
    private final int[] values;
    private final ByteOrder order;
    /** Zero where the channels differ. */
    private final int commonDepth;

    /** Takes the bits of each channel, and the order of the bytes in a sample. */
    public Samples(int pixels, int[] depths, ByteOrder order) {
        this.depths = depths;
        this.values = new int[Math.multiplyExact(pixels, depths.length)];
        this.order = order;
        this.commonDepth = Arrays.stream(depths).distinct().count() == 1 ? depths[0] : 0;
    }

    /** Takes every {@code step}th sample from {@code first} on: all of them, or one channel's. */
    public void unpack(byte[] row, int start, int first, int step) throws IOException {
        if (commonDepth == 8) {
            for (int i = first, at = start; i < values.length; i += step) {
                values[i] = row[at++] & 255;
            }
            return;
        }
        Bits bits = new Bits(ByteBuffer.wrap(row).position(start), false);
        boolean swapped = order == ByteOrder.LITTLE_ENDIAN && commonDepth > 8 && commonDepth % 8 == 0;
        for (int i = first; i < values.length; i += step) {
            int depth = commonDepth > 0 ? commonDepth : depths[i % depths.length];
            int value = depth > 16 ? bits.take(16) << (depth - 16) | bits.take(depth - 16) : bits.take(depth);
            values[i] = swapped ? Integer.reverseBytes(value) >>> (Integer.SIZE - depth) : value;
        }
    }

    /** Undoes TIFF's predictor, under which a sample is its difference from the pixel to the left. */
    public void accumulate() {
        for (int channel = 0; channel < depths.length; channel++) {
            int mask = -1 >>> (Integer.SIZE - depths[channel]);
            for (int i = channel + depths.length; i < values.length; i += depths.length) {
                values[i] = (values[i] + values[i - depths.length]) & mask;
            }
        }
    }

    /** Does the same to packed bytes from {@code start} on. */
    public static void accumulate(byte[] row, int start, int pixelBytes) {
        for (int first = start; first < start + pixelBytes; first++) {
            int sum = 0;
            for (int i = first; i < row.length; i += pixelBytes) {
                sum += row[i];
                row[i] = (byte) sum;
            }
        }
    }

    public int value(int index) {
        return values[index];
    }

    public IntUnaryOperator colours(int[] palette, Alpha alpha) {
        return alpha == Alpha.NONE
                ? x -> palette[values[x * depths.length]]
                : x -> Backdrop.withAlpha(
                        palette[values[x * depths.length]], Channels.level(values[x * depths.length + 1], depths[1]));
    }

    /** Returns the pixels that have just these samples. */
    public BitSet matching(int[] key) {
        BitSet found = new BitSet();
        for (int at = 0; key.length > 0 && at < values.length; at += depths.length) {
            found.set(at / depths.length, Arrays.equals(values, at, at + key.length, key, 0, key.length));
        }
        return found;
    }

    /** Uses up the samples. */
    public IntUnaryOperator colours(Channels channels, Alpha alpha) {
        Channels.toLevels(values, depths);
        for (int at = 0; alpha == Alpha.PREMULTIPLIED && at < values.length; at += depths.length) {
            int share = values[at + channels.count];
            for (int i = at; i < at + channels.count; i++) {
                values[i] = share == 0 ? 0 : Math.min(255, values[i] * 255 / share);
            }
        }
        return alpha == Alpha.NONE
                ? x -> channels.rgb(values, x * depths.length)
                : x -> Backdrop.withAlpha(
                        channels.rgb(values, x * depths.length), values[x * depths.length + channels.count]);
    }
}
