package io.gatun.imageio;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Preprocess.Anchor;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The GPU's decoder against the host's. {@code -Dgatun.seeds=N} sets the files of each random test. */
class DeviceJpegTest {
    private static final int FILES = Integer.getInteger("gatun.seeds", 240);
    private static final int LONGEST_SIDE = Integer.getInteger("gatun.test.side", 500);
    private static final int BATCH = 12;
    private static final List<Preprocess> RECIPES = List.of(
            Preprocess.centerCrop(40, 24, 24).dtype(DType.U8),
            Preprocess.centerCrop(90, 21, 17).anchor(Anchor.TOP_LEFT).dtype(DType.U8),
            Preprocess.centerCrop(200, 9, 30).dtype(DType.U8));

    @AutoClose
    private static final Context HOST = Backend.BUILT_IN.open(2);

    @AutoClose
    private static final Context DEVICE = Backend.GPU_SHAPE.open(2);

    private final PictureDecoder decoder = new PictureDecoder(4_000_000);

    private interface Maker {
        byte[] file(Random random) throws IOException;
    }

    /** Runs under Oclgrind. */
    public static void main(String[] arguments) throws IOException {
        DeviceJpegTest test = new DeviceJpegTest();

        test.encodedPicturesGiveTheHostsPixels();
        test.anyTablesAndSamplingGiveTheHostsPixels();
        test.changedAndCutBytesGiveTheHostsPixelsOrErrors();
    }

    @Test
    void encodedPicturesGiveTheHostsPixels() throws IOException {
        assertTrue(compare(1, DeviceJpegTest::encoded) >= 0.9);
    }

    @Test
    void anyTablesAndSamplingGiveTheHostsPixels() throws IOException {
        assertTrue(compare(2, DeviceJpegTest::random) >= 0.75);
    }

    @Test
    void changedAndCutBytesGiveTheHostsPixelsOrErrors() throws IOException {
        double share = compare(3, random -> damaged(random, random.nextBoolean() ? encoded(random) : random(random)));
        assertTrue(share > 0.1 && share < 0.9);
    }

    @Test
    void nearlyFlatPagesStayOnTheDevice() throws IOException {
        BufferedImage page = new BufferedImage(1600, 1200, BufferedImage.TYPE_INT_RGB);
        page.createGraphics().drawImage(TestFiles.noise(100, 90), 700, 500, null);
        for (int across = 1; across <= 2; across++) {
            for (boolean optimised : List.of(false, true)) {
                List<byte[]> files = Collections.nCopies(8, TestFiles.jpeg(page, across, across, 0, 0.9f, optimised));
                assertEquals(8, decodedIn(DEVICE, files, RECIPES.getFirst(), across + " " + optimised));
            }
        }
    }

