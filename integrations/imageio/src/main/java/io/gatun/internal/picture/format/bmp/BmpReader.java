package io.gatun.internal.picture.format.bmp;

import static io.gatun.internal.picture.codec.Bytes.u16;
import static io.gatun.internal.picture.codec.Bytes.u32;
import static io.gatun.internal.picture.codec.Bytes.u8;

import io.gatun.internal.picture.codec.Backdrop;
import io.gatun.internal.picture.codec.Bytes;
import io.gatun.internal.picture.codec.Canvas;
import io.gatun.internal.picture.codec.Channels;
import io.gatun.internal.picture.codec.Codec;
import io.gatun.internal.picture.codec.FormatReader;
import io.gatun.internal.picture.codec.RowPainter;
import io.gatun.internal.picture.codec.Rows;
import io.gatun.internal.picture.format.jpeg.JpegReader;
import io.gatun.internal.picture.format.png.PngReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Reads the bitmaps of Windows and OS/2. */
public final class BmpReader implements FormatReader {
    public static final Codec CODEC = new Codec("BMP", "BM", BmpReader::open);

    private static final int FILE_HEADER = 14;
    private static final int OLDEST_HEADER = 12;
    private static final int ALPHA_HEADER = 56;
    private static final int MASKS = 54;
    // The kinds of compression.
    private static final int PLAIN = 0;
    private static final int RUNS_8 = 1;
    private static final int RUNS_4 = 2;
    private static final int MASKED = 3;
    private static final int JPEG = 4;
    private static final int PNG = 5;
    private static final int MASKED_WITH_ALPHA = 6;

    private final ByteBuffer file;
    private final int width;
    /** Negative where the top row comes first. */
    private final int signedHeight;

    private final int bits;
    private final int compression;
    private final int[] palette = new int[256];
    private final ByteBuffer data;

    private BmpReader(ByteBuffer file) throws IOException {
        this.file = file.order(ByteOrder.LITTLE_ENDIAN);
        int header = Bytes.part(file, FILE_HEADER, u32(file, FILE_HEADER)).limit();
        if (header < OLDEST_HEADER || header > 124) {
            throw new IOException("the header has " + header + " bytes; expected 12 to 124");
        }
        boolean oldest = header == OLDEST_HEADER;
        width = oldest ? u16(file, 18) : file.getInt(18);
        signedHeight = oldest ? u16(file, 20) : file.getInt(22);
        bits = u16(file, oldest ? 24 : 28);
        compression = header < 20 ? PLAIN : file.getInt(30);

        int entryBytes = oldest ? 3 : 4;
        long declared = header < 36 ? 0 : u32(file, 46);
        long colours = declared != 0 || bits == 0 || bits > 8 ? declared : 1 << bits;
        int paletteStart = Math.max(FILE_HEADER + header, isMasked() ? MASKS + 12 : 0);
        long start =
                u32(file, 10) > paletteStart ? u32(file, 10) : paletteStart + (bits > 8 ? 0 : colours * entryBytes);
        data = Bytes.part(file, start, file.limit() - start);
        for (int i = 0; i < Math.min(Math.min(colours, palette.length), (start - paletteStart) / entryBytes); i++) {
            palette[i] = file.getInt(paletteStart + i * entryBytes) & 0xffffff;
        }
    }

    /** A bitmap may only wrap a file of another format. */
    static FormatReader open(ByteBuffer file) throws IOException {
        BmpReader bitmap = new BmpReader(file);
        if (bitmap.compression == JPEG && bitmap.data.get(0) == (byte) 0xff) {
            return JpegReader.CODEC.opener.open(bitmap.data.slice());
        }
        return bitmap.compression == PNG ? PngReader.CODEC.opener.open(bitmap.data.slice()) : bitmap;
    }

    @Override
    public int width() {
        return width;
    }

    @Override
    public int height() {
        return Math.abs(signedHeight);
    }

    private boolean isMasked() {
        return compression == MASKED || compression == MASKED_WITH_ALPHA;
    }

    private int rowAt(int index) {
        return signedHeight < 0 ? index : signedHeight - 1 - index;
    }

