package io.gatun.imageio;

import static io.gatun.imageio.TestFiles.encode;
import static io.gatun.imageio.TestFiles.exif;
import static io.gatun.imageio.TestFiles.join;
import static io.gatun.imageio.TestFiles.noise;
import static io.gatun.imageio.TestFiles.rgb;
import static io.gatun.imageio.TestFiles.text;
import static io.gatun.imageio.TestFiles.values;
import static io.gatun.imageio.TestFiles.withJpegSegment;
import static io.gatun.imageio.TestFiles.withPngChunk;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.awt.Graphics2D;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_Profile;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PictureDecoderTest {
    private static final byte[] LINEAR_PROFILE =
            ICC_Profile.getInstance(ColorSpace.CS_LINEAR_RGB).getData();

    private final PictureDecoder decoder = new PictureDecoder();

    @TempDir
    Path folder;

    static Stream<String> kindsThatImageIoReads() {
        return TestFiles.KINDS.stream().filter(kind -> !kind.startsWith("webp") && !kind.startsWith("tiff JPEG"));
    }

    @ParameterizedTest
    @MethodSource("kindsThatImageIoReads")
    void readsWhatImageIoReadsWhateverTheName(String kind) throws IOException {
        byte[] file = TestFiles.sample(kind, 93, 71);
        Pixels pixels = decoder.decode(Files.write(folder.resolve("picture.webp"), file));
        assertEquals(List.of(93, 71), List.of(pixels.width(), pixels.height()));
        assertArrayEquals(rgb(ImageIO.read(new ByteArrayInputStream(file))), values(pixels));
    }

    @Test
    void repeatsGreyWithoutAGamma() throws IOException {
        byte[] expected = {50, 50, 50, 120, 120, 120};
        assertArrayEquals(expected, decode(encode(grey(BufferedImage.TYPE_BYTE_GRAY, 2, 50, 120), "png")));
        assertArrayEquals(
                expected, decode(encode(grey(BufferedImage.TYPE_USHORT_GRAY, 2, 50 * 257, 120 * 256), "png")));
    }

    @Test
    void dropsAlphaWithoutBlending() throws IOException {
        BufferedImage image = new BufferedImage(2, 1, BufferedImage.TYPE_INT_ARGB);
        image.setRGB(0, 0, 2, 1, new int[] {0x00010203, 0x80405060}, 0, 2);
        assertArrayEquals(new byte[] {1, 2, 3, 0x40, 0x50, 0x60}, decode(encode(image, "png")));
    }

    @ParameterizedTest
    @CsvSource({
        "1, 3, 123456",
        "2, 3, 321654",
        "3, 3, 654321",
        "4, 3, 456123",
        "5, 2, 142536",
        "6, 2, 415263",
        "7, 2, 635241",
        "8, 2, 362514",
        "9, 3, 123456"
    })
    void turnsThePictureUpright(int orientation, int width, String order) throws IOException {
        BufferedImage image = grey(BufferedImage.TYPE_BYTE_GRAY, 3, 20, 40, 60, 80, 100, 120);
        byte[] jpeg = encode(image, "jpeg");
        byte[] png = encode(image, "png");
        List<byte[]> tagged = List.of(
                withJpegSegment(jpeg, 0xffe1, join(text("Exif\0\0"), exif(orientation))),
                withPngChunk(png, "eXIf", exif(orientation)));
        for (int format = 0; format < 2; format++) {
            byte[] stored = decode(format == 0 ? jpeg : png);
            Pixels pixels = decoder.decode(tagged.get(format));
            assertEquals(width, pixels.width());
            for (int i = 0; i < 6; i++) {
                assertEquals(stored[3 * (order.charAt(i) - '1')], pixels.rgb().get(3 * i));
            }
        }
    }

    @Test
    void ignoresColourProfilesAndBrokenExif() throws IOException {
        byte[] jpeg = encode(noise(16, 16), "jpeg");
        byte[] profile = join(text("ICC_PROFILE\0\1\1"), LINEAR_PROFILE);
        assertArrayEquals(decode(jpeg), decode(withJpegSegment(jpeg, 0xffe2, profile)));
        assertArrayEquals(decode(jpeg), decode(withJpegSegment(jpeg, 0xffe1, text("Exif\0\0MM\0*\177\0\0\0junk"))));
    }

    @Test
    void readsWebPUprightAndWithoutItsProfile() throws IOException {
        Pixels pixels = decoder.decode(TestFiles.webP(LINEAR_PROFILE, 6));
        assertEquals(List.of(2, 3), List.of(pixels.width(), pixels.height()));
        assertArrayEquals(TestFiles.WEBP_COLOUR, Arrays.copyOfRange(values(pixels), 15, 18));
    }

    @Test
    void readsCmykJpegAsInvertedInks() throws IOException {
        WritableRaster inks = Raster.createInterleavedRaster(DataBuffer.TYPE_BYTE, 8, 8, 4, null);
        IntStream.range(0, 64).forEach(i -> inks.setPixel(i % 8, i / 8, new int[] {255, 128, 0, 100}));
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        ImageWriter writer = ImageIO.getImageWritersByFormatName("jpeg").next();
        try (ImageOutputStream out = ImageIO.createImageOutputStream(file)) {
            writer.setOutput(out);
            writer.write(new IIOImage(inks, null, null));
        }
        assertArrayEquals(new byte[] {100, 50, 0}, Arrays.copyOf(decode(file.toByteArray()), 3));
    }

    @Test
    void readsLossyWebPAsPillowDoes() throws IOException {
        CRC32 crc = new CRC32();
        crc.update(decode(sample("webp lossy")));
        assertEquals(3_217_112_809L, crc.getValue(), "the checksum of Pillow 12.3's pixels");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jpeg arithmetic", "jpeg arithmetic-progressive"})
    void readsArithmeticCodingAsPillowReadsTheSameCoefficientsInHuffmanCodes(String kind) throws IOException {
        CRC32 crc = new CRC32();
        crc.update(decode(sample(kind)));
        assertEquals(1_760_720_747L, crc.getValue());
    }

    @Test
    void readsRle4RunsLiteralsAndJumps() throws IOException {
        byte[] bottomRow = {3, 0x12, 0, 3, 0x34, 0x50, 0, 0};
        byte[] topRow = {0, 2, 2, 0, 4, 0x66, 0, 1};
        byte[] rgb = decode(TestFiles.rle4(6, 2, join(bottomRow, topRow)));
        assertArrayEquals(
                new int[] {0, 0, 6, 6, 6, 6, 1, 2, 1, 3, 4, 5},
                IntStream.range(0, 12).map(i -> rgb[3 * i]).toArray());
    }

    @Test
    void takesTheOrientationFromXmpWhereExifHasNone() throws IOException {
        byte[] xmp = text("<x tiff:Orientation=\"6\"/>");
        byte[] jpeg = withJpegSegment(sample("jpeg"), 0xffe1, join(text("http://ns.adobe.com/xap/1.0/\0"), xmp));
        byte[] png = withPngChunk(sample("png"), "iTXt", join(text("XML:com.adobe.xmp\0\0\0\0\0"), xmp));
        assertEquals(16, decoder.decode(jpeg).width());
        assertEquals(16, decoder.decode(png).width());
        assertEquals(24, decoder.decode(withPngChunk(png, "eXIf", exif(1))).width());
    }

    @ParameterizedTest
    @ValueSource(strings = {"CCITT RLE", "CCITT T.4", "CCITT T.6"})
    void readsFaxRunsOfEveryLength(String compression) throws IOException {
        BufferedImage page = new BufferedImage(2700, 105, BufferedImage.TYPE_BYTE_BINARY);
        Graphics2D white = page.createGraphics();
        for (int y = 0; y < page.getHeight(); y++) {
            // Every other row is far from the one above, which makes the two-dimensional code spell out its runs.
            int run = y < 64 ? y : (y - 63) * 64;
            white.fillRect(y % 2 * 3 * (y < 64 ? 500 : 0), y, run, 1);
            white.fillRect(2 * run + y % 2 * 3 * (y < 64 ? 500 : 0), y, 2700, 1);
        }
        assertArrayEquals(rgb(page), decode(encode(page, "tiff", compression, _ -> {})));
    }

    @ParameterizedTest
    @CsvSource({
        "339, 3, the floating-point sample format",
        "339, 2, the signed sample format",
        "258, 64, a depth of 64 bits a sample",
        "262, 8, Lab colour",
        "259, 50000, Zstandard compression"
    })
    void refusesASpecialistTiffByItsFeature(int tag, int value, String feature) throws IOException {
        byte[] strip = {1, 2, 3, 4};
        assertArrayEquals(new byte[] {2, 2, 2}, decode(TestFiles.tiff(strip, 256, 1, 257, 1, 258, 16, 262, 1)));
        assertRefused(
                TestFiles.tiff(strip, 256, 1, 257, 1, 258, 16, 262, 1, tag, value),
                "damaged or unsupported TIFF: " + feature + " is not supported");
    }

    @Test
    void readsTiffColoursAsPillowDoes() throws IOException {
        byte[] strip = {10, 20, 30, 40, 100, -106};
        int[] rgba = {256, 1, 257, 1, 258, 8, 277, 4, 262, 2, 338, 1};
        assertArrayEquals(new byte[] {63, 127, -65}, decode(TestFiles.tiff(strip, rgba)));
        assertArrayEquals(new byte[] {-11, -11, -11}, decode(TestFiles.tiff(strip, 256, 1, 257, 1, 258, 8, 262, 0)));
        // Two rows of two brightnesses, and their Cb and Cr.
        assertArrayEquals(
                new byte[] {41, 4, 0, 51, 14, 0, 61, 24, 0, 71, 34, 0},
                decode(TestFiles.tiff(strip, 256, 2, 257, 2, 258, 8, 277, 3, 262, 6)));
    }

    @Test
    void errorsNameTheFileAndTheCause() throws IOException {
        byte[] png = sample("png");
        png[png.length / 2] ^= 1;
        assertRefused(png, "damaged or unsupported PNG: the chunk at byte 33 fails its checksum");
        assertRefused(new byte[0], "the file is empty");
        assertRefused(text("Not found"), "the format is unknown; expected JPEG, PNG, WebP, GIF, BMP");
        Path missing = folder.resolve("missing.png");
        assertEquals(
                missing + ": no such file",
                assertThrows(IOException.class, () -> decoder.decode(missing)).getMessage());
    }

    @Test
    void refusesTooManyPixelsByTheHeaderAlone() throws IOException {
        byte[] png = sample("png");
        assertEquals(24, new PictureDecoder(24 * 16).decode(png).width());
        assertThrows(IOException.class, () -> new PictureDecoder(24 * 16 - 1).decode(png));
        assertThrows(IllegalArgumentException.class, () -> new PictureDecoder(0));
        ByteBuffer.wrap(png).putInt(16, 70_000).putInt(20, 70_000);
        assertRefused(png, "declares 70000 x 70000 = 4900000000 pixels; the limit is 256000000");
    }

    @Test
    void manyThreadsShareOneDecoder() throws Exception {
        byte[] jpeg = encode(noise(200, 100), "jpeg");
        byte[] expected = decode(jpeg);
        try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
            Callable<byte[]> task = () -> decode(jpeg);
            for (Future<byte[]> result : threads.invokeAll(Collections.nCopies(64, task))) {
                assertArrayEquals(expected, result.get());
            }
        }
    }

    private static byte[] sample(String format) throws IOException {
        return TestFiles.sample(format, 24, 16);
    }

    @Test
    void aGreyTiffOf32BitsKeepsItsTopByte() throws IOException {
        byte[] file = TestFiles.tiff(new byte[] {1, 2, 3, (byte) 200}, 256, 1, 257, 1, 258, 32, 262, 1);
        assertArrayEquals(new byte[] {(byte) 200, (byte) 200, (byte) 200}, decode(file));
    }

    private static BufferedImage grey(int type, int width, int... levels) {
        BufferedImage image = new BufferedImage(width, levels.length / width, type);
        image.getRaster().setPixels(0, 0, width, image.getHeight(), levels);
        return image;
    }

    private byte[] decode(byte[] file) throws IOException {
        return values(decoder.decode(file));
    }

    private void assertRefused(byte[] contents, String reason) throws IOException {
        Path file = Files.write(folder.resolve("bad.png"), contents);
        String message =
                assertThrows(IOException.class, () -> decoder.decode(file)).getMessage();
        assertTrue(message.startsWith(file + ": " + reason), message);
    }
}
