package io.gatun.internal.picture.format.webp;

import static io.gatun.internal.picture.codec.Bytes.u16;
import static io.gatun.internal.picture.codec.Bytes.u32;
import static io.gatun.internal.picture.codec.Bytes.u8;

import io.gatun.internal.geometry.Orientation;
import io.gatun.internal.picture.codec.Backdrop;
import io.gatun.internal.picture.codec.Bytes;
import io.gatun.internal.picture.codec.Canvas;
import io.gatun.internal.picture.codec.Codec;
import io.gatun.internal.picture.codec.FormatReader;
import io.gatun.internal.picture.codec.NativeDecoders;
import io.gatun.internal.picture.codec.OrientationNotes;
import io.gatun.internal.picture.codec.Rows;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Finds the first frame among a WebP file's chunks, and leaves its pixels to libwebp. */
public final class WebPReader implements FormatReader {
    public static final Codec CODEC = new Codec("WebP", "RIFF....WEBP", WebPReader::new);

    private static final int CHUNK_HEADER = 8;
    private static final int FRAME_HEADER = 16;

    /** {@code withAlpha} is the chunk and any chunk of alpha before it. */
    private record Frame(ByteBuffer chunk, ByteBuffer withAlpha, int x, int y, int width, int height) {}

    private final OrientationNotes notes = new OrientationNotes();
    private final Frame frame;
    private int width;
    private int height;

    WebPReader(ByteBuffer file) throws IOException {
        file.order(ByteOrder.LITTLE_ENDIAN);
        Frame first = readChunks(Bytes.part(file, 12, u32(file, 4) - 4), null);
        if (first == null) {
            throw new IOException("there is no chunk of pixel data");
        }
        frame = first;
        if (width == 0) {
            width = frame.width;
            height = frame.height;
        }
        boolean still = !Bytes.has(file, 12, "VP8X") || (u8(file, 20) & 2) == 0;
        if (frame.x + frame.width > width || frame.y + frame.height > height || (still && !fillsCanvas())) {
            throw new IOException(
                    "a frame of " + frame.width + " x " + frame.height + " does not fit the declared size");
        }
    }

    /** Returns the first frame. An animation's frame is a header and a list of chunks of its own. */
    private @Nullable Frame readChunks(ByteBuffer chunks, @Nullable ByteBuffer frameHeader) throws IOException {
        Frame first = null;
        int alphaAt = Integer.MAX_VALUE;
        for (int at = 0; chunks.limit() - at >= CHUNK_HEADER; at += at % 2) {
            ByteBuffer chunk = Bytes.part(chunks, at, CHUNK_HEADER + u32(chunks, at + 4));
            ByteBuffer data = Bytes.from(chunk, CHUNK_HEADER);
            String name = Bytes.text(chunk.slice(0, 4));
            if (name.equals("VP8X")) {
                width = u24(data, 4) + 1;
                height = u24(data, 7) + 1;
            } else if (name.equals("ALPH")) {
                alphaAt = at;
            } else if (name.equals("EXIF")) {
                notes.exif(data);
            } else if (name.equals("XMP ")) {
                notes.xmp(data);
            } else if (first == null && frameHeader == null && name.equals("ANMF")) {
                first = readChunks(Bytes.from(data, FRAME_HEADER), data);
                if (first == null) {
                    throw Rows.endedEarly();
                }
            } else if (first == null && (name.equals("VP8 ") || name.equals("VP8L"))) {
                int x = frameHeader == null ? 0 : 2 * u24(frameHeader, 0);
                int y = frameHeader == null ? 0 : 2 * u24(frameHeader, 3);
                // libwebp may need the byte that pads a chunk to an even length.
                ByteBuffer padded = chunks.slice(at, Math.min(chunk.limit() + chunk.limit() % 2, chunks.limit() - at));
                int from = Math.min(alphaAt, at);
                ByteBuffer withAlpha = chunks.slice(from, at - from + padded.limit());
                first = name.equals("VP8L")
                        ? new Frame(padded, padded, x, y, side(data.getInt(1)) + 1, side(data.getInt(1) >> 14) + 1)
                        : new Frame(padded, withAlpha, x, y, side(u16(data, 6)), side(u16(data, 8)));
            }
            at += chunk.limit();
        }
        return first;
    }

    private static int side(int bits) {
        return bits & 0x3fff;
    }

    private static int u24(ByteBuffer bytes, int at) {
        return u16(bytes, at) | u8(bytes, at + 2) << 16;
    }

    private boolean fillsCanvas() {
        return frame.width == width && frame.height == height;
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
        return notes.orientation();
    }

    /** libwebp may decode into memory of its own first, and keeps a lossless picture, or its alpha, whole. */
    @Override
    public long workingBytes() {
        return FormatReader.super.workingBytes()
                + (long) frame.width * frame.height * (Bytes.has(frame.withAlpha, 0, "VP8 ") ? 4 : 10);
    }

    @Override
    public void paint(Canvas canvas) throws IOException {
        if (!fillsCanvas()) {
            canvas.fill(Backdrop.withAlpha(0, 0));
        }
        NativeDecoders.webP(
                canvas.backdrop().blends() ? frame.withAlpha : frame.chunk,
                canvas.part(frame.x, frame.y, frame.width, frame.height));
    }
}