    @Test
    void aBatchMixesFormatsAndWhatTheDeviceDeclines(@TempDir Path folder) throws IOException {
        List<byte[]> files = new ArrayList<>();
        List<Path> paths = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            byte[] file =
                    TestFiles.sample(List.of("jpeg", "png", "jpeg progressive").get(i % 3), 20 + i % 7, 18);
            files.add(i % 15 == 0 ? Arrays.copyOf(file, file.length - 20) : file);
            paths.add(Files.write(folder.resolve(i + ".jpg"), files.getLast()));
        }
        assertEquals(80, decodedIn(DEVICE, files, RECIPES.getFirst(), "bytes"));
        long before = decoded(DEVICE);
        try (PreprocessedBatch expected = decoder.preprocessFiles(HOST, paths, RECIPES.getFirst());
                PreprocessedBatch actual = decoder.preprocessFiles(DEVICE, paths, RECIPES.getFirst())) {
            assertSame(expected, actual, "files");
        }
        assertEquals(80, decoded(DEVICE) - before);
    }

    @Test
    void aSmallBudgetMakesSmallerGroups() throws IOException {
        try (Context tight = Backend.GPU_SHAPE.open(2)) {
            tight.setMemoryBudget(3 << 20);
            assertEquals(
                    20,
                    decodedIn(
                            tight,
                            Collections.nCopies(20, TestFiles.sample("jpeg", 200, 150)),
                            RECIPES.getFirst(),
                            ""));
        }
    }

    @Test
    void byDefaultTheHostDecodesSmallJobsAndAnyUntilTheKernelsAreBuilt() throws Exception {
        byte[] large = TestFiles.jpeg(picture(new Random(1), 1500, 1000, 8), 2, 2, 0, 0.8f, false);
        List<byte[]> small = List.of(TestFiles.sample("jpeg", 60, 40));
        System.setProperty("gatun.decode", "faster");
        try (Context usual = Backend.GPU_SHAPE.open(2)) {
            assertEquals(0, decodedIn(usual, List.of(large), RECIPES.getFirst(), "one"));
            assertEquals(List.of(), builders());
            assertEquals(0, decodedIn(usual, Collections.nCopies(16, large), RECIPES.getFirst(), "first"));
            for (Thread builder : builders()) {
                builder.join();
            }
            assertEquals(1, decodedIn(usual, List.of(large), RECIPES.getFirst(), "large"));
            assertEquals(0, decodedIn(usual, small, RECIPES.getFirst(), "small"));
        } finally {
            System.clearProperty("gatun.decode");
        }
    }

    /** Oclgrind exits with 0 whatever it finds, so this reads its log. */
    @Test
    @Tag("oclgrind")
    void noKernelLeavesItsBuffersOrRaces(@TempDir Path folder) throws Exception {
        Path log = folder.resolve("log");
        String output = ChildJvm.run(
                List.of("oclgrind", "--data-races", "--check-api", "--max-errors", "5", "--log", log.toString()),
                List.of("-Dgatun.seeds=36", "-Dgatun.test.side=100", "-Dgatun.cache=off"),
                DeviceJpegTest.class);
        assertTrue(output.contains("Oclgrind Simulator decoded"), output);
        assertEquals("", Files.readString(log));
    }

    private static List<Thread> builders() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("gatun-builder"))
                .toList();
    }

    /** Compares each file whole, and a crop of it in a batch. Returns the share of those that the device decoded. */
    private double compare(long kind, Maker maker) throws IOException {
        long before = decoded(DEVICE);
        int seed = 0;
        while (seed < FILES) {
            List<byte[]> files = new ArrayList<>();
            for (; files.size() < BATCH; seed++) {
                byte[] file = maker.file(new Random((kind << 32 | seed) * 0x9E3779B97F4A7C15L));
                assertArrayEquals(outcome(HOST, file), outcome(DEVICE, file), "seed " + seed);
                files.add(file);
            }
            decodedIn(DEVICE, files, RECIPES.get(seed / BATCH % RECIPES.size()), "the batch before seed " + seed);
        }
        double share = (decoded(DEVICE) - before) / (2.0 * seed);
        System.out.printf(
                "%s decoded %.1f%% of %d files of kind %d%n", DEVICE.device().name(), 100 * share, seed, kind);
        return share;
    }

    private byte[] outcome(Context context, byte[] file) {
        try (Tensor picture = decoder.read(context, file)) {
            return TestFiles.join(TestFiles.text(Arrays.toString(picture.shape())), picture.toByteArray());
        } catch (IOException failure) {
            return TestFiles.text(failure.getMessage());
        }
    }

    /** Checks a batch, and returns how many of its files the device decoded. */
    private long decodedIn(Context context, List<byte[]> files, Preprocess recipe, String name) {
        long before = decoded(context);
        try (PreprocessedBatch expected = decoder.preprocessBytes(HOST, files, recipe);
                PreprocessedBatch actual = decoder.preprocessBytes(context, files, recipe)) {
            assertSame(expected, actual, name);
        }
        assertEquals(0, context.memory().liveBytes());
        return decoded(context) - before;
    }

    private static void assertSame(PreprocessedBatch expected, PreprocessedBatch actual, String name) {
        assertEquals(expected.failures().toString(), actual.failures().toString(), name);
        assertEquals(expected.sizes(), actual.sizes(), name);
        assertArrayEquals(expected.tensor().toByteArray(), actual.tensor().toByteArray(), name);
    }

    private static long decoded(Context context) {
        return Handles.engine(context).decoding.decoded.sum();
    }

    private static int side(Random random) {
        return 1 + random.nextInt(List.of(6, 40, LONGEST_SIDE, LONGEST_SIDE).get(random.nextInt(4)));
    }

    private static byte[] random(Random random) {
        return RandomJpeg.of(random, side(random), side(random));
    }

    private static byte[] encoded(Random random) throws IOException {
        BufferedImage picture = picture(random, side(random), side(random), 1 << random.nextInt(6));
        return TestFiles.jpeg(
                random.nextInt(6) == 0 ? TestFiles.convert(picture, BufferedImage.TYPE_BYTE_GRAY) : picture,
                1 + random.nextInt(2),
                1 + random.nextInt(2),
                random.nextBoolean() ? 0 : 1 + random.nextInt(1 + random.nextInt(100)),
                random.nextInt(101) / 100f,
                random.nextBoolean());
    }

    /** Noise of one grain, with a flat band over none or more of it. */
    private static BufferedImage picture(Random random, int width, int height, int grain) {
        BufferedImage picture = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = picture.createGraphics();
        pen.setRenderingHint(RenderingHints.KEY_INTERPOLATION, RenderingHints.VALUE_INTERPOLATION_BILINEAR);
        pen.drawImage(TestFiles.noise(1 + width / grain, 1 + height / grain), 0, 0, width, height, null);
        pen.setColor(new Color(random.nextInt()));
        pen.fillRect(0, random.nextInt(-height, 2 * height), width, random.nextInt(2 * height));
        return picture;
    }

    /** Changes bytes of the headers or of the data, makes markers of some, and cuts some out. */
    private static byte[] damaged(Random random, byte[] file) {
        for (int edits = random.nextInt(3); edits >= 0 && file.length > 4; edits--) {
            int at = random.nextInt(random.nextInt(4) == 0 ? Math.min(file.length - 1, 700) : file.length - 1);
            int resume = Math.min(at + 1 + random.nextInt(random.nextBoolean() ? 3 : file.length), file.length);
            switch (random.nextInt(6)) {
                case 0 -> file = TestFiles.join(Arrays.copyOf(file, at), Arrays.copyOfRange(file, resume, file.length));
                case 1 -> {
                    file[at] = -1;
                    file[at + 1] = (byte) (random.nextBoolean() ? 0xd0 + random.nextInt(10) : -random.nextInt(2));
                }
                case 2 -> file[at] = (byte) random.nextInt();
                default -> file[at] ^= (byte) (1 << random.nextInt(8));
            }
        }
        return file;
    }
}
