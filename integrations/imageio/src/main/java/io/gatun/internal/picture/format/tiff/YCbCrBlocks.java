package io.gatun.internal.picture.format.tiff;

import io.gatun.internal.picture.codec.Rows;
import io.gatun.internal.picture.codec.TiffDirectory;
import io.gatun.internal.picture.codec.TiffDirectory.Tag;
import java.io.IOException;
import java.util.Arrays;

/** How TIFF stores YCbCr outside JPEG: a block of pixels has their brightnesses and then one Cb and Cr for them all. */
final class YCbCrBlocks {
    private final int across;
    private final int down;

    YCbCrBlocks(TiffDirectory tags, int[] depths) throws IOException {
        boolean declared = tags.count(Tag.YCBCR_SUBSAMPLING) > 0;
        across = Math.clamp(declared ? tags.numberAt(Tag.YCBCR_SUBSAMPLING, 0) : 2, 0, 5);
        down = Math.clamp(declared ? tags.numberAt(Tag.YCBCR_SUBSAMPLING, 1) : 2, 0, 5);
        if (!Arrays.equals(depths, new int[] {8, 8, 8}) || Integer.bitCount(across * down) != 1) {
            throw TiffColours.unsupported("YCbCr other than 3 bytes with a subsampling of 1, 2 or 4");
        }
        if (isSubsampled() && (tags.number(Tag.PLANAR_CONFIGURATION, 1) != 1 || tags.number(Tag.PREDICTOR, 1) != 1)) {
            throw TiffColours.unsupported("subsampled YCbCr in separate planes or with a predictor");
        }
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
}
