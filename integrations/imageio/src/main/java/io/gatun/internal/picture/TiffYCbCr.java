package io.gatun.internal.picture;

import io.gatun.internal.picture.TiffDirectory.Tag;
import java.io.IOException;
import java.util.Arrays;

/** TIFF's own YCbCr, in which a block of pixels has their brightnesses and then one Cb and Cr for them all. */
final class TiffYCbCr {
    private static final int HALF = 1 << 15;

    private final int across;
    private final int down;
    /** The codes of black and of white, for each channel. */
    private final float[] references = {0, 255, 128, 255, 128, 255};
    /** The factors of Cr in red, Cb in blue, and Cr and Cb in green, with 16 fractional bits as in Pillow. */
    private final long[] factors;

    TiffYCbCr(TiffDirectory tags, int[] depths) throws IOException {
        boolean declared = tags.count(Tag.YCBCR_SUBSAMPLING) > 0;
        across = Math.clamp(declared ? tags.numberAt(Tag.YCBCR_SUBSAMPLING, 0) : 2, 0, 5);
        down = Math.clamp(declared ? tags.numberAt(Tag.YCBCR_SUBSAMPLING, 1) : 2, 0, 5);
        if (!Arrays.equals(depths, new int[] {8, 8, 8}) || Integer.bitCount(across * down) != 1) {
            throw TiffColours.unsupported("YCbCr other than 3 bytes with a subsampling of 1, 2 or 4");
        }
        if (isSubsampled() && (tags.number(Tag.PLANAR_CONFIGURATION, 1) != 1 || tags.number(Tag.PREDICTOR, 1) != 1)) {
            throw TiffColours.unsupported("subsampled YCbCr in separate planes or with a predictor");
        }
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

    boolean isSubsampled() {
        return across * down > 1;
    }

    /** Returns rows in which every pixel has its own three bytes. */
    Rows expand(Rows stored, int width) {
        int blockBytes = across * down + 2;
        byte[] blocks = new byte[Math.ceilDiv(width, across) * blockBytes];
        int[] y = {0};
        return row -> {
            int rowInBlock = y[0]++ % down;
            if (rowInBlock == 0) {
                stored.fill(blocks);
            }
            for (int x = 0; x < width; x++) {
                int block = x / across * blockBytes;
                row[3 * x] = blocks[block + rowInBlock * across + x % across];
                row[3 * x + 1] = blocks[block + blockBytes - 2];
                row[3 * x + 2] = blocks[block + blockBytes - 1];
            }
        };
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
