package io.gatun.imageio;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import java.util.zip.CRC32;
import javax.imageio.ImageIO;

/** Builds picture files, and the parts of them that ImageIO does not write. */
final class TestFiles {
    /** The one colour of {@link #webP}. */
    static final byte[] WEBP_COLOUR = {(byte) 200, 100, 30};

    private TestFiles() {}

    static BufferedImage noise(int width, int height) {
        Random random = new Random(1);
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, width, height, random.ints((long) width * height).toArray(), 0, width);
        return image;
    }

    static byte[] encode(BufferedImage image, String format) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        if (!ImageIO.write(image, format, bytes)) {
            throw new IOException("no writer for " + format);
        }
        return bytes.toByteArray();
    }

    static byte[] rgb(BufferedImage image) {
        ByteBuffer bytes = ByteBuffer.allocate(3 * image.getWidth() * image.getHeight());
        for (int pixel : image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth())) {
            bytes.put((byte) (pixel >> 16)).put((byte) (pixel >> 8)).put((byte) pixel);
        }
        return bytes.array();
    }

    /** A TIFF directory whose one entry is the orientation. */
    static byte[] exif(int orientation) {
        return join(text("MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1"), new byte[] {0, (byte) orientation}, new byte[6]);
    }

    /** Adds a chunk after the header chunk. */
    static byte[] withPngChunk(byte[] png, String name, byte[] data) {
        CRC32 crc = new CRC32();
        crc.update(join(text(name), data));
        ByteBuffer chunk = ByteBuffer.allocate(data.length + 12);
        chunk.putInt(data.length).put(text(name)).put(data).putInt((int) crc.getValue());
        return insert(png, 33, chunk.array());
    }

    /** Adds a segment after the JFIF segment. */
    static byte[] withJpegSegment(byte[] jpeg, int marker, byte[] data) {
        ByteBuffer segment = ByteBuffer.allocate(data.length + 4);
        segment.putShort((short) marker).putShort((short) (data.length + 2)).put(data);
        return insert(jpeg, 20, segment.array());
    }

    /** A lossless WebP of 3 x 2 pixels in one colour, which takes no bits per pixel, with a profile and EXIF data. */
    static byte[] webP(byte[] profile, int orientation) {
        long size = 0x2f | 2 << 8 | 1 << 22;
        // After three flags, a one-symbol code for each of green, red, blue and alpha, and one for distances.
        long codes = 0;
        int[] symbols = {WEBP_COLOUR[1] & 255, WEBP_COLOUR[0] & 255, WEBP_COLOUR[2] & 255, 255, 0};
        for (int i = 0; i < symbols.length; i++) {
            codes |= (0b101L | (long) symbols[i] << 3) << (3 + 11 * i);
        }
        ByteBuffer stream = ByteBuffer.allocate(14).order(ByteOrder.LITTLE_ENDIAN);
        stream.putLong(0, size).putLong(5, codes);
        return riff(
                "RIFF",
                join(
                        text("WEBP"),
                        riff("VP8X", new byte[] {0x28, 0, 0, 0, 2, 0, 0, 1, 0, 0}),
                        riff("ICCP", profile),
                        riff("VP8L", stream.array()),
                        riff("EXIF", exif(orientation))));
    }

    static byte[] text(String text) {
        return text.getBytes(ISO_8859_1);
    }

    static byte[] join(byte[]... parts) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            bytes.writeBytes(part);
        }
        return bytes.toByteArray();
    }

    private static byte[] riff(String name, byte[] data) {
        return ByteBuffer.allocate(8 + data.length + data.length % 2)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(text(name))
                .putInt(data.length)
                .put(data)
                .array();
    }

    private static byte[] insert(byte[] file, int at, byte[] part) {
        return ByteBuffer.allocate(file.length + part.length)
                .put(file, 0, at)
                .put(part)
                .put(file, at, file.length - at)
                .array();
    }
}
