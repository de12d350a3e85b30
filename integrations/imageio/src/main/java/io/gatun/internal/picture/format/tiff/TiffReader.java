package io.gatun.internal.picture.format.tiff;

import static io.gatun.internal.picture.format.tiff.TiffColours.unsupported;

import io.gatun.internal.geometry.Orientation;
import io.gatun.internal.picture.codec.Bytes;
import io.gatun.internal.picture.codec.Canvas;
import io.gatun.internal.picture.codec.Codec;
import io.gatun.internal.picture.codec.Deflate;
import io.gatun.internal.picture.codec.FormatReader;
import io.gatun.internal.picture.codec.Lzw;
import io.gatun.internal.picture.codec.NativeDecoders;
import io.gatun.internal.picture.codec.OrientationNotes;
import io.gatun.internal.picture.codec.Rows;
import io.gatun.internal.picture.codec.Samples;
import io.gatun.internal.picture.codec.TiffDirectory;
import io.gatun.internal.picture.codec.TiffDirectory.Tag;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads a TIFF file's first picture. A strip counts as a tile that is as wide as the picture. */
public final class TiffReader implements FormatReader {
    public static final Codec CODEC = new Codec("TIFF", "II[*+]\0(?!....CR\2)|MM\0[*+]", TiffReader::new);

    private enum Compression {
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
    private final int tileWidth;
    private final int tileHeight;
    private final Compression compression;
    private final TiffColours colours;
    private final int planes;
    private final boolean predicted;

