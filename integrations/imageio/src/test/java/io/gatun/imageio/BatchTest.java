package io.gatun.imageio;

import static io.gatun.imageio.TestFiles.exif;
import static io.gatun.imageio.TestFiles.join;
import static io.gatun.imageio.TestFiles.sample;
import static io.gatun.imageio.TestFiles.text;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Preprocess.Anchor;
import io.gatun.ops.Preprocess.Size;
import io.gatun.ops.Resize;
import io.gatun.ops.SizeRule;
import io.gatun.ops.Yuv;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.FieldSource;

@ParameterizedClass
@EnumSource(Backend.class)
class BatchTest {
    static final List<Preprocess> RECIPES = List.of(
            Preprocess.clip(),
            Preprocess.yolo(32, 32),
            Preprocess.centerCrop(90, 21, 17).toBgr().dtype(DType.F16),
            Preprocess.centerCrop(70, 9, 30).anchor(Anchor.TOP_LEFT).filter(Resize.Method.TORCHVISION_BICUBIC),
            Preprocess.letterbox(32, 48).channelsLast().dtype(DType.U8),
            Preprocess.stretch(8, 12).patches(2, 2, 2),
            Preprocess.of(SizeRule.shorterSide(20)).frameLargest(8),
            Preprocess.of(SizeRule.shorterSide(20)).frameLargest(4).patches(2, 2, 1));

    private static Context context;

    @Parameter
    Backend backend;

    @TempDir
    Path folder;

    /** One for all the tests, so that a driver builds each kernel once. */
    @BeforeParameterizedClassInvocation
    static void open(Backend backend) {
        context = backend.open(2);
    }

    @AfterParameterizedClassInvocation(injectArguments = false)
    static void close() {
        context.close();
    }

    @ParameterizedTest
    @FieldSource("RECIPES")
    void givesTheBitsOfPicturesThatWereReadWhole(Preprocess recipe) throws IOException {
        List<byte[]> files = new ArrayList<>();
        for (String kind : TestFiles.KINDS) {
            files.add(sample(kind, 150 - 5 * files.size(), 61 + 4 * files.size()));
        }
        for (int turn = 2; turn <= 8; turn++) {
            files.add(TestFiles.withJpegSegment(files.getFirst(), 0xffe1, join(text("Exif\0\0"), exif(turn))));
            files.add(TestFiles.withPngChunk(files.get(2), "eXIf", exif(turn)));
        }
        try (Tensor batch = Pictures.preprocessBytes(context, files, recipe)) {
            assertSameAsWhole(files, recipe, batch);
        }
    }

    @ParameterizedTest
    @FieldSource("RECIPES")
    void leavesOutBadPicturesOnRequest(Preprocess recipe) throws IOException {
        List<byte[]> good = List.of(sample("jpeg", 30, 20), sample("png", 21, 25));
        // Its header is sound, and would widen a shared frame.
        byte[] cut = Arrays.copyOf(sample("jpeg", 200, 20), 900);
        List<byte[]> files = List.of(new byte[0], good.get(0), cut, good.get(1));
        try (PreprocessedBatch batch = new PictureDecoder().preprocessBytes(context, files, recipe)) {
            assertEquals(Set.of(0, 2), batch.failures().keySet());
            assertEquals(List.of(1, 3), batch.indices());
            assertEquals(List.of(new Size(20, 30), new Size(25, 21)), batch.sizes());
            assertSameAsWhole(good, recipe, batch.tensor());
        }
        try (PreprocessedBatch none = new PictureDecoder().preprocessBytes(context, List.of(cut), recipe)) {
            assertEquals(0, none.tensor().size(0));
        }
        assertEquals(0, context.memory().liveBytes());
    }

    @ParameterizedTest
    @FieldSource("RECIPES")
    void anErrorSaysWhichPictureItWas(Preprocess recipe) throws IOException {
        byte[] jpeg = sample("jpeg", 60, 40);
        Path good = Files.write(folder.resolve("good.jpg"), jpeg);
        Path cut = Files.write(folder.resolve("cut.jpg"), Arrays.copyOf(jpeg, jpeg.length - 50));
        assertEquals(
                "picture 2: " + cut + ": damaged or unsupported JPEG: the pixel data ends early",
                assertThrows(
                                IOException.class,
                                () -> Pictures.preprocessFiles(context, List.of(good, good, cut, good, cut), recipe))
                        .getMessage());
        assertEquals(0, context.memory().liveBytes());
    }

    @Test
    void badPicturesAnywhereInLongRunsCostNoOtherItsPlace() throws IOException {
        Random random = new Random(21);
        for (Preprocess recipe : List.of(
                Preprocess.yolo(8, 8),
                Preprocess.of(SizeRule.original().multipleOf(2)).patches(2, 1, 1))) {
            List<byte[]> files = new ArrayList<>();
            List<byte[]> good = new ArrayList<>();
            for (int i = 0; i < 60; i++) {
                byte[] file = sample("jpeg", 16 + random.nextInt(i % 2 == 0 ? 2 : 50), 16);
                int fate = random.nextInt(6);
                files.add(fate == 0 ? new byte[3] : fate == 1 ? Arrays.copyOf(file, file.length - 30) : file);
                if (fate > 1) {
                    good.add(file);
                }
            }
            try (PreprocessedBatch batch = new PictureDecoder().preprocessBytes(context, files, recipe)) {
                assertEquals(good, batch.indices().stream().map(files::get).toList());
                assertSameAsWhole(good, recipe, batch.tensor());
            }
        }
    }

    @Test
    void refusesARecipeForOtherPixelsThanFilesGive() throws IOException {
        List<byte[]> files = List.of(sample("png", 3, 2));
        for (Preprocess recipe :
                List.of(Preprocess.clip().fromBgr(), Preprocess.clip().from(Yuv.nv12()))) {
            String message = assertThrows(
                            IllegalArgumentException.class, () -> Pictures.preprocessBytes(context, files, recipe))
                    .getMessage();
            assertTrue(message.contains("fromBgr() or from(Yuv)"), message);
            assertThrows(
                    IllegalArgumentException.class, () -> new PictureDecoder().streamBytes(context, files, recipe, 1));
        }
    }

    @Test
    void refusesPicturesThatMakeNoBatch() throws IOException {
        List<byte[]> files = List.of(sample("png", 30, 20), sample("png", 20, 30));
        Preprocess unframed = Preprocess.of(SizeRule.shorterSide(10));
        String message = assertThrows(
                        IllegalArgumentException.class, () -> Pictures.preprocessBytes(context, files, unframed))
                .getMessage();
        assertTrue(message.contains("make no batch"), message);
        assertThrows(IllegalArgumentException.class, () -> Pictures.preprocessFiles(context, List.of(), unframed));
    }

    private void assertSameAsWhole(List<byte[]> files, Preprocess recipe, Tensor batch) throws IOException {
        List<Tensor> pictures = new ArrayList<>();
        for (byte[] file : files) {
            pictures.add(Pictures.read(context, file));
        }
        try (Tensor whole = Ops.preprocess(pictures, recipe);
                Mapping expected = whole.map(Access.READ);
                Mapping actual = batch.map(Access.READ)) {
            assertEquals(whole.dtype(), batch.dtype());
            assertArrayEquals(whole.shape(), batch.shape());
            assertEquals(-1, expected.segment().mismatch(actual.segment()), "the first byte that differs");
        }
        pictures.forEach(Tensor::close);
    }
}
