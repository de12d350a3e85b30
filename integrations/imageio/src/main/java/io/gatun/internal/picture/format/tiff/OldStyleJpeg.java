package io.gatun.internal.picture.format.tiff;

import static io.gatun.internal.picture.codec.Bytes.u16;
import static io.gatun.internal.picture.codec.Bytes.u8;
import static io.gatun.internal.picture.format.tiff.TiffColours.unsupported;

import io.gatun.bindings.decoders.decoders_h;
import io.gatun.internal.picture.codec.Bytes;
import io.gatun.internal.picture.codec.Canvas;
import io.gatun.internal.picture.codec.NativeBytes;
import io.gatun.internal.picture.codec.NativeDecoders;
import io.gatun.internal.picture.codec.Refusal;
import io.gatun.internal.picture.codec.TiffDirectory;
import io.gatun.internal.picture.codec.TiffDirectory.Tag;
import io.gatun.internal.picture.format.jpeg.JpegReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * TIFF 6's own JPEG compression, which scanners wrote. A strip may be bare codes, whose headers are in the first strip,
 * in a stream that a tag points to, or taken apart into tags. This makes a JPEG file of each strip or tile.
 */
final class OldStyleJpeg {
    private static final int MAX_TABLE_BYTES = 4 << 20;
    private static final int FRAME = 0xc0;
    private static final int HUFFMAN_TABLE = 0xc4;
    private static final int FIRST_RESTART = 0xd0;
    private static final int START_OF_IMAGE = 0xd8;
    private static final int QUANTISATION_TABLE = 0xdb;
    private static final int RESTART_INTERVAL = 0xdd;

    private final TiffDirectory tags;
    private final TiffTiles tiles;
    private final ByteBuffer file;
    private final long firstTile;
    private final int tileWidth;
    private boolean yCbCr;

    OldStyleJpeg(TiffDirectory tags, TiffTiles tiles) throws IOException {
        this.tags = tags;
        this.tiles = tiles;
        firstTile = tiles.start(0);
        tileWidth = tiles.width;
        file = tags.file.duplicate().order(ByteOrder.BIG_ENDIAN);
    }

    /** Paints the tile whose data lies from {@code start} up to {@code end} in the file. */
    void paint(Canvas tile, int start, int end) throws IOException {
        ByteArrayOutputStream jpeg = new ByteArrayOutputStream();
        jpeg.writeBytes(new byte[] {(byte) 0xff, (byte) START_OF_IMAGE});
        int image = find(START_OF_IMAGE, start, firstTile, tags.number(Tag.JPEG_STREAM, 0));
        int tablesEnd = image < 0 ? -1 : copyTables(jpeg, image + 2, tile.height());
        if (image < 0) {
            writeTables(jpeg, tile.height());
        }
        int scan = find(JpegReader.START_OF_SCAN, start, tablesEnd, firstTile);
        int codes = start;
        if (scan >= 0) {
            write(jpeg, JpegReader.START_OF_SCAN, segmentAt(scan));
            // A strip may start before, within or after the headers.
            codes = after(scan) > start && after(scan) <= end ? after(scan) : start;
        } else if (image < 0) {
            writeScanHeader(jpeg);
        } else {
            throw new IOException("the JPEG data has no scan header");
        }
        boolean restarts = markerAt(codes) >= FIRST_RESTART && markerAt(codes) < START_OF_IMAGE;
        codes += restarts ? 2 : 0;
        ByteBuffer data = Bytes.part(file, codes, endOfCodes(tile, start, end) - codes);
        tiles.spend(jpeg.size());
        try (NativeBytes bytes = NativeBytes.allocate((long) jpeg.size() + data.limit())) {
            MemorySegment stream = bytes.segment();
            MemorySegment.copy(jpeg.toByteArray(), 0, stream, ValueLayout.JAVA_BYTE, 0, jpeg.size());
            stream.asSlice(jpeg.size()).copyFrom(MemorySegment.ofBuffer(data));
            NativeDecoders.jpeg(
                    stream,
                    yCbCr ? decoders_h.GATUN_JPEG_RAW_YCBCR() : decoders_h.GATUN_JPEG_AS_MARKED(),
                    tiles.mostJpegPixels(),
                    tile);
        }
        // As in Pillow, the colours are those of an uncompressed TIFF file, not those of a JPEG file.
        if (yCbCr) {
            TiffYCbCr conversion = new TiffYCbCr(tags);
            tile.repaint(pixel -> conversion.rgb(pixel >> 16, pixel >> 8 & 255, pixel & 255));
        }
    }

    /** Some writers understate the length of a picture's one strip, but not that of the stream in which it lies. */
    private long endOfCodes(Canvas tile, int start, int end) throws IOException {
        long stream = tags.number(Tag.JPEG_STREAM, 0);
        long streamEnd = stream + tags.number(Tag.JPEG_STREAM_LENGTH, 0);
        boolean alone = tile.width() == tags.number(Tag.WIDTH, 0) && tile.height() == tags.number(Tag.HEIGHT, 0);
        return alone && stream <= start && streamEnd <= file.limit() ? Math.max(end, streamEnd) : end;
    }

    /** Returns the first of the places that has the marker, or -1. */
    private int find(int marker, long... places) {
        for (long place : places) {
            if (markerAt(place) == marker) {
                return (int) place;
            }
        }
        return -1;
    }

