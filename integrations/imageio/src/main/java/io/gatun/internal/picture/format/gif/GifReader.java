package io.gatun.internal.picture.format.gif;

import static io.gatun.internal.picture.codec.Bytes.u16;
import static io.gatun.internal.picture.codec.Bytes.u8;

import io.gatun.internal.picture.codec.Backdrop;
import io.gatun.internal.picture.codec.Bytes;
import io.gatun.internal.picture.codec.Canvas;
import io.gatun.internal.picture.codec.Codec;
import io.gatun.internal.picture.codec.FormatReader;
import io.gatun.internal.picture.codec.Lzw;
import io.gatun.internal.picture.codec.NativeBytes;
import io.gatun.internal.picture.codec.RowPainter;
import io.gatun.internal.picture.codec.Rows;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;

/** Reads a GIF file's first frame. As in Pillow, the canvas round it has the transparent index's colour, or index 0's. */
public final class GifReader implements FormatReader {
    public static final Codec CODEC = new Codec("GIF", "GIF8[79]a", GifReader::new);

    private static final int GRAPHIC_CONTROL = 0xf9;
    /** The first row and the step of each pass. */
    private static final int[][] INTERLACED = {{0, 8}, {4, 8}, {2, 4}, {1, 2}};

    private final ByteBuffer file;
    private final ByteBuffer frame;
    private final int dataStart;
    private int[] palette = IntStream.range(0, 256).map(i -> i * 0x010101).toArray();
    private int background;
    private boolean transparent;

    GifReader(ByteBuffer file) throws IOException {
        this.file = file.order(ByteOrder.LITTLE_ENDIAN);
        int at = readPalette(13, u8(file, 10));
        while (u8(file, at) != ',') {
            if (u8(file, at) == ';') {
                throw new IOException("there is no frame");
            }
            at = u8(file, at) == '!' ? readExtension(at + 1) : at + 1;
        }
        frame = Bytes.part(file, at + 1, 9);
        dataStart = readPalette(at + 10, u8(frame, 8));
        palette[background] = Backdrop.withAlpha(palette[background], transparent ? 0 : 255);
    }

    /** Returns where the palette ends, if the flags announce one. */
    private int readPalette(int at, int flags) throws IOException {
        if ((flags & 0x80) == 0) {
            return at;
        }
        int bytes = 3 * (2 << (flags & 7));
        palette = Bytes.palette(Bytes.part(file, at, bytes));
        return at + bytes;
    }

    /** Returns where the extension ends. */
    private int readExtension(int label) {
        if (u8(file, label) == GRAPHIC_CONTROL && u8(file, label + 1) >= 4 && (u8(file, label + 2) & 1) != 0) {
            background = u8(file, label + 5);
            transparent = true;
        }
        int at = label + 1;
        while (u8(file, at) != 0) {
            at += 1 + u8(file, at);
        }
        return at + 1;
    }

    @Override
    public int width() {
        return Math.max(u16(file, 6), u16(frame, 0) + u16(frame, 4));
    }

    @Override
    public int height() {
        return Math.max(u16(file, 8), u16(frame, 2) + u16(frame, 6));
    }

    @Override
    public void paint(Canvas canvas) throws IOException {
        if (u16(frame, 4) == 0 || u16(frame, 6) == 0) {
            throw new IOException("the first frame is empty");
        }
        Canvas part = canvas.part(u16(frame, 0), u16(frame, 2), u16(frame, 4), u16(frame, 6));
        if (part.width() < width() || part.height() < height()) {
            canvas.fill(palette[background]);
        }
        byte[] row = new byte[part.width()];
        RowPainter painter = RowPainter.ofIndices(row.length, 8, palette, canvas.backdrop());
        try (NativeBytes joined = NativeBytes.allocate(file.limit())) {
            Rows rows = Lzw.ofGif(joinBlocks(joined.buffer()), u8(file, dataStart));
            for (int[] pass : (u8(frame, 8) & 0x40) != 0 ? INTERLACED : new int[][] {{0, 1}}) {
                for (int y = pass[0]; y < part.height(); y += pass[1]) {
                    rows.fill(row);
                    painter.paint(part, y, row, 0);
                }
            }
        }
    }

    /** Takes as much as there is; the decompressor notices what is missing. */
    private ByteBuffer joinBlocks(ByteBuffer data) {
        for (int at = dataStart + 1, length; at < file.limit() && u8(file, at) != 0; at += 1 + length) {
            length = Math.min(u8(file, at), file.limit() - at - 1);
            data.put(file.slice(at + 1, length));
        }
        return data.flip();
    }
}
