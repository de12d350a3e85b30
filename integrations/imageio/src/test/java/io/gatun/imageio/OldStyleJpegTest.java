package io.gatun.imageio;

import static io.gatun.imageio.TestFiles.encode;
import static io.gatun.imageio.TestFiles.join;
import static io.gatun.imageio.TestFiles.noise;
import static io.gatun.imageio.TestFiles.values;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.imageio.OldStyleTiffs.Headers;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A TIFF in old-style JPEG has Pillow's pixels, wherever its headers lie. */
class OldStyleJpegTest {
    private final PictureDecoder decoder = new PictureDecoder();

    @ParameterizedTest
    @EnumSource
    void oneStripAndSeveralAreRead(Headers headers) throws IOException {
        BufferedImage picture = noise(41, 53);
        byte[] top = encode(picture.getSubimage(0, 0, 41, 32), "jpeg");
        byte[] bottom = encode(picture.getSubimage(0, 32, 41, 21), "jpeg");
        assertArrayEquals(alone(top, 41, 32), decode(OldStyleTiffs.of(headers, 41, 32, 32, List.of(top))));
        assertArrayEquals(
                join(alone(top, 41, 32), alone(bottom, 41, 21)),
                decode(OldStyleTiffs.of(headers, 41, 53, 32, List.of(top, bottom))));
    }

    /** A JPEG file blends the colours at the edges of its 16 x 16 blocks. Pillow's reading of the TIFF does not. */
    @ParameterizedTest
    @EnumSource
    void subsampledColourIsRepeated(Headers headers) throws IOException {
        BufferedImage colours = noise(3, 2);
        BufferedImage blocks = new BufferedImage(48, 32, BufferedImage.TYPE_INT_RGB);
        blocks.createGraphics().drawImage(colours, 0, 0, 48, 32, null);
        byte[] jpeg = encode(blocks, "jpeg");
        byte[] blended = decode(jpeg);
        byte[] middles = new byte[blended.length];
        for (int i = 0; i < middles.length; i++) {
            int x = i / 3 % 48 / 16 * 16 + 8;
            int y = i / 3 / 48 / 16 * 16 + 8;
            middles[i] = blended[3 * (48 * y + x) + i % 3];
        }
        assertArrayEquals(middles, decode(OldStyleTiffs.of(headers, 48, 32, 32, List.of(jpeg))));
    }

    @Test
    void aReducedRangeIsStretched() throws IOException {
        BufferedImage grey = new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB);
        grey.setRGB(0, 0, 0x989898);
        byte[] file = OldStyleTiffs.of(Headers.IN_TAGS, 1, 1, 1, List.of(encode(grey, "jpeg")), 532, 16);
        byte level = (byte) ((0x98 - 16) * 255 / (255 - 16));
        assertArrayEquals(new byte[] {level, level, level}, decode(file));
    }

    @ParameterizedTest
    @EnumSource
    void missingRowsThrow(Headers headers) throws IOException {
        List<byte[]> strip = List.of(encode(noise(41, 32), "jpeg"));
        assertRefused("ends early", OldStyleTiffs.of(headers, 41, 64, 64, strip));
    }

    @Test
    void aStreamsLengthMakesUpForAShortStrips() throws IOException {
        byte[] jpeg = encode(noise(41, 32), "jpeg");
        assertRefused("ends early", OldStyleTiffs.of(Headers.IN_A_STREAM, 41, 32, 32, List.of(jpeg), 279, 50));
        byte[] file = OldStyleTiffs.of(Headers.IN_A_STREAM, 41, 32, 32, List.of(jpeg), 279, 50, 514, jpeg.length + 1);
        assertArrayEquals(alone(jpeg, 41, 32), decode(file));
    }

    @Test
    void kindsThatWouldGetFalseColoursAreRefused() throws IOException {
        List<byte[]> strip = List.of(encode(noise(41, 32), "jpeg"));
        assertRefused("baseline", OldStyleTiffs.of(Headers.IN_TAGS, 41, 32, 32, strip, 512, 14));
        assertRefused("white as zero", OldStyleTiffs.of(Headers.IN_EACH_STRIP, 41, 32, 32, strip, 262, 0));
    }

    /** Returns the pixels of the plainest wrapping: one strip that is the whole JPEG file. */
    private byte[] alone(byte[] jpeg, int width, int height) throws IOException {
        return decode(OldStyleTiffs.of(Headers.IN_EACH_STRIP, width, height, height, List.of(jpeg)));
    }

    private byte[] decode(byte[] file) throws IOException {
        return values(decoder.decode(file));
    }

    private void assertRefused(String cause, byte[] file) {
        String message =
                assertThrows(IOException.class, () -> decoder.decode(file)).getMessage();
        assertTrue(message.contains(cause), message);
    }
}