    private int markerAt(long at) {
        return at > 0 && at < file.limit() - 1 && u8(file, (int) at) == 0xff ? u8(file, (int) at + 1) : 0;
    }

    private int after(int segment) {
        return segment + 2 + u16(file, segment + 2);
    }

    private ByteBuffer segmentAt(int at) throws IOException {
        return Bytes.part(file, at + 4L, u16(file, at + 2) - 2);
    }

    /** Copies the segments before the scan's header, with a frame of one tile, and returns where they end. */
    private int copyTables(ByteArrayOutputStream jpeg, int from, int rows) throws IOException {
        int at = from;
        for (; JpegReader.hasSegment(markerAt(at)) && markerAt(at) != JpegReader.START_OF_SCAN; at = after(at)) {
            if (jpeg.size() > MAX_TABLE_BYTES) {
                throw new Refusal("its JPEG headers have more than the limit of " + MAX_TABLE_BYTES + " bytes");
            }
            ByteBuffer stored = segmentAt(at);
            ByteBuffer segment = ByteBuffer.allocate(stored.limit()).put(stored).flip();
            if (JpegReader.startsFrame(markerAt(at))) {
                // The tags often misname the channels, so the frame's own count and names decide.
                yCbCr = segment.get(5) == 3 && segment.get(6) != 'R';
                segment.putChar(1, (char) rows);
                if (tags.count(Tag.TILE_WIDTH) > 0) {
                    segment.putChar(3, (char) tileWidth);
                }
            }
            write(jpeg, markerAt(at), segment);
        }
        return at;
    }

    /** Each channel has tables of its own number. */
    private void writeTables(ByteArrayOutputStream jpeg, int rows) throws IOException {
        int channels = channels();
        yCbCr = channels == 3 && !isRgb();
        boolean declared = tags.count(Tag.YCBCR_SUBSAMPLING) > 0;
        long across = !yCbCr ? 1 : declared ? tags.numberAt(Tag.YCBCR_SUBSAMPLING, 0) : 2;
        long down = !yCbCr ? 1 : declared ? tags.numberAt(Tag.YCBCR_SUBSAMPLING, 1) : 2;
        ByteBuffer frame = ByteBuffer.allocate(6 + 3 * channels);
        frame.put((byte) 8).putChar((char) rows).putChar((char) tileWidth).put((byte) channels);
        for (int channel = 0; channel < channels; channel++) {
            frame.put(name(channel))
                    .put((byte) (channel == 0 ? across << 4 | down : 0x11))
                    .put((byte) channel);
            writeTable(
                    jpeg, QUANTISATION_TABLE, channel, Bytes.part(file, tags.numberAt(Tag.JPEG_Q_TABLES, channel), 64));
            writeTable(jpeg, HUFFMAN_TABLE, channel, huffmanTable(Tag.JPEG_DC_TABLES, channel));
            writeTable(jpeg, HUFFMAN_TABLE, 0x10 | channel, huffmanTable(Tag.JPEG_AC_TABLES, channel));
        }
        write(jpeg, FRAME, frame.flip());
        write(jpeg, RESTART_INTERVAL, ByteBuffer.allocate(2).putChar(0, (char)
                tags.number(Tag.JPEG_RESTART_INTERVAL, 0)));
    }

    private void writeScanHeader(ByteArrayOutputStream jpeg) throws IOException {
        ByteBuffer scan = ByteBuffer.allocate(4 + 2 * channels()).put((byte) channels());
        for (int channel = 0; channel < channels(); channel++) {
            scan.put(name(channel)).put((byte) (0x11 * channel));
        }
        write(jpeg, JpegReader.START_OF_SCAN, scan.put(new byte[] {0, 63, 0}).flip());
    }

    private int channels() throws IOException {
        long channels = tags.number(Tag.SAMPLES_PER_PIXEL, 1);
        if ((channels != 1 && channels != 3) || tags.number(Tag.JPEG_PROCESS, 1) != 1) {
            throw unsupported(
                    "old-style JPEG compression with its tables in tags, other than baseline grey or colour,");
        }
        return (int) channels;
    }

    private boolean isRgb() throws IOException {
        return tags.number(Tag.PHOTOMETRIC, 0) == TiffColours.RGB;
    }

    /** The decoder tells RGB from YCbCr by the channels' names. */
    private byte name(int channel) throws IOException {
        return (byte) (isRgb() ? "RGB".charAt(channel) : channel + 1);
    }

    /** A table has the count of codes of each length up to 16, and then their values. */
    private ByteBuffer huffmanTable(Tag tag, int channel) throws IOException {
        long at = tags.numberAt(tag, channel);
        ByteBuffer counts = Bytes.part(file, at, 16);
        int length = counts.limit();
        for (int i = 0; i < counts.limit(); i++) {
            length += u8(counts, i);
        }
        return Bytes.part(file, at, length);
    }

    private static void writeTable(ByteArrayOutputStream jpeg, int marker, int number, ByteBuffer table) {
        write(
                jpeg,
                marker,
                ByteBuffer.allocate(1 + table.limit())
                        .put((byte) number)
                        .put(table)
                        .flip());
    }

    private static void write(ByteArrayOutputStream jpeg, int marker, ByteBuffer body) {
        ByteBuffer segment = ByteBuffer.allocate(4 + body.limit());
        segment.put((byte) 0xff)
                .put((byte) marker)
                .putChar((char) (2 + body.limit()))
                .put(body);
        jpeg.writeBytes(segment.array());
    }
}
