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
import io.gatun.Device;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Preprocess.Anchor;
import io.gatun.ops.Preprocess.Size;
import io.gatun.ops.Resize;
import io.gatun.ops.SizeRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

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

    @AutoClose
    private final Context context = Context.open(Device.builtIn());

    @TempDir
    Path folder;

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
        assertSameAsWhole(files, recipe, Pictures.preprocessBytes(context, files, recipe));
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
