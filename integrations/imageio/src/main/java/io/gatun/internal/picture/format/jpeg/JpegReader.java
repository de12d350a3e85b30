package io.gatun.internal.picture.format.jpeg;

import static io.gatun.internal.picture.codec.Bytes.u16;
import static io.gatun.internal.picture.codec.Bytes.u8;

import io.gatun.bindings.decoders.decoders_h;
import io.gatun.internal.geometry.Orientation;
import io.gatun.internal.op.jpeg.JpegScan;
import io.gatun.internal.picture.codec.Bytes;
import io.gatun.internal.picture.codec.Canvas;
import io.gatun.internal.picture.codec.Codec;
import io.gatun.internal.picture.codec.FormatReader;
import io.gatun.internal.picture.codec.NativeDecoders;
import io.gatun.internal.picture.codec.OrientationNotes;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Finds a JPEG file's size and orientation, and leaves the rest to libjpeg-turbo. */
public record JpegReader(
        ByteBuffer file, int width, int height, ByteBuffer frame, Orientation orientation, boolean inOneScan)
        implements FormatReader {
    public static final Codec CODEC = new Codec("JPEG", "\\xff\\xd8", JpegReader::open);

    public static final int START_OF_SCAN = 0xda;
    private static final int LINE_COUNT = 0xdc;
    private static final long LARGE_PIXELS = 4_000_000;
    private static final int METADATA = 0xe1;
    private static final String XMP_PREFIX = "http://ns.adobe.com/xap/1.0/\0";

    static JpegReader open(ByteBuffer file) throws IOException {
        OrientationNotes notes = new OrientationNotes();
        ByteBuffer frame = null;
        boolean progressive = false;
        int at = 2;
        while (u16(file, at) != (0xff00 | START_OF_SCAN)) {
            int marker = u8(file, at + 1);
            if (u8(file, at) != 0xff || !hasSegment(marker)) {
                at++;
                continue;
            }
            ByteBuffer segment = Bytes.part(file, at + 4, Math.max(u16(file, at + 2) - 2, 0));
            if (startsFrame(marker)) {
                frame = segment;
                progressive = (marker & 3) == 2;
            } else if (marker == METADATA && Bytes.has(segment, 0, OrientationNotes.EXIF_PREFIX)) {
                notes.exif(segment);
            } else if (marker == METADATA && Bytes.has(segment, 0, XMP_PREFIX)) {
                notes.xmp(segment);
            }
            at += 4 + segment.limit();
        }
        if (frame == null) {
            throw new IOException("there is no frame header before the pixel data");
        }
        return new JpegReader(
                file,
                u16(frame, 3),
                u16(frame, 1) > 0 ? u16(frame, 1) : heightAfterScan(file, at + 2 + u16(file, at + 2)),
                Bytes.part(frame, 0, 6 + 3L * u8(frame, 5)),
                notes.orientation(),
                !progressive && u8(file, at + 4) == u8(frame, 5));
    }

    /** A scanner may leave the header's height at 0, and give it in a segment after the first scan. Returns 0 if there is none. */
    private static int heightAfterScan(ByteBuffer file, int data) {
        for (int at = data; at < file.limit() - 5; at++) {
            if (u8(file, at) == 0xff && hasSegment(u8(file, at + 1))) {
                return u8(file, at + 1) == LINE_COUNT ? u16(file, at + 4) : 0;
            }
        }
        return 0;
    }

    /** The others are padding, stray bytes, or markers that stand alone. */
    public static boolean hasSegment(int marker) {
        return marker >= 0xc0 && marker != 0xff && (marker < 0xd0 || marker > 0xd9);
    }

    /** Two kinds of table lie among these numbers. */
    public static boolean startsFrame(int marker) {
        return (marker <= 0xcf && marker != 0xc4 && marker != 0xcc) || marker == 0xf7;
    }

    /** Only arithmetic coding reaches this ratio, and its time follows the pixels whatever the file's size. */
    @Override
    public long fewestBytes() {
        long pixels = (long) width * height;
        return pixels > LARGE_PIXELS ? pixels / MOST_PIXELS_PER_BYTE : 0;
    }

    /** Over several scans, libjpeg keeps two bytes for every sample. */
    @Override
    public long workingBytes() {
        int across = 1;
        int down = 1;
        int blocks = 0;
        for (int at = 7; at < frame.limit(); at += 3) {
            across = Math.max(across, u8(frame, at) >> 4);
            down = Math.max(down, u8(frame, at) & 15);
            blocks += (u8(frame, at) >> 4) * (u8(frame, at) & 15);
        }
        long units = (long) Math.ceilDiv(width(), 8 * across) * Math.ceilDiv(height(), 8 * down);
        return FormatReader.super.workingBytes() + (inOneScan ? 0 : units * blocks * 64 * Short.BYTES);
    }

    @Override
    public @Nullable JpegScan scanForDevice() {
        JpegScan scan = ScanHeaders.read(file);
        // The caller's array may have changed since the size was judged.
        return scan != null && scan.width() == width && scan.height() == height ? scan : null;
    }

    @Override
    public void paint(Canvas canvas) throws IOException {
        // libjpeg takes the height only from the header. A file that is painted is Gatun's own copy.
        frame.putChar(1, (char) height);
        NativeDecoders.jpeg(
                MemorySegment.ofBuffer(file), decoders_h.GATUN_JPEG_AS_MARKED(), (long) width * height, canvas);
    }
}
