package io.gatun.internal.picture.format.png;

import static io.gatun.internal.picture.codec.Bytes.u8;

import io.gatun.internal.geometry.Orientation;
import io.gatun.internal.picture.codec.Bytes;
import io.gatun.internal.picture.codec.Canvas;
import io.gatun.internal.picture.codec.Codec;
import io.gatun.internal.picture.codec.Deflate;
import io.gatun.internal.picture.codec.FormatReader;
import io.gatun.internal.picture.codec.NativeBytes;
import io.gatun.internal.picture.codec.RowPainter;
import io.gatun.internal.picture.codec.Rows;
import io.gatun.internal.picture.codec.Samples;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Reads PNG. Of an animation, it reads the picture that a still viewer shows. */
public final class PngReader implements FormatReader {
    public static final Codec CODEC = new Codec("PNG", "\\x89PNG\r\n\\x1a\n(?!....CgBI)", PngReader::new);

    /** The pixels of one pass: every {@code across}th from column x, in every {@code down}th row from y. */
    private record Pass(int x, int y, int across, int down) {
        static final Pass ALL = new Pass(0, 0, 1, 1);
    }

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
    private final Orientation orientation;

    PngReader(ByteBuffer file) throws IOException {
        this.file = file;
        Chunks chunks = new Chunks(file);
        if (!chunks.advance() || chunks.name() != Chunks.HEADER) {
            throw new IOException("the first chunk is not the header");
        }
        header = Bytes.part(chunks.data(), 0, 13);
        orientation = PngNotes.orientation(file);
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
        return orientation;
    }

    @Override
    public long workingBytes() {
        // Each pass's row has a byte for its filter, and may end in a part of a byte.
        long inflated = ((long) width() * Math.max(channels(), 1) * u8(header, 8) / 8 + 4) * height();
        return FormatReader.super.workingBytes() + Math.clamp(inflated, 0, Deflate.MOST_AT_ONCE);
    }

    @Override
    public void paint(Canvas canvas) throws IOException {
        try (NativeBytes joined = NativeBytes.allocate(file.limit())) {
            ByteBuffer data = joined.buffer();
            ByteBuffer palette = file.slice(0, 0);
            ByteBuffer transparency = palette;
            for (Chunks chunks = new Chunks(file); chunks.advance(); ) {
                if (chunks.name() == Chunks.DATA) {
                    data.put(chunks.data());
                } else if (chunks.name() == Chunks.HEADER) {
                    chunks.checkedData();
                } else if (chunks.name() == Chunks.PALETTE) {
                    palette = chunks.checkedData();
                } else if (chunks.name() == Chunks.TRANSPARENCY
                        && canvas.backdrop().blends()) {
                    transparency = chunks.data();
                }
            }
            PngColours colours = new PngColours(u8(header, 9), depths(), palette, transparency);
            List<Pass> passes = u8(header, 12) == 0 ? List.of(Pass.ALL) : INTERLACED;
            try (Rows rows = inflate(data.flip(), passes, canvas)) {
                for (Pass pass : passes) {
                    paint(canvas, pass, rows, colours);
                }
            }
        }
    }

    /** The data is trusted if its own checksum is right, or else those of its chunks. */
    private Rows inflate(ByteBuffer data, List<Pass> passes, Canvas canvas) throws IOException {
        long bytes = 0;
        for (Pass pass : passes) {
            bytes += pass.x < width() ? (long) rowBytes(pass) * Math.ceilDiv(height() - pass.y, pass.down) : 0;
        }
        // A file that is only being checked gets no memory for all that it declares.
        Rows rows = canvas.wanted().pixels() == 0 ? null : Deflate.atOnce(data, bytes);
        for (Chunks chunks = new Chunks(file);
                rows == null && !canvas.backdrop().forgiving() && chunks.advance(); ) {
            if (chunks.name() == Chunks.DATA) {
                chunks.checkedData();
            }
        }
        return rows == null ? Deflate.unchecked(data) : rows;
    }

    private int channels() {
        return switch (u8(header, 9)) {
            case 0, PngColours.INDEXED -> 1;
            case 2 -> 3;
            case 4 -> 2;
            case 6 -> 4;
            default -> 0;
        };
    }

    private int rowBytes(Pass pass) throws IOException {
        return 1
                + Rows.length(
                        (long) Math.ceilDiv(width() - pass.x, pass.across) * channels() * u8(header, 8), file.limit());
    }

    private int[] depths() throws IOException {
        int bits = u8(header, 8);
        int type = u8(header, 9);
        int channels = channels();
        if (channels == 0
                || Integer.bitCount(bits) != 1
                || bits > (type == PngColours.INDEXED ? 8 : 16)
                || header.getChar(10) != 0) {
            throw new IOException("the header is invalid: colour type " + type + " with " + bits + " bits");
        }
        int[] depths = new int[channels];
        Arrays.fill(depths, bits);
        return depths;
    }

    private void paint(Canvas canvas, Pass pass, Rows rows, PngColours colours) throws IOException {
        int pixels = Math.ceilDiv(width() - pass.x, pass.across);
        int pixelBytes = Math.ceilDiv(channels() * u8(header, 8), 8);
        byte[] row = new byte[rowBytes(pass)];
        byte[] above = new byte[row.length];
        RowPainter painter = pass.across == 1 ? colours.painter(pixels, canvas.backdrop()) : null;
        Samples samples = colours.samples(painter != null || canvas.wanted().pixels() == 0 ? 0 : pixels);
        for (int y = pass.y; pixels > 0 && y < height(); y += pass.down) {
            rows.fill(row);
            Filters.undo(row, above, pixelBytes);
            if (painter != null) {
                painter.paint(canvas, y, row, 1);
            } else if (canvas.wants(y)) {
                samples.unpack(row, 1, 0, 1);
                canvas.putRow(y, pass.x, pass.across, colours.of(samples));
            }
            byte[] spare = above;
            above = row;
            row = spare;
        }
    }
}
