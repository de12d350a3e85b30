package io.gatun.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.Npy;
import io.gatun.Tensor;
import io.gatun.huggingface.ImageProcessor;
import io.gatun.imageio.Pictures;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PreprocessCommandTest {
    private final StringWriter err = new StringWriter();

    @TempDir
    Path photos;

    @TempDir
    Path results;

    @ParameterizedTest
    @ValueSource(strings = {"clip", "imagenet"})
    void writesSeveralBatchesInOrderWithTheirNames(String recipe) throws IOException {
        List<Path> files = new ArrayList<>();
        for (int i = 10; i < 45; i++) {
            files.add(TestPhotos.writePng(photos.resolve("a \"photo\" " + i + ".png"), 3 * i, 150 - i));
        }
        assertEquals(0, run("--recipe", recipe, "--out", results.resolve("batch.npy"), photos), err::toString);

        assertEquals(List.of("batch.names.txt", "batch.npy"), TestPhotos.namesIn(results));
        assertEquals(
                files.stream().map(Path::toString).toList(), Files.readAllLines(results.resolve("batch.names.txt")));
        assertTrue(err.toString().contains("35/35 photos"), err::toString);
        try (Context context = Context.open()) {
            List<Tensor> pictures = new ArrayList<>();
            for (Path file : files) {
                pictures.add(Pictures.read(context, file));
            }
            Tensor expected =
                    Ops.preprocess(pictures, recipe.equals("clip") ? Preprocess.clip() : Preprocess.imagenet());
            Tensor batch = Npy.read(context, results.resolve("batch.npy"));
            assertArrayEquals(new long[] {35, 3, 224, 224}, batch.shape());
            assertArrayEquals(expected.toFloatArray(), batch.toFloatArray());
        }
    }

    @ParameterizedTest
    @CsvSource({"CLIP,", "Detr,pixel_mask", "Qwen2VL,image_grid_thw"})
    void takesAConfigAsItsRecipe(String name, String otherInput) throws IOException {
        Path config = config(name, "\"size\": {\"shortest_edge\": 40, \"longest_edge\": 4000}");
        Path wide = TestPhotos.writePng(photos.resolve("a.png"), 90, 40);
        Path tall = TestPhotos.writePng(photos.resolve("b.png"), 30, 70);
        Path out = results.resolve("batch.npy");
        assertEquals(0, run("--recipe", config, "--backend=pil", "--out", out, wide, tall), err::toString);

        ImageProcessor processor = ImageProcessor.read(config, ImageProcessor.Backend.PIL);
        assertEquals(otherInput == null ? 2 : 3, TestPhotos.namesIn(results).size());
        try (Context context = Context.open()) {
            List<Tensor> pictures = List.of(Pictures.read(context, wide), Pictures.read(context, tall));
            Tensor expected = Ops.preprocess(pictures, processor.recipe());
            assertArrayEquals(expected.shape(), Npy.read(context, out).shape());
            assertArrayEquals(expected.toFloatArray(), Npy.read(context, out).toFloatArray());
            if (otherInput != null) {
                Tensor other = name.equals("Detr") ? processor.pixelMask(pictures) : processor.imageGridThw(pictures);
                Path file = results.resolve("batch." + otherInput + ".npy");
                assertArrayEquals(other.toLongArray(), Npy.read(context, file).toLongArray());
            }
        }
    }

    @Test
    void writesNothingForAConfigThatCannotBeFollowed() throws IOException {
        Path wide = TestPhotos.writePng(photos.resolve("a.png"), 90, 40);
        Path tall = TestPhotos.writePng(photos.resolve("b.png"), 30, 70);
        Path out = results.resolve("batch.npy");
        assertEquals(2, run("--recipe", config("Gemma3", "\"do_pan_and_scan\": true"), "--out", out, wide));
        assertEquals(2, run("--recipe=clip", "--backend=pil", "--out", out, wide));
        assertEquals(1, run("--recipe", config("DPT", "\"keep_aspect_ratio\": true"), "--out", out, wide, tall));
        for (String cause :
                List.of("pan_and_scan_min_crop_size is null", "--backend is for a config", "make no batch")) {
            assertTrue(err.toString().contains(cause), err::toString);
        }
        assertEquals(List.of(), TestPhotos.namesIn(results));
    }

    @Test
    void namesUnreadableFilesAndGoesOn() throws IOException {
        Path empty = Files.createFile(photos.resolve("a.jpg"));
        Path large = TestPhotos.writePng(photos.resolve("b.png"), 1001, 1000);
        Path twoLines = TestPhotos.writePng(photos.resolve("c\nd.png"), 8, 8);
        Path good = TestPhotos.writePng(photos.resolve("e.png"), 8, 8);
        Path missing = results.resolve("missing.png");

        assertEquals(1, run("--recipe=clip", "--max-megapixels=1", "--out", results.resolve("b.npy"), photos, missing));
        for (Path file : List.of(empty, large, twoLines, missing)) {
            assertTrue(err.toString().contains(file + ": "), err::toString);
        }
        assertEquals(List.of(good.toString()), Files.readAllLines(results.resolve("b.names.txt")));
        assertEquals(128 + 4 * 3 * 224 * 224, Files.size(results.resolve("b.npy")));
    }

    @Test
    void keepsEarlierFilesWhenThereIsNothingToWrite() throws IOException {
        Path out = Files.writeString(results.resolve("batch.npy"), "earlier");
        assertEquals(1, run("--recipe=clip", "--out", out, photos));
        Path photo = Files.writeString(photos.resolve("a.jpg"), "damaged");
        assertEquals(1, run("--recipe=clip", "--out", out, photos));
        assertEquals(2, run("--recipe=resnet", "--out", out, photos));
        assertEquals(2, run("--recipe=clip", "--out", photo, photos));
        assertEquals(2, run("--recipe=clip", "--out", results.resolve("missing/batch.npy"), photos));

        assertEquals(List.of("batch.npy"), TestPhotos.namesIn(results));
        assertEquals("earlier", Files.readString(out));
        assertEquals("damaged", Files.readString(photo));
    }

    @Test
    @Timeout(120)
    void anInterruptedRunLeavesOnlyWhatWasThere() throws Exception {
        TestPhotos.writePng(photos.resolve("p"), 64, 48);
        Path out = Files.writeString(results.resolve("batch.npy"), "earlier");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-Dgatun.cache=off",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "preprocess",
                "--recipe=clip",
                "--out=" + out));
        command.addAll(Collections.nCopies(5000, "p"));
        Process process = new ProcessBuilder(command)
                .directory(photos.toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.DISCARD)
                .start();
        try {
            while (process.isAlive() && largestResult() < 1_000_000) {
                Thread.sleep(10);
            }
            process.destroy();
            assertEquals(128 + 15, process.waitFor());
        } finally {
            process.destroyForcibly();
        }
        assertEquals(List.of("batch.npy"), TestPhotos.namesIn(results));
        assertEquals("earlier", Files.readString(out));
    }

    private Path config(String processor, String settings) throws IOException {
        return Files.writeString(
                photos.resolve("preprocessor_config.json"),
                "{\"image_processor_type\": \"" + processor + "ImageProcessor\", " + settings + "}");
    }

    private long largestResult() throws IOException {
        return TestPhotos.namesIn(results).stream()
                .mapToLong(name -> results.resolve(name).toFile().length())
                .max()
                .orElse(0);
    }

    private int run(Object... arguments) {
        return Main.commandLine()
                .setOut(new PrintWriter(Writer.nullWriter()))
                .setErr(new PrintWriter(err))
                .execute(Stream.concat(Stream.of("preprocess"), Stream.of(arguments))
                        .map(Object::toString)
                        .toArray(String[]::new));
    }
}
