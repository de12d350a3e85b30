package io.gatun.internal.picture.format.tiff;

import io.gatun.internal.picture.codec.Channels;
import io.gatun.internal.picture.codec.TiffDirectory;
import io.gatun.internal.picture.codec.TiffDirectory.Tag;
import java.io.IOException;

/** Converts YCbCr to RGB with the factors and the range that a TIFF file's tags give. */
final class TiffYCbCr {
    private static final int HALF = 1 << 15;

    /** The codes of black and of white, for each channel. */
    private final float[] references = {0, 255, 128, 255, 128, 255};
    /** The factors of Cr in red, Cb in blue, and Cr and Cb in green, with 16 fractional bits as in Pillow. */
    private final long[] factors;

    TiffYCbCr(TiffDirectory tags) throws IOException {
        float[] luma = {0.299f, 0.587f, 0.114f};
        tags.readFractions(Tag.YCBCR_COEFFICIENTS, luma);
        tags.readFractions(Tag.REFERENCE_BLACK_WHITE, references);
        float red = 2 - 2 * luma[0];
        float blue = 2 - 2 * luma[2];
        factors = new long[] {fixed(red), fixed(blue), fixed(luma[0] * red / luma[1]), fixed(luma[2] * blue / luma[1])};
    }

    private static long fixed(float factor) {
        return Math.round(factor * 65536);
    }

    int rgb(int yCode, int cbCode, int crCode) {
        long y = value(yCode, 0, 255);
        long cb = value(cbCode, 1, 127);
        long cr = value(crCode, 2, 127);
        return Channels.pack(
                Math.clamp(y + ((factors[0] * cr + HALF) >> 16), 0, 255),
                Math.clamp(y + ((HALF - factors[2] * cr - factors[3] * cb) >> 16), 0, 255),
                Math.clamp(y + ((factors[1] * cb + HALF) >> 16), 0, 255));
    }

    private int value(int code, int channel, float range) {
        float black = references[2 * channel];
        return (int) ((code - (int) black) * range / (references[2 * channel + 1] - black));
    }
}
