package io.gatun.internal.picture.format.png;

import static io.gatun.internal.picture.codec.Bytes.u32;
import static io.gatun.internal.picture.codec.Bytes.u8;

import io.gatun.internal.geometry.Orientation;
import io.gatun.internal.picture.codec.Bytes;
import io.gatun.internal.picture.codec.Canvas;
import io.gatun.internal.picture.codec.Channels;
import io.gatun.internal.picture.codec.Codec;
import io.gatun.internal.picture.codec.Deflate;
import io.gatun.internal.picture.codec.FormatReader;
import io.gatun.internal.picture.codec.OrientationNotes;
import io.gatun.internal.picture.codec.Rows;
import io.gatun.internal.picture.codec.Samples;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;

/** Reads PNG. Of an animation, it reads the picture that a still viewer shows. */
public final class PngReader implements FormatReader {
    public static final Codec CODEC = new Codec("PNG", "\\x89PNG\r\n\\x1a\n", PngReader::new);

    private static final int SIGNATURE_BYTES = 8;
    private static final int PALETTE = 3;
    private static final int MAX_TEXT_BYTES = 1 << 20;
    private static final String XMP = "XML:com.adobe.xmp\0";
    private static final String HEX_EXIF = "Raw profile type exif\0";
    private static final String RAW_EXIF = "exif\0";

    /** The pixels of one pass: every {@code across}th from column x, in every {@code down}th row from y. */
    private record Pass(int x, int y, int across, int down) {}

    private static final List<Pass> INTERLACED = List.of(
            new Pass(0, 0, 8, 8),
            new Pass(4, 0, 8, 8),
            new Pass(0, 4, 4, 8),
            new Pass(2, 0, 4, 4),
            new Pass(0, 2, 2, 4),
            new Pass(1, 0, 2, 2),
            new Pass(0, 1, 1, 2));

    private final ByteBuffer file;
    private final ByteBuffer header;
    private final OrientationNotes notes = new OrientationNotes();

    PngReader(ByteBuffer file) throws IOException {
        this.file = file;
        if (!Bytes.has(file, SIGNATURE_BYTES + 4, "IHDR")) {
            throw new IOException("the first chunk is not the header");
        }
        header = Bytes.part(file, SIGNATURE_BYTES + 8, 13);
        // The eXIf chunk overrules EXIF in text.
        for (ByteBuffer chunk : chunks("eXIf")) {
            notes.exif(Bytes.from(chunk, 4));
        }
        for (ByteBuffer chunk : chunks("tEXt", "zTXt", "iTXt")) {
            try {
                readText(chunk);
            } catch (IOException | IndexOutOfBoundsException | IllegalArgumentException broken) {
                // The pixels are as good without it.
            }
        }
    }

    /** Returns the chunks of some kinds, each with its name. The end chunk may be missing. */
    private List<ByteBuffer> chunks(String... names) throws IOException {
        List<ByteBuffer> found = new ArrayList<>();
        for (int at = SIGNATURE_BYTES; file.limit() - at >= 8 && !Bytes.has(file, at + 4, "IEND"); ) {
            int length = Bytes.part(file, at, 12 + u32(file, at)).limit() - 8;
            ByteBuffer chunk = file.slice(at + 4, length);
            String name = Bytes.text(chunk.slice(0, 4));
            if (Arrays.asList(names).contains(name)) {
                CRC32 crc = new CRC32();
                crc.update(chunk.duplicate());
                // Chunks whose name starts in lower case do not affect the pixels.
                if (Character.isUpperCase(name.charAt(0)) && crc.getValue() != u32(file, at + 4 + length)) {
                    throw new IOException("the chunk at byte " + at + " fails its checksum");
                }
                found.add(chunk);
            }
            at += length + 8;
        }
        return found;
    }

    private void readText(ByteBuffer chunk) throws IOException {
        if (Bytes.has(chunk, 4, XMP)) {
            notes.xmp(text(chunk, XMP));
        } else if (Bytes.has(chunk, 4, RAW_EXIF)) {
            notes.exif(text(chunk, RAW_EXIF));
        } else if (Bytes.has(chunk, 4, HEX_EXIF)) {
            // ImageMagick writes an empty line, a name and a length before the digits.
            String digits = Bytes.text(text(chunk, HEX_EXIF)).split("\n", 4)[3].replaceAll("\\s", "");
            notes.exif(ByteBuffer.wrap(HexFormat.of().parseHex(digits)));
        }
    }

