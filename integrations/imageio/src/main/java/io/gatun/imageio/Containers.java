package io.gatun.imageio;

import com.drew.imaging.FileType;
import com.drew.imaging.ImageProcessingException;
import com.drew.imaging.jpeg.JpegMetadataReader;
import com.drew.lang.ByteArrayReader;
import com.drew.metadata.Metadata;
import com.drew.metadata.adobe.AdobeJpegReader;
import com.drew.metadata.exif.ExifReader;
import com.drew.metadata.jfif.JfifReader;
import com.drew.metadata.jpeg.JpegReader;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;

/** Handles what surrounds a file's pixels: its EXIF data, its colour profile, and signs of damage in its chunks. */
final class Containers {
    private static final int WEBP_FLAGS = 20;
    private static final int WEBP_HAS_PROFILE = 0x20;

    private Containers() {}

    /** The WebP reader applies any colour profile that a file announces, and has no switch for it. */
    static byte[] hideProfile(FileType type, byte[] file) {
        if (type != FileType.WebP
                || file.length <= WEBP_FLAGS
                || !name(file, 12).equals("VP8X")) {
            return file;
        }
        byte[] copy = file.clone();
        copy[WEBP_FLAGS] = (byte) (copy[WEBP_FLAGS] & ~WEBP_HAS_PROFILE);
        return copy;
    }

    static Metadata inspect(FileType type, byte[] file) throws IOException, ImageProcessingException {
        return switch (type) {
            case Jpeg ->
                JpegMetadataReader.readMetadata(
                        new ByteArrayInputStream(file),
                        List.of(new JpegReader(), new JfifReader(), new AdobeJpegReader(), new ExifReader()));
            case Png -> inspectPng(file);
            case WebP -> inspectWebP(file);
            case Tiff -> exif(file);
            default -> new Metadata();
        };
    }

    private static Metadata inspectPng(byte[] file) throws IOException {
        Metadata metadata = new Metadata();
        ByteBuffer bytes = ByteBuffer.wrap(file);
        int at = 8;
        while (file.length - at >= 8 && !name(file, at + 4).equals("IEND")) {
            String name = name(file, at + 4);
            int end = within(file, at + 12L + Integer.toUnsignedLong(bytes.getInt(at))) - 4;
            CRC32 crc = new CRC32();
            crc.update(file, at + 4, end - at - 4);
            // Chunks whose name starts in lower case do not affect the pixels.
            if (Character.isUpperCase(name.charAt(0)) && (int) crc.getValue() != bytes.getInt(end)) {
                throw new IOException("the chunk at byte " + at + " fails its checksum");
            }
            if (name.equals("eXIf")) {
                metadata = exif(Arrays.copyOfRange(file, at + 8, end));
            }
            at = end + 4;
        }
        return metadata;
    }

    private static Metadata inspectWebP(byte[] file) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        int length = within(file, 8 + Integer.toUnsignedLong(bytes.getInt(4)));
        int at = 12;
        while (length - at >= 8) {
            int end = within(file, at + 8L + Integer.toUnsignedLong(bytes.getInt(at + 4)));
            if (name(file, at).equals("EXIF")) {
                return exif(Arrays.copyOfRange(file, at + 8, end));
            }
            at = end + end % 2;
        }
        return new Metadata();
    }

    private static Metadata exif(byte[] block) {
        Metadata metadata = new Metadata();
        int start = ExifReader.startsWithJpegExifPreamble(block) ? ExifReader.JPEG_SEGMENT_PREAMBLE.length() : 0;
        new ExifReader().extract(new ByteArrayReader(block, start), metadata, start);
        return metadata;
    }

    private static String name(byte[] file, int at) {
        return new String(file, at, 4, StandardCharsets.ISO_8859_1);
    }

    private static int within(byte[] file, long end) throws EOFException {
        if (end > file.length) {
            throw new EOFException("a chunk ends at byte " + end + ", but the file has " + file.length);
        }
        return (int) end;
    }
}
