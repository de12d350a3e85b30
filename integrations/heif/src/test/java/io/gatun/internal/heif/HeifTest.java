package io.gatun.internal.heif;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.Device;
import io.gatun.imageio.PictureDecoder;
import io.gatun.imageio.PictureFormat;
import io.gatun.imageio.Pixels;
import io.gatun.imageio.PreprocessedBatch;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each file stores 96 x 64 pixels in four quarters: red and green above blue and black. Any alpha clears the black. */
class HeifTest {
    private static final int RED = 0xc82828;
    private static final int GREEN = 0x28c828;
    private static final int BLUE = 0x2828c8;

    /** The coding is lossy. */
    private static final int LEVELS = 3;

    private final PictureDecoder decoder = new PictureDecoder();

    @ParameterizedTest
    @ValueSource(strings = {"alpha.heic", "alpha.avif", "ten-bits.heic"})
    void readsBothCodecs(String name) throws IOException {
        assertQuarters(decoder.decode(file(name)), 96, RED, GREEN, BLUE, 0);
        assertQuarters(
                decoder.blendOver(255, 255, 0).decode(file(name)),
                96,
                RED,
                GREEN,
                BLUE,
                name.startsWith("alpha") ? 0xffff00 : 0);
    }

    @Test
    void turnsThePictureOnce() throws IOException {
        assertQuarters(decoder.decode(file("turned.avif")), 64, BLUE, RED, 0, GREEN);
    }

    @Test
    void aBatchCropsAndGoesOnPastACutFile() throws IOException {
        byte[] whole = file("alpha.heic");
        List<byte[]> files = List.of(Arrays.copyOf(whole, whole.length / 2), whole);
        try (Context context = Context.open(Device.builtIn());
                PreprocessedBatch batch = decoder.preprocessBytes(context, files, Preprocess.imagenet())) {
            assertEquals(Set.of(0), batch.failures().keySet());
            assertArrayEquals(
                    Ops.preprocess(decoder.read(context, whole), Preprocess.imagenet())
                            .toFloatArray(),
                    batch.tensor().toFloatArray());
        }
    }

    @Test
    void theLimitsApplyToTheHeader() throws IOException {
        byte[] file = file("turned.avif");
        assertRefused("the limit is 6000", () -> new PictureDecoder(6000).decode(file));
        assertRefused(
                "the format is AVIF; expected HEIF",
                () -> decoder.only(PictureFormat.HEIF).decode(file));
        int size = new String(file, ISO_8859_1).indexOf("ispe") + 8;
        ByteBuffer.wrap(file).putInt(size, 20_000).putInt(size + 4, 20_000);
        assertRefused("the limit is 256000000", () -> decoder.decode(file));
        ByteBuffer.wrap(file).putInt(size, 8).putInt(size + 4, 8);
        assertRefused("damaged or unsupported AVIF", () -> decoder.decode(file));
    }

    @Test
    void aMissingLibraryOrPlugInSaysWhatToInstall() {
        assertRefused("was not found at no-such-library. Install it: on Debian", () -> Libheif.find("no-such-library"));
        assertRefused(
                "lacks its plug-in for none. Install it", () -> Libheif.load().requireDecoder(0, "none"));
    }

    private static byte[] file(String name) throws IOException {
        try (InputStream in = HeifTest.class.getResourceAsStream(name)) {
            return in.readAllBytes();
        }
    }

    private static void assertQuarters(Pixels pixels, int width, int... colours) {
        assertEquals(List.of(width, 96 * 64 / width), List.of(pixels.width(), pixels.height()));
        for (int i = 0; i < 12; i++) {
            int x = (i / 3 % 2 * 2 + 1) * width / 4;
            int y = (i / 6 * 2 + 1) * pixels.height() / 4;
            int expected = colours[i / 3] >> (16 - i % 3 * 8) & 255;
            assertEquals(expected, pixels.rgb().get(3 * (y * width + x) + i % 3) & 255, LEVELS, "value " + i);
        }
    }

    private static void assertRefused(String cause, Executable call) {
        String message = assertThrows(IOException.class, call).getMessage();
        assertTrue(message.contains(cause), message);
    }
}
