package io.gatun.internal.picture;

import static io.gatun.internal.picture.Bytes.u16;
import static io.gatun.internal.picture.Bytes.u8;

import io.gatun.bindings.decoders.decoders_h;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Finds a JPEG file's size and orientation, and leaves the rest to libjpeg-turbo. */
record JpegReader(ByteBuffer file, ByteBuffer frame, Orientation orientation) implements FormatReader {
    static final int START_OF_SCAN = 0xda;
    private static final int METADATA = 0xe1;
    private static final String XMP_PREFIX = "http://ns.adobe.com/xap/1.0/\0";

    static JpegReader open(ByteBuffer file) throws IOException {
        OrientationNotes notes = new OrientationNotes();
        ByteBuffer frame = null;
        for (int at = 2; u16(file, at) != (0xff00 | START_OF_SCAN); ) {
            int marker = u8(file, at + 1);
            if (u8(file, at) != 0xff || !hasSegment(marker)) {
                at++;
                continue;
            }
            ByteBuffer segment = Bytes.part(file, at + 4, Math.max(u16(file, at + 2) - 2, 0));
            if (startsFrame(marker)) {
                frame = segment;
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
        return new JpegReader(file, Bytes.part(frame, 0, 6 + 3L * u8(frame, 5)), notes.orientation());
    }

    @Override
    public int width() {
        return u16(frame, 3);
    }

    @Override
    public int height() {
        return u16(frame, 1);
    }

    /** The others are padding, stray bytes, or markers that stand alone. */
    static boolean hasSegment(int marker) {
        return marker >= 0xc0 && marker != 0xff && (marker < 0xd0 || marker > 0xd9);
    }

    /** Two kinds of table lie among these numbers. */
    static boolean startsFrame(int marker) {
        return (marker <= 0xcf && marker != 0xc4 && marker != 0xcc) || marker == 0xf7;
    }

    @Override
    public void paint(Canvas canvas) throws IOException {
        NativeDecoders.jpeg(MemorySegment.ofBuffer(file), decoders_h.GATUN_JPEG_AS_MARKED(), canvas);
    }
}