    private static ByteBuffer text(ByteBuffer chunk, String keyword) throws IOException {
        int at = 4 + keyword.length();
        boolean compressed = Bytes.has(chunk, 0, "zTXt");
        if (Bytes.has(chunk, 0, "iTXt")) {
            compressed = u8(chunk, at) != 0;
            // A language and a translated keyword follow, each ended by a zero.
            at += 2;
            for (int zeros = 0; zeros < 2; at++) {
                zeros += u8(chunk, at) == 0 ? 1 : 0;
            }
        } else if (compressed) {
            at++;
        }
        if (!compressed) {
            return Bytes.from(chunk, at);
        }
        try (Deflate stream = new Deflate(List.of(Bytes.from(chunk, at)))) {
            byte[] text = new byte[MAX_TEXT_BYTES];
            return ByteBuffer.wrap(text, 0, stream.read(text));
        }
    }

    @Override
    public int width() {
        return header.getInt(0);
    }

    @Override
    public int height() {
        return header.getInt(4);
    }

    @Override
    public Orientation orientation() {
        return notes.orientation();
    }

    @Override
    public void paint(Canvas canvas) throws IOException {
        List<ByteBuffer> data = new ArrayList<>();
        int[] palette = {};
        for (ByteBuffer chunk : chunks("IHDR", "PLTE", "IDAT")) {
            if (Bytes.has(chunk, 0, "IDAT")) {
                data.add(Bytes.from(chunk, 4));
            } else if (Bytes.has(chunk, 0, "PLTE")) {
                palette = Bytes.palette(Bytes.from(chunk, 4));
            }
        }
        if (u8(header, 9) == PALETTE && palette.length == 0) {
            throw new IOException("the palette is missing");
        }
        try (Rows rows = new Deflate(data)) {
            for (Pass pass : u8(header, 12) == 0 ? List.of(new Pass(0, 0, 1, 1)) : INTERLACED) {
                paint(canvas, pass, rows, palette);
            }
        }
    }

    private int[] depths() throws IOException {
        int bits = u8(header, 8);
        int type = u8(header, 9);
        int channels = switch (type) {
            case 0, PALETTE -> 1;
            case 2 -> 3;
            case 4 -> 2;
            case 6 -> 4;
            default -> 0;
        };
        if (channels == 0
                || Integer.bitCount(bits) != 1
                || bits > (type == PALETTE ? 8 : 16)
                || header.getChar(10) != 0) {
            throw new IOException("the header is invalid: colour type " + type + " with " + bits + " bits");
        }
        int[] depths = new int[channels];
        Arrays.fill(depths, bits);
        return depths;
    }

    private void paint(Canvas canvas, Pass pass, Rows rows, int[] palette) throws IOException {
        int[] depths = depths();
        int pixelBits = depths.length * depths[0];
        int pixels = Math.ceilDiv(width() - pass.x, pass.across);
        int length = 1 + Rows.length((long) pixels * pixelBits, file.limit());
        byte[] row = new byte[length];
        byte[] above = new byte[length];
        Samples samples = new Samples(canvas.wanted().right() == 0 ? 0 : pixels, depths, ByteOrder.BIG_ENDIAN);
        Channels channels = depths.length < 3 ? Channels.GREY : Channels.RGB;
        for (int y = pass.y; pixels > 0 && y < height(); y += pass.down) {
            rows.fill(row);
            unfilter(row, above, Math.ceilDiv(pixelBits, 8));
            if (canvas.wants(y)) {
                samples.unpack(row, 1, 0, 1);
                boolean indexed = u8(header, 9) == PALETTE;
                canvas.putRow(
                        y, pass.x, pass.across, indexed ? samples.colours(palette) : samples.colours(channels, false));
            }
            byte[] spare = above;
            above = row;
            row = spare;
        }
    }

    /** A row's first byte says how the others were predicted from the pixels to the left and above. */
    private static void unfilter(byte[] row, byte[] above, int pixelBytes) throws IOException {
        int filter = row[0] & 255;
        if (filter > 4) {
            throw new IOException("a row has the filter " + filter + "; expected 0 to 4");
        }
        for (int i = 1; filter != 0 && i < row.length; i++) {
            int left = i > pixelBytes ? row[i - pixelBytes] & 255 : 0;
            int up = above[i] & 255;
            row[i] += (byte)
                    switch (filter) {
                        case 1 -> left;
                        case 2 -> up;
                        case 3 -> (left + up) >> 1;
                        default -> paeth(left, up, i > pixelBytes ? above[i - pixelBytes] & 255 : 0);
                    };
        }
    }

    /** Returns the neighbour that is nearest to {@code left + up - corner}. */
    private static int paeth(int left, int up, int corner) {
        int fromLeft = Math.abs(up - corner);
        int fromUp = Math.abs(left - corner);
        int fromCorner = Math.abs(left + up - 2 * corner);
        int nearer = fromLeft <= fromUp ? left : up;
        return Math.min(fromLeft, fromUp) <= fromCorner ? nearer : corner;
    }
}