    TiffReader(ByteBuffer file) throws IOException {
        tags = new TiffDirectory(file);
        if (!tags.whole) {
            throw new EOFException("the file ends within its directory of tags");
        }
        width = size(Tag.WIDTH);
        height = size(Tag.HEIGHT);
        boolean tiled = tags.count(Tag.TILE_WIDTH) > 0;
        long stripRows = tags.number(Tag.ROWS_PER_STRIP, 0);
        tileWidth = tiled ? size(Tag.TILE_WIDTH) : width;
        tileHeight = tiled ? size(Tag.TILE_LENGTH) : stripRows <= 0 ? height : (int) Math.min(stripRows, height);
        compression = Compression.of(tags.number(Tag.COMPRESSION, 1));
        colours = new TiffColours(tags, compression.isJpeg());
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

    private int size(Tag tag) throws IOException {
        long size = tags.numberAt(tag, 0);
        if (size < 1 || size > Integer.MAX_VALUE) {
            throw new IOException(tag + " is " + size);
        }
        return (int) size;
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
        return compression.isFax() ? height / 8 : FormatReader.super.fewestBytes();
    }

    /** A tile's JPEG may be progressive, and then libjpeg keeps two bytes for every sample. */
    @Override
    public long workingBytes() {
        long columns = tileWidth;
        long coefficients = compression.isJpeg()
                ? (Math.min(columns, 1 << 16) + 32) * (Math.min(tileHeight, 1 << 16) + 32) * Short.BYTES
                : 0;
        return TABLE_BYTES
                + Math.max(ROW_BYTES_PER_PIXEL, 8L * colours.depths.length) * columns
                + coefficients * colours.depths.length;
    }

    @Override
    public void paint(Canvas canvas) throws IOException {
        int across = Math.ceilDiv(width, tileWidth);
        int tiles = across * Math.ceilDiv(height, tileHeight);
        for (int tile = 0; tile < tiles; tile++) {
            Canvas part = canvas.part(tile % across * tileWidth, tile / across * tileHeight, tileWidth, tileHeight);
            if (compression == Compression.JPEG) {
                paintJpeg(part, data(tile));
                continue;
            }
            if (compression == Compression.OLD_STYLE_JPEG) {
                int length = data(tile).limit();
                new OldStyleJpeg(tags, start(0), tileWidth).paint(part, (int) start(tile), (int) start(tile) + length);
                continue;
            }
            List<Rows> sources = new ArrayList<>();
            try {
                for (long plane = 0; plane < planes; plane++) {
                    // A sparse file leaves out extra planes that hold nothing.
                    boolean spare = plane >= colours.planesUsed() && start(plane * tiles + tile) == 0;
                    sources.add(spare ? _ -> {} : rows(data(plane * tiles + tile)));
                }
                paintRows(part, sources);
            } finally {
                sources.forEach(Rows::close);
            }
        }
    }

    private long start(long tile) throws IOException {
        return tags.numberAt(tags.count(Tag.TILE_OFFSETS) > 0 ? Tag.TILE_OFFSETS : Tag.STRIP_OFFSETS, tile);
    }

    private ByteBuffer data(long tile) throws IOException {
        Tag counts = tags.count(Tag.TILE_OFFSETS) > 0 ? Tag.TILE_BYTE_COUNTS : Tag.STRIP_BYTE_COUNTS;
        long start = start(tile);
        if (start == 0) {
            throw new EOFException("strip or tile " + tile + " is missing");
        }
        long rest = tags.file.limit() - start;
        // A file of one strip may leave out its length, or give it as 0.
        long length = tags.count(counts) <= 1 && tags.number(counts, 0) == 0 ? rest : tags.numberAt(counts, tile);
        // Some writers round up the length of uncompressed data.
        return Bytes.part(tags.file, start, compression == Compression.NONE ? Math.min(length, rest) : length);
    }

    private Rows rows(ByteBuffer stored) throws IOException {
        ByteBuffer data = tags.number(Tag.FILL_ORDER, 1) == 2 ? withBitsReversed(stored) : stored;
        boolean twoDimensional = (tags.number(Tag.GROUP_3_OPTIONS, 0) & 1) != 0;
        return switch (compression) {
            case FAX_RUNS -> new Fax(data, Fax.Kind.BYTE_ALIGNED_RUNS, tileWidth);
            case FAX_3 ->
                new Fax(data, twoDimensional ? Fax.Kind.GROUP_3_TWO_DIMENSIONAL : Fax.Kind.GROUP_3, tileWidth);
            case FAX_4 -> new Fax(data, Fax.Kind.GROUP_4, tileWidth);
            case LZW -> Lzw.ofTiff(data);
            case DEFLATE -> new Deflate(List.of(data));
            case PACK_BITS -> new PackBits(data);
            default -> data::get;
        };
    }

    private static ByteBuffer withBitsReversed(ByteBuffer data) {
        byte[] reversed = new byte[data.limit()];
        for (int i = 0; i < reversed.length; i++) {
            reversed[i] = (byte) (Integer.reverse(data.get(i)) >> 24);
        }
        return ByteBuffer.wrap(reversed);
    }

    private void paintRows(Canvas tile, List<Rows> sources) throws IOException {
        int[] depths = colours.depths;
        long fileBytes = tags.file.limit();
        int wholeRow = Rows.length((long) tileWidth * Arrays.stream(depths).sum(), fileBytes);
        byte[][] rows = new byte[planes][];
        for (int plane = 0; plane < planes; plane++) {
            rows[plane] = new byte[planes == 1 ? wholeRow : Rows.length((long) tileWidth * depths[plane], fileBytes)];
        }
        YCbCrBlocks blocks = colours.blocks;
        List<Rows> pixels = blocks != null && blocks.isSubsampled()
                ? List.of(blocks.expand(sources.getFirst(), tileWidth))
                : sources;
        Samples samples = new Samples(tile.wanted().right(), depths, tags.file.order());
        for (int y = 0; y < tile.height(); y++) {
            for (int plane = 0; plane < planes; plane++) {
                pixels.get(plane).fill(rows[plane]);
                samples.unpack(rows[plane], 0, plane, planes);
            }
            if (predicted) {
                samples.accumulate();
            }
            tile.putRow(y, colours.of(samples));
        }
    }

    /** The tiles may share tables, which are a stream of their own. Its end marker and the tile's start marker go. */
    private void paintJpeg(Canvas tile, ByteBuffer data) throws IOException {
        MemorySegment tables = MemorySegment.ofBuffer(tags.bytes(Tag.JPEG_TABLES));
        MemorySegment scans = MemorySegment.ofBuffer(data);
        long shared = Math.max(tables.byteSize() - 2, 0);
        long skipped = shared > 0 ? 2 : 0;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment stream = arena.allocate(shared + scans.byteSize() - skipped);
            stream.copyFrom(tables.asSlice(0, shared));
            stream.asSlice(shared).copyFrom(scans.asSlice(skipped));
            NativeDecoders.jpeg(stream, colours.inJpeg(), tile);
        }
    }
}