    @Override
    public void paint(Canvas canvas) throws IOException {
        int rowBytes = Rows.length((long) width * bits, file.limit());
        if ((compression == RUNS_8 && bits == 8) || (compression == RUNS_4 && bits == 4)) {
            paintRuns(canvas, data.duplicate());
            return;
        }
        boolean direct = bits == 16 || bits == 24 || bits == 32;
        if (isMasked() ? !direct : compression != PLAIN || !(direct || (bits <= 8 && Integer.bitCount(bits) == 1))) {
            throw new IOException("compression " + compression + " with " + bits + " bits a pixel is not supported");
        }
        int[] masks = isMasked()
                ? new int[] {file.getInt(MASKS), file.getInt(MASKS + 4), file.getInt(MASKS + 8)}
                : bits == 16 ? new int[] {0x7c00, 0x3e0, 0x1f} : new int[] {0xff0000, 0xff00, 0xff};
        if (Arrays.stream(masks).allMatch(mask -> mask == 0)) {
            throw new IOException("the colour masks are empty");
        }
        boolean hasAlpha = compression == MASKED_WITH_ALPHA || (isMasked() && u32(file, FILE_HEADER) >= ALPHA_HEADER);
        int alphaMask = hasAlpha && canvas.backdrop().blends() ? file.getInt(MASKS + 12) : 0;
        long stride = Math.ceilDiv(rowBytes, 4) * 4L;
        RowPainter indexed = direct ? null : RowPainter.ofIndices(width, bits, palette, Backdrop.NONE);
        byte[] indices = new byte[direct ? 0 : rowBytes];
        for (int i = 0; i < height(); i++) {
            ByteBuffer row = Bytes.part(data, i * stride, rowBytes);
            if (indexed != null) {
                row.get(indices);
                indexed.paint(canvas, rowAt(i), indices, 0);
            } else if (bits == 24 && !isMasked()) {
                canvas.putRow(rowAt(i), x -> u16(row, 3 * x) | u8(row, 3 * x + 2) << 16);
            } else {
                canvas.putRow(rowAt(i), x -> colour(row, x, masks, alphaMask));
            }
        }
    }

    private int colour(ByteBuffer row, int x, int[] masks, int alphaMask) {
        int at = x * (bits / 8);
        int pixel = bits == 32 ? row.getInt(at) : u16(row, at) | (bits == 24 ? u8(row, at + 2) << 16 : 0);
        int rgb = Channels.pack(level(pixel, masks[0]), level(pixel, masks[1]), level(pixel, masks[2]));
        return alphaMask == 0 ? rgb : Backdrop.withAlpha(rgb, level(pixel, alphaMask));
    }

    private static int level(int pixel, int mask) {
        int shift = Integer.numberOfTrailingZeros(mask);
        int depth = Integer.SIZE - Integer.numberOfLeadingZeros(mask) - shift;
        return mask == 0 ? 0 : Channels.level((pixel & mask) >>> shift, depth);
    }

    /** A count and a value make a run. After a count of 0 comes an order, and pixels that it skips have index 0. */
    private void paintRuns(Canvas canvas, ByteBuffer runs) throws IOException {
        byte[] row = new byte[width];
        RowPainter painter = RowPainter.ofIndices(width, 8, palette, Backdrop.NONE);
        int x = 0;
        for (int y = 0; y < height(); ) {
            boolean complete = y == height() - 1 && x >= width;
            int count = complete ? 0 : runs.get() & 255;
            int value = complete ? 0 : runs.get() & 255;
            int rowsEnded = 0;
            if (count > 0 || value > 2) {
                int pixels = count > 0 ? count : value;
                for (int i = 0; i < pixels; i++, x = Math.min(x + 1, width)) {
                    value = count == 0 && (bits == 8 || i % 2 == 0) ? runs.get() & 255 : value;
                    if (x < width) {
                        row[x] = (byte) (bits == 8 ? value : i % 2 == 0 ? value >> 4 : value & 15);
                    }
                }
                runs.position(Math.min(runs.position() + runs.position() % 2, runs.limit()));
            } else if (value == 2) {
                x = Math.min(x + (runs.get() & 255), width);
                rowsEnded = runs.get() & 255;
            } else if (value == 0 || y == height() - 1) {
                x = 0;
                rowsEnded = 1;
            } else {
                throw Rows.endedEarly();
            }
            for (; rowsEnded > 0 && y < height(); rowsEnded--) {
                painter.paint(canvas, rowAt(y++), row, 0);
                Arrays.fill(row, (byte) 0);
            }
        }
    }
}
