package io.gatun.internal.heif;

import io.gatun.bindings.heif.heif_h;
import io.gatun.internal.picture.codec.Canvas;
import io.gatun.internal.picture.codec.Codec;
import io.gatun.internal.picture.codec.FormatReader;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Reads a HEIF file, whose size is that of the upright picture. Its EXIF orientation only repeats that, and is ignored. */
public record HeifReader(ByteBuffer file, int width, int height) implements FormatReader {
    /** The codec's own frames, libheif's planes of up to 16 bits with alpha, their turned copy, and the RGB. */
    private static final long BYTES_PER_PIXEL = 24;

    /** A stored picture may be padded, or cropped to what is shown. */
    private static final int SPARE_SIDE = 1024;

    /** HEIC, and whatever else libheif reads. */
    public static final class Heif extends Codec {
        public Heif() {
            super("HEIF", "(?!" + AVIF + ")" + HEIF, file -> open(file, heif_h.heif_compression_HEVC(), "HEVC"));
        }
    }

    /** HEIF that is coded in AV1. */
    public static final class Avif extends Codec {
        public Avif() {
            super("AVIF", AVIF, file -> open(file, heif_h.heif_compression_AV1(), "AV1"));
        }
    }

    private static HeifReader open(ByteBuffer file, int compression, String name) throws IOException {
        Libheif library = Libheif.load();
        library.requireDecoder(compression, name);
        try (HeifFile heif = new HeifFile(library)) {
            heif.read(file);
            return new HeifReader(file, heif.width(), heif.height());
        }
    }

    @Override
    public long workingBytes() {
        return FormatReader.super.workingBytes() + BYTES_PER_PIXEL * width * height;
    }

    @Override
    public void paint(Canvas canvas) throws IOException {
        try (HeifFile heif = new HeifFile(Libheif.load())) {
            heif.limitSides(2 * Math.max(width, height) + SPARE_SIDE);
            heif.read(file);
            heif.paint(canvas);
        }
    }
}
