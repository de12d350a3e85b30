package io.gatun.internal.picture.format.tiff;

import static io.gatun.internal.picture.format.tiff.TiffColours.unsupported;

import io.gatun.internal.geometry.Orientation;
import io.gatun.internal.picture.codec.Canvas;
import io.gatun.internal.picture.codec.Codec;
import io.gatun.internal.picture.codec.Deflate;
import io.gatun.internal.picture.codec.FormatReader;
import io.gatun.internal.picture.codec.NativeBytes;
import io.gatun.internal.picture.codec.NativeDecoders;
import io.gatun.internal.picture.codec.OrientationNotes;
import io.gatun.internal.picture.codec.TiffDirectory;
import io.gatun.internal.picture.codec.TiffDirectory.Tag;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Reads a TIFF file's first picture. */
public final class TiffReader implements FormatReader {
    public static final Codec CODEC = new Codec("TIFF", "II[*+]\0(?!....CR\2)|MM\0[*+]", TiffReader::new);

    enum Compression {
        NONE,
        FAX_RUNS,
        FAX_3,
        FAX_4,
        LZW,
        OLD_STYLE_JPEG,
        JPEG,
        DEFLATE,
        PACK_BITS;

        static Compression of(long number) throws IOException {
            return switch ((int) number) {
                case 1 -> NONE;
                case 2 -> FAX_RUNS;
                case 3 -> FAX_3;
                case 4 -> FAX_4;
                case 5 -> LZW;
                case 6 -> OLD_STYLE_JPEG;
                case 7 -> JPEG;
                case 8, 32946 -> DEFLATE;
                case 32773 -> PACK_BITS;
                case 34712 -> throw unsupported("JPEG 2000 compression");
                case 34925 -> throw unsupported("LZMA compression");
                case 50000 -> throw unsupported("Zstandard compression");
                case 50001 -> throw unsupported("WebP compression");
                default -> throw unsupported("the compression " + number);
            };
        }

        boolean isJpeg() {
            return this == OLD_STYLE_JPEG || this == JPEG;
        }

        boolean isFax() {
            return this == FAX_RUNS || this == FAX_3 || this == FAX_4;
        }
    }

    private final TiffDirectory tags;
    private final Orientation orientation;
    private final int width;
    private final int height;
    private final TiffTiles tiles;
    private final Compression compression;
    private final TiffColours colours;
    private final int planes;
    private final boolean predicted;

    TiffReader(ByteBuffer file) throws IOException {
        tags = new TiffDirectory(file);
        if (!tags.whole) {
            throw new EOFException("the file ends within its directory of tags");
        }
        width = TiffTiles.size(tags, Tag.WIDTH);
        height = TiffTiles.size(tags, Tag.HEIGHT);
        compression = Compression.of(tags.number(Tag.COMPRESSION, 1));
        colours = new TiffColours(tags, compression.isJpeg());
        tiles = new TiffTiles(tags, width, height, colours.depths);
        planes = tags.number(Tag.PLANAR_CONFIGURATION, 1) == 2 ? colours.depths.length : 1;
        boolean predicts = compression == Compression.LZW || compression == Compression.DEFLATE;
        long predictor = predicts ? tags.number(Tag.PREDICTOR, 1) : 1;
        predicted = predictor == 2;
        if (predictor > 2) {
            throw unsupported("the predictor " + predictor);
        }
        if (compression.isFax() && !Arrays.equals(colours.depths, new int[] {1})) {
            throw unsupported("fax compression with more than one bit a pixel");
        }
        if (compression.isJpeg() && planes > 1) {
            throw unsupported("JPEG compression in separate planes");
        }
        if (compression.isJpeg()) {
            colours.requireJpegKind();
        }
        OrientationNotes notes = new OrientationNotes();
        notes.exif(tags);
        notes.xmp(tags.bytes(Tag.XMP));
        orientation = notes.orientation();
    }

    @Override
    public int width() {
        return width;
    }

    @Override
    public int height() {
        return height;
    }

    @Override
    public Orientation orientation() {
        return orientation;
    }

    /** A blank page takes a bit for each row. */
    @Override
    public long fewestBytes() {
        return Math.min(FormatReader.super.fewestBytes(), compression.isFax() ? height / 8 : Long.MAX_VALUE);
    }

    /** A tile's JPEG may be progressive, and then libjpeg keeps two bytes for every sample. Deflate gives a whole tile. */
    @Override
    public long workingBytes() {
        long samples = (tiles.width + 32L) * (tiles.height + 32L) * colours.depths.length;
        long whole = compression.isJpeg()
                ? samples * Short.BYTES
                : compression == Compression.DEFLATE
                        ? Math.min(
                                samples
                                        * Math.ceilDiv(
                                                Arrays.stream(colours.depths)
                                                        .max()
                                                        .orElseThrow(),
                                                8),
                                planes * Deflate.MOST_AT_ONCE)
                        : 0;
        return TABLE_BYTES + Math.max(ROW_BYTES_PER_PIXEL, 8L * colours.depths.length) * tiles.width + whole;
    }

    @Override
    public void paint(Canvas canvas) throws IOException {
        TiffTiles read = new TiffTiles(tags, width, height, colours.depths);
        TiffRows rows = compression.isJpeg()
                ? null
                : new TiffRows(tags, read, compression, colours, planes, predicted, canvas.backdrop());
        for (int tile = 0; tile < read.count; tile++) {
            Canvas part = canvas.part(
                    tile % read.across * read.width, tile / read.across * read.height, read.width, read.height);
            if (rows != null) {
                rows.paint(part, tile);
            } else if (compression == Compression.JPEG) {
                paintJpeg(part, read, tile);
            } else {
                int start = (int) read.start(tile);
                new OldStyleJpeg(tags, read)
                        .paint(part, start, start + read.data(tile, true).limit());
            }
        }
    }

    /** The tiles may share tables, which are a stream of their own. Its end marker and the tile's start marker go. */
    private void paintJpeg(Canvas part, TiffTiles read, int tile) throws IOException {
        MemorySegment tables = MemorySegment.ofBuffer(tags.bytes(Tag.JPEG_TABLES));
        MemorySegment scans = MemorySegment.ofBuffer(read.data(tile, true));
        long shared = Math.max(tables.byteSize() - 2, 0);
        long skipped = shared > 0 ? 2 : 0;
        read.spend(shared);
        try (NativeBytes stream =
                NativeBytes.allocate(shared + scans.asSlice(skipped).byteSize())) {
            stream.segment().copyFrom(tables.asSlice(0, shared));
            stream.segment().asSlice(shared).copyFrom(scans.asSlice(skipped));
            NativeDecoders.jpeg(stream.segment(), colours.inJpeg(), read.mostJpegPixels(), part);
        }
    }
}
