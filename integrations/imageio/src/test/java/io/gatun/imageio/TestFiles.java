package io.gatun.imageio;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import java.util.zip.DeflaterInputStream;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.plugins.jpeg.JPEGImageWriteParam;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Builds picture files, and the parts of them that ImageIO does not write. */
final class TestFiles {
    /** The one colour of {@link #webP}. */
    static final byte[] WEBP_COLOUR = {(byte) 200, 100, 30};

    static final List<String> KINDS = List.of(
            "jpeg",
            "jpeg progressive",
            "jpeg restarts",
            "png",
            "png interlaced",
            "gif",
            "gif interlaced",
            "bmp",
            "bmp BI_RLE8",
            "bmp BI_RLE4",
            "tiff",
            "tiff LZW",
            "tiff Deflate",
            "tiff PackBits",
            "tiff tiled",
            "tiff JPEG",
            "tiff JPEG IN_A_STREAM",
            "tiff JPEG IN_TAGS",
            "tiff CCITT RLE",
            "tiff CCITT T.4",
            "tiff CCITT T.6",
            "webp",
            "webp lossy");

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

    /** Encodes with one of the writer's kinds of compression, and any other settings. */
    static byte[] encode(BufferedImage image, String format, String compression, Consumer<ImageWriteParam> settings)
            throws IOException {
        ImageWriter writer = ImageIO.getImageWritersByFormatName(format).next();
        ImageWriteParam options = writer.getDefaultWriteParam();
        options.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
        options.setCompressionType(compression);
        settings.accept(options);
        return write(writer, new IIOImage(image, null, null), options);
    }

    /** A JPEG file with luma's blocks in a unit, and unless it is 0 a restart marker after every {@code interval} units. */
    static byte[] jpeg(BufferedImage image, int across, int down, int interval, float quality, boolean optimised)
            throws IOException {
        ImageWriter writer = ImageIO.getImageWritersByFormatName("jpeg").next();
        JPEGImageWriteParam options = new JPEGImageWriteParam(null);
        options.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
        options.setCompressionQuality(quality);
        options.setOptimizeHuffmanTables(optimised);
        IIOMetadata metadata = writer.getDefaultImageMetadata(new ImageTypeSpecifier(image), options);
        IIOMetadataNode tree = (IIOMetadataNode) metadata.getAsTree(metadata.getNativeMetadataFormatName());
        IIOMetadataNode luma =
                (IIOMetadataNode) tree.getElementsByTagName("componentSpec").item(0);
        luma.setAttribute("HsamplingFactor", Integer.toString(across));
        luma.setAttribute("VsamplingFactor", Integer.toString(down));
        IIOMetadataNode restarts = new IIOMetadataNode("dri");
        restarts.setAttribute("interval", Integer.toString(interval));
        tree.getLastChild().insertBefore(restarts, tree.getLastChild().getFirstChild());
        metadata.setFromTree(metadata.getNativeMetadataFormatName(), tree);
        return write(writer, new IIOImage(image, null, metadata), options);
    }

