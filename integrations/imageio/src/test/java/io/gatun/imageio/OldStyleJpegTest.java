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

/** A TIFF in old-style JPEG has the pixels of the JPEG files that it was made from. */
class OldStyleJpegTest {
    private final PictureDecoder decoder = new PictureDecoder();

    @ParameterizedTest
    @EnumSource
    void oneStripAndSeveralAreRead(Headers headers) throws IOException {
        BufferedImage picture = noise(41, 53);
        byte[] top = encode(picture.getSubimage(0, 0, 41, 32), "jpeg");
        byte[] bottom = encode(picture.getSubimage(0, 32, 41, 21), "jpeg");
        assertArrayEquals(decode(top), decode(OldStyleTiffs.of(headers, 41, 32, 32, List.of(top))));
        assertArrayEquals(
                join(decode(top), decode(bottom)), decode(OldStyleTiffs.of(headers, 41, 53, 32, List.of(top, bottom))));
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
        assertArrayEquals(decode(jpeg), decode(file));
    }

    @Test
    void kindsThatWouldGetFalseColoursAreRefused() throws IOException {
        List<byte[]> strip = List.of(encode(noise(41, 32), "jpeg"));
        assertRefused("a reduced range", OldStyleTiffs.of(Headers.IN_TAGS, 41, 32, 32, strip, 532, 16));
        assertRefused("baseline", OldStyleTiffs.of(Headers.IN_TAGS, 41, 32, 32, strip, 512, 14));
        assertRefused("white as zero", OldStyleTiffs.of(Headers.IN_EACH_STRIP, 41, 32, 32, strip, 262, 0));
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
