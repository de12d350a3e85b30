package io.gatun.imageio;

import static io.gatun.imageio.TestFiles.sample;
import static io.gatun.imageio.TestFiles.values;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.Device;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Preprocess.Anchor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class DamageTest {
    private static final String KINDS = "io.gatun.imageio.TestFiles#KINDS";
    private static final int SEEDS = Integer.getInteger("gatun.seeds", 200);
    private static final Preprocess CORNER = Preprocess.centerCrop(64, 4, 4).anchor(Anchor.TOP_LEFT);

    @AutoClose
    private final Context context = Context.open(Device.builtIn());

    private final PictureDecoder decoder = new PictureDecoder(100_000);

    @ParameterizedTest
    @FieldSource(KINDS)
    void aCutFileGivesAllItsPixelsOrThrowsEvenIfTheCropIsWhole(String kind) throws IOException {
        byte[] file = sample(kind, 40, 64);
        byte[] whole = values(decoder.decode(file));
        for (int cut = 1; cut <= file.length; cut += cut < 24 ? 1 : 1 + file.length / 40) {
            byte[] part = Arrays.copyOf(file, file.length - cut);
            try {
                assertArrayEquals(whole, values(decoder.decode(part)), "without " + cut + " bytes");
                // A PNG ends with two checksums of 4 bytes, and an end chunk of 12.
                assertTrue(cut <= (kind.startsWith("png") ? 21 : 12), "pixel data is missing with " + cut + " bytes");
            } catch (IOException e) {
                assertTrue(e.getMessage().matches("(?s)damaged.*|the file is empty|the format is.*"), e.getMessage());
                assertThrows(IOException.class, () -> Pictures.preprocessBytes(context, List.of(part), CORNER));
            }
        }
    }

    @ParameterizedTest
    @FieldSource(KINDS)
    void changedAndCutBytesGiveOnlyPixelsOrIoException(String kind) throws IOException {
        byte[] sample = sample(kind, 24, 20);
        int refused = 0;
        for (long seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed * 7919);
            byte[] file = sample.clone();
            for (int edits = random.nextInt(4); edits >= 0; edits--) {
                int reach = random.nextBoolean() ? file.length : Math.min(file.length, 200);
                file[random.nextInt(1 + random.nextInt(reach))] = (byte) random.nextInt();
            }
            if (seed % 4 == 0) {
                int from = random.nextInt(file.length);
                int to = Math.min(file.length, from + 1 + random.nextInt(40));
                file = TestFiles.join(Arrays.copyOf(file, from), Arrays.copyOfRange(file, to, file.length));
            }
            try (PreprocessedBatch _ = decoder.preprocessBytes(context, List.of(file), CORNER)) {
                decoder.decode(file);
            } catch (IOException e) {
                refused++;
            } catch (RuntimeException | Error e) {
                throw new AssertionError("seed " + seed, e);
            }
        }
        assertTrue(refused > 0);
        assertEquals(0, context.memory().liveBytes());
    }

    @Test
    void aMissingEndMarkerAloneIsNoLoss() throws IOException {
        for (String kind : List.of("jpeg", "jpeg progressive", "png", "gif")) {
            byte[] file = sample(kind, 24, 20);
            byte[] open = Arrays.copyOf(file, file.length - (kind.equals("png") ? 12 : 2));
            assertArrayEquals(values(decoder.decode(file)), values(decoder.decode(open)), kind);
        }
    }

    @Test
    void paddingBeforeAJpegsStuffedBytesChangesNoPixel() throws IOException {
        byte[] file = sample("jpeg", 300, 300);
        int scan = lastIndexOf(file, 0xffda);
        ByteArrayOutputStream padded = new ByteArrayOutputStream();
        for (int i = 0; i < file.length; i++) {
            padded.write(file[i]);
            if (i > scan && file[i] == -1 && file[i + 1] == 0) {
                padded.write(-1);
            }
        }
        assertTrue(padded.size() > file.length + 10);
        assertArrayEquals(values(decoder.decode(file)), values(decoder.decode(padded.toByteArray())));
    }

    @Test
    void aProgressiveJpegThatEndsBetweenScansThrows() throws IOException {
        byte[] file = sample("jpeg progressive", 24, 20);
        byte[] fewer = Arrays.copyOf(file, lastIndexOf(file, 0xffda));
        assertRefused("the file lacks its last scans", fewer);
    }

    @Test
    void aTiffCannotHideAHugeJpeg() throws IOException {
        byte[] strip = declaring("jpeg progressive", 60_000, 60_000);
        assertRefused("far more pixels", TestFiles.tiff(strip, 256, 24, 257, 20, 258, 8, 259, 7, 262, 6, 277, 3));
    }

    @ParameterizedTest
    @FieldSource("RESIZABLE")
    void aFileWithFewerRowsThanItDeclaresThrows(String kind) throws IOException {
        assertRefused("ends early", declaring(kind, 24, 60));
    }

    static final List<String> RESIZABLE = List.of("jpeg", "jpeg progressive", "gif", "bmp", "bmp BI_RLE8", "tiff");

    /** A file with the data of 24 x 20 pixels. */
    static byte[] declaring(String kind, int width, int height) throws IOException {
        byte[] file = sample(kind, 24, 20);
        ByteBuffer bytes = ByteBuffer.wrap(file);
        if (kind.startsWith("jpeg")) {
            int frame = lastIndexOf(file, kind.equals("jpeg") ? 0xffc0 : 0xffc2);
            bytes.putShort(frame + 5, (short) height).putShort(frame + 7, (short) width);
        } else if (kind.equals("gif")) {
            int frame = 13 + 3 * 256;
            while (file[frame] != ',') {
                frame++;
            }
            bytes.order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(6, height << 16 | width)
                    .putInt(frame + 5, height << 16 | width);
        } else if (kind.startsWith("bmp")) {
            bytes.order(ByteOrder.LITTLE_ENDIAN).putInt(18, width).putInt(22, height);
        } else {
            return TestFiles.tiff(new byte[24 * 20], 256, width, 257, height, 258, 8, 262, 1);
        }
        return file;
    }

    static int lastIndexOf(byte[] jpeg, int marker) {
        int at = jpeg.length - 2;
        while (ByteBuffer.wrap(jpeg).getChar(at) != marker) {
            at--;
        }
        return at;
    }

    private void assertRefused(String reason, byte[] file) {
        String message =
                assertThrows(IOException.class, () -> decoder.decode(file)).getMessage();
        assertTrue(message.contains(reason), message);
    }
}