    private static byte[] write(ImageWriter writer, IIOImage image, ImageWriteParam options) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
            writer.setOutput(out);
            writer.write(null, image, options);
        }
        return bytes.toByteArray();
    }

    static BufferedImage convert(BufferedImage image, int type) {
        BufferedImage converted = new BufferedImage(image.getWidth(), image.getHeight(), type);
        converted.createGraphics().drawImage(image, 0, 0, null);
        return converted;
    }

    /** A file of one of the {@link #KINDS}, or an arithmetic-coded JPEG. That and a lossy WebP have sizes of their own. */
    static byte[] sample(String kind, int width, int height) throws IOException {
        BufferedImage colour = noise(width, height);
        BufferedImage indexed = convert(colour, BufferedImage.TYPE_BYTE_INDEXED);
        Consumer<ImageWriteParam> plain = _ -> {};
        Consumer<ImageWriteParam> progressive = options -> options.setProgressiveMode(ImageWriteParam.MODE_DEFAULT);
        Consumer<ImageWriteParam> tiled = options -> {
            options.setTilingMode(ImageWriteParam.MODE_EXPLICIT);
            options.setTiling(16, 16, 0, 0);
        };
        String detail = kind.substring(kind.indexOf(' ') + 1);
        return switch (kind) {
            case "jpeg", "png", "bmp", "tiff" -> encode(colour, kind);
            case "gif" -> encode(indexed, "gif", "LZW", o -> o.setProgressiveMode(ImageWriteParam.MODE_DISABLED));
            case "gif interlaced" -> encode(indexed, "gif", "LZW", progressive);
            case "jpeg progressive" -> encode(colour, "jpeg", "JPEG", progressive);
            case "jpeg restarts" -> jpeg(colour, 2, 2, 3, 0.75f, false);
            case "png interlaced" -> encode(colour, "png", "Deflate", progressive);
            case "bmp BI_RLE8" -> encode(indexed, "bmp", detail, plain);
            case "bmp BI_RLE4" -> {
                ByteBuffer runs = ByteBuffer.allocate(height * (2 * width + 2) + 2);
                for (int i = 0; i < height * (width + 1); i++) {
                    runs.putShort((short) (i % (width + 1) == width ? 0 : 0x100 | i * i % 251));
                }
                yield rle4(width, height, runs.putShort((short) 1).array());
            }
            case "tiff LZW", "tiff Deflate", "tiff PackBits" -> encode(colour, "tiff", detail, plain);
            case "tiff tiled" -> encode(colour, "tiff", "LZW", tiled);
            case "tiff JPEG" -> encode(colour, "tiff", detail, tiled);
            case "tiff JPEG IN_A_STREAM", "tiff JPEG IN_TAGS" ->
                OldStyleTiffs.of(
                        OldStyleTiffs.Headers.valueOf(detail.substring("JPEG ".length())),
                        width,
                        height,
                        height,
                        List.of(encode(colour, "jpeg")));
            case "tiff CCITT RLE", "tiff CCITT T.4", "tiff CCITT T.6" ->
                encode(convert(colour, BufferedImage.TYPE_BYTE_BINARY), "tiff", detail, plain);
            case "webp" -> webP(new byte[2], 1);
            case "webp lossy" -> resource("lossy.webp");
            default -> resource(detail + ".jpg");
        };
    }

    private static byte[] resource(String name) throws IOException {
        try (InputStream in = TestFiles.class.getResourceAsStream(name)) {
            return in.readAllBytes();
        }
    }

    /** A BMP whose index i is the grey level i. */
    static byte[] rle4(int width, int height, byte[] codes) {
        ByteBuffer file = ByteBuffer.allocate(118 + codes.length).order(ByteOrder.LITTLE_ENDIAN);
        file.put(text("BM")).putInt(file.limit()).putInt(0).putInt(118).putInt(40);
        file.putInt(width).putInt(height).putInt(4 << 16 | 1).putInt(2).putInt(codes.length);
        IntStream.range(0, 16).forEach(level -> file.putInt(54 + 4 * level, level * 0x010101));
        return file.put(118, codes).array();
    }

    /** A TIFF file of one strip, from pairs of a tag's number and its one value. */
    static byte[] tiff(byte[] strip, int... tags) {
        int entries = tags.length / 2 + 2;
        ByteBuffer file = ByteBuffer.allocate(14 + 12 * entries + strip.length).order(ByteOrder.LITTLE_ENDIAN);
        file.put(text("II*\0")).putInt(8).putShort((short) entries);
        int[] all = IntStream.concat(IntStream.of(tags), IntStream.of(273, 14 + 12 * entries, 279, strip.length))
                .toArray();
        for (int i = 0; i < all.length; i += 2) {
            file.putShort((short) all[i]).putShort((short) 4).putInt(1).putInt(all[i + 1]);
        }
        return file.putInt(0).put(strip).array();
    }

    static byte[] values(Pixels pixels) {
        byte[] values = new byte[pixels.rgb().remaining()];
        pixels.rgb().get(values);
        return values;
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
        return insert(png, 33, pngChunk(name, data));
    }

    static byte[] pngChunk(String name, byte[] data) {
        CRC32 crc = new CRC32();
        crc.update(join(text(name), data));
        ByteBuffer chunk = ByteBuffer.allocate(data.length + 12);
        chunk.putInt(data.length).put(text(name)).put(data).putInt((int) crc.getValue());
        return chunk.array();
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

    static byte[] deflate(byte[] data) throws IOException {
        return new DeflaterInputStream(new ByteArrayInputStream(data)).readAllBytes();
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

    static byte[] insert(byte[] file, int at, byte[] part) {
        return ByteBuffer.allocate(file.length + part.length)
                .put(file, 0, at)
                .put(part)
                .put(file, at, file.length - at)
                .array();
    }
}
