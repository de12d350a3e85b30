package io.gatun.internal.picture.format.tiff;

import io.gatun.internal.picture.codec.Bytes;
import io.gatun.internal.picture.codec.FormatReader;
import io.gatun.internal.picture.codec.Refusal;
import io.gatun.internal.picture.codec.TiffDirectory;
import io.gatun.internal.picture.codec.TiffDirectory.Tag;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Where a TIFF file's tiles are, for one reading of it. A strip counts as a tile that is as wide as the picture. Tiles may
 * share their data, so this also bounds what they read in all.
 */
final class TiffTiles {
    private static final long SPARE_PIXELS = 16 << 20;
    private static final long SPARE_BYTES = 16 << 20;
    private static final long MAX_ROW_SAMPLES = 4L * FormatReader.MAX_SIDE;

    /** Setting up a decoder for a tile takes about as long as reading this much. */
    private static final long SET_UP_BYTES = 1024;

    final int width;
    final int height;
    final int across;
    final int count;

    private final TiffDirectory tags;
    private final long rawBytes;
    private long allowance;

    TiffTiles(TiffDirectory tags, int pictureWidth, int pictureHeight, int[] depths) throws IOException {
        this.tags = tags;
        boolean tiled = tags.count(Tag.TILE_WIDTH) > 0;
        long stripRows = tags.number(Tag.ROWS_PER_STRIP, 0);
        width = tiled ? size(tags, Tag.TILE_WIDTH) : pictureWidth;
        height = tiled
                ? size(tags, Tag.TILE_LENGTH)
                : stripRows <= 0 ? pictureHeight : (int) Math.min(stripRows, pictureHeight);
        across = Math.ceilDiv(pictureWidth, width);
        long down = Math.ceilDiv(pictureHeight, height);
        long pixels = (long) pictureWidth * pictureHeight;
        if ((double) across * width * down * height > 4.0 * pixels + SPARE_PIXELS) {
            throw new Refusal("its tiles of " + width + " x " + height + " hold far more pixels than the picture");
        }
        if ((long) width * Math.max(depths.length, 4) > MAX_ROW_SAMPLES) {
            throw new Refusal(
                    "has rows of " + width + " pixels with " + depths.length + " samples each; the limits are "
                            + FormatReader.MAX_SIDE + " pixels and " + MAX_ROW_SAMPLES + " samples");
        }
        count = Math.clamp(across * down, 0, Integer.MAX_VALUE);
        long pixelBytes = Math.ceilDiv(Arrays.stream(depths).sum(), 8);
        // Subsampled colour is stored in whole blocks of up to four pixels each way.
        rawBytes = (width + 3L) * (height + 3L) * pixelBytes;
        allowance = 2L * tags.file.limit()
                + 4 * pixelBytes * pixels
                + SET_UP_BYTES * depths.length * pictureHeight
                + SPARE_BYTES;
    }

    static int size(TiffDirectory tags, Tag tag) throws IOException {
        long size = tags.numberAt(tag, 0);
        if (size < 1 || size > Integer.MAX_VALUE) {
            throw new IOException(tag + " is " + size);
        }
        return (int) size;
    }

    /** A tile's JPEG may be padded, but must not get round the limit on the picture's size. */
    long mostJpegPixels() {
        return 4 * (width + 16L) * (height + 16L);
    }

    long start(long tile) throws IOException {
        return tags.numberAt(tags.count(Tag.TILE_OFFSETS) > 0 ? Tag.TILE_OFFSETS : Tag.STRIP_OFFSETS, tile);
    }

    /** Returns as much of a tile as the file has. Its decoder notices what is missing. */
    ByteBuffer data(long tile, boolean compressed) throws IOException {
        Tag counts = tags.count(Tag.TILE_OFFSETS) > 0 ? Tag.TILE_BYTE_COUNTS : Tag.STRIP_BYTE_COUNTS;
        long start = start(tile);
        if (start == 0) {
            throw new EOFException("strip or tile " + tile + " is missing");
        }
        long rest = tags.file.limit() - start;
        // A file of one strip may leave out its length, or give it as 0.
        long declared = tags.count(counts) <= 1 && tags.number(counts, 0) == 0 ? rest : tags.numberAt(counts, tile);
        ByteBuffer data =
                Bytes.part(tags.file, start, Math.min(declared, compressed ? rest : Math.min(rest, rawBytes)));
        spend(SET_UP_BYTES + data.limit());
        return data;
    }

    void spend(long bytes) throws Refusal {
        allowance -= bytes;
        if (allowance < 0) {
            throw new Refusal("its tiles are far too many for the picture, or read the same data over and over");
        }
    }
}
