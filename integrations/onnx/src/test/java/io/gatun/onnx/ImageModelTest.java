package io.gatun.onnx;

import static io.gatun.onnx.ModelTest.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import io.gatun.Context;
import io.gatun.Tensor;
import io.gatun.imageio.Pictures;
import io.gatun.onnx.Choices.Pooling;
import io.gatun.onnx.Choices.Scores;
import io.gatun.ops.Preprocess;
import io.gatun.tools.onnx.OnnxGraph;
import io.gatun.tools.onnx.TinyModel;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImageModelTest {
    private static final String PETS = "\"id2label\": {\"0\": \"cat\", \"1\": \"dog\", \"2\": \"hen\"}";

    @AutoClose
    private final Context context = Context.open();

    @TempDir
    Path folder;

    /** Its left half has one colour, and its right half another. */
    private Path photo(int width, int height, int left, int right) throws IOException {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        for (int i = 0; i < width * height; i++) {
            image.setRGB(i % width, i / width, i % width < width / 2 ? left : right);
        }
        Path file = Files.createTempFile(folder, "photo", ".png");
        ImageIO.write(image, "png", file.toFile());
        return file;
    }

    private List<Path> redAndBlue() throws IOException {
        return List.of(photo(4, 4, 0xff0000, 0x0000ff));
    }

    private ImageModel load(TinyModel model, String config, Choices choices) throws IOException {
        return ImageModel.load(context, model.save(Files.createTempDirectory(folder, "model"), config), choices);
    }

    private ImageModel load(TinyModel model, String config) throws IOException {
        return load(model, config, new Choices());
    }

    private static String family(String type) {
        return "{\"model_type\": \"" + type + "\", " + PETS + "}";
    }

    private float[] vector(ImageModel model) throws IOException {
        try (model) {
            return model.embed(redAndBlue()).toFloatArray();
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {OnnxGraph.BATCH, 1, 3})
    void filesBytesAndTensorsOfAnyNumberGiveUnitVectorsInOrder(long batch) throws IOException {
        List<Path> files = new ArrayList<>();
        List<byte[]> contents = new ArrayList<>();
        List<Tensor> tensors = new ArrayList<>();
        float[] expected = new float[3 * 11];
        for (int i = 0; i < 11; i++) {
            files.add(photo(5 + i, 7, i << 16 | 10, i << 16 | 10));
            contents.add(Files.readAllBytes(files.get(i)));
            tensors.add(Pictures.read(context, files.get(i)));
            expected[3 * i] = (float) (i / Math.hypot(i, 10));
            expected[3 * i + 2] = (float) (10 / Math.hypot(i, 10));
        }
        long before = context.memory().liveBytes();
        try (ImageModel model =
                load(new TinyModel(batch).planes("last_hidden_state").means("image_embeds"), "")) {
            for (Photos photos : List.of(Photos.ofFiles(files), Photos.ofBytes(contents), Photos.ofTensors(tensors))) {
                try (Tensor vectors = model.embed(photos)) {
                    assertArrayEquals(new long[] {11, 3}, vectors.shape());
                    assertArrayEquals(expected, vectors.toFloatArray(), 1e-6f);
                }
            }
            assertEquals(0, model.embed(List.of()).size(0));
        }
        assertEquals(before, context.memory().liveBytes());
    }

    @Test
    void eachFamilyPoolsItsOwnWayAndAnUnknownOneMustBeStated() throws IOException {
        float[] first = {1, 0, 0};
        float[] mean = {(float) Math.sqrt(0.5), 0, (float) Math.sqrt(0.5)};
        TinyModel tokens = new TinyModel().tokens("last_hidden_state");
        assertArrayEquals(first, vector(load(tokens, family("dinov2"))), 1e-6f);
        assertArrayEquals(mean, vector(load(tokens, family("swin"))), 1e-6f);
        assertArrayEquals(mean, vector(load(new TinyModel().planes("last_hidden_state"), family("resnet"))), 1e-6f);
        assertRefused("state the pooling", () -> vector(load(tokens, family("new"))));
        assertRefused("state the pooling", () -> vector(load(tokens, "", new Choices().output("last_hidden_state"))));
        assertArrayEquals(mean, vector(load(tokens, family("new"), new Choices().pooling(Pooling.TOKEN_MEAN))), 1e-6f);
        assertArrayEquals(mean, vector(load(tokens.means("pooler_output"), family("dinov2"))), 1e-6f);
        assertRefused("state the output", () -> vector(load(new TinyModel().means("logits"), family("vit"))));
    }

    @Test
    void theOnlyOutputOfOpenClipOrOfTimmWithoutItsHeadHasTheVectors() throws IOException {
        float[] mean = {(float) Math.sqrt(0.5), 0, (float) Math.sqrt(0.5)};
        Path clip = new TinyModel().means("any").save(folder.resolve("clip"), "");
        Files.delete(clip.resolve("preprocessor_config.json"));
        Files.move(clip.resolve("model.onnx"), clip.resolve("visual.onnx"));
        Files.writeString(clip.resolve("open_clip_config.json"), """
                {"model_cfg": {"vision_cfg": {"image_size": 4}}, "preprocess_cfg": {"mean": [0, 0, 0], "std": [1, 1, 1]}}""");
        assertArrayEquals(mean, vector(ImageModel.load(context, clip)), 1e-6f);

        String timm = "{\"architecture\": \"resnet18\", \"num_features\": 3, \"num_classes\": %d}";
        assertArrayEquals(mean, vector(load(new TinyModel().means("any"), timm.formatted(0))), 1e-6f);
        assertRefused("state the output", () -> vector(load(new TinyModel().means("any"), timm.formatted(3))));
    }

    @Test
    void aModelOfTextAndPicturesNeedsNoTextForVectorsAlone() throws IOException {
        TinyModel clip = new TinyModel().means("image_embeds").means("logits");
        clip.graph.input("input_ids", DataType.INT64, OnnxGraph.ANY, OnnxGraph.ANY);
        assertEquals(3, vector(load(clip, family("clip"))).length);
        try (ImageModel model = load(clip, family("clip"))) {
            assertRefused("also takes input_ids", () -> model.classify(redAndBlue(), 1));
        }
    }

    @Test
    void badPhotosAreNamedInTheirPlaceAndTheRestGoOn() throws IOException {
        Path bad = Files.writeString(folder.resolve("bad.jpg"), "not a photo");
        Path good = redAndBlue().getFirst();
        List<Path> files = List.of(bad, good, bad, good, bad, bad, bad, bad, bad, good, folder.resolve("gone.png"));
        StringBuilder heard = new StringBuilder();
        try (ImageModel model = load(new TinyModel().means("image_embeds"), "")) {
            model.embed(Photos.ofFiles(files), new Receiver<>() {
                @Override
                public void accept(int index, float[] answer) {
                    heard.append(" +").append(index);
                }

                @Override
                public void failed(int index, IOException cause) {
                    heard.append(" -").append(index);
                }
            });
            String message = assertThrows(IOException.class, () -> model.embed(List.of(good, bad)))
                    .getMessage();
            assertTrue(message.startsWith("picture 1: " + bad), message);
        }
        assertEquals(" -0 +1 -2 +3 -4 -5 -6 -7 -8 +9 -10", heard.toString());
        assertEquals(0, context.memory().liveBytes());
    }

    private List<Label> labels(ImageModel model) throws IOException {
        try (model) {
            return model.classify(List.of(photo(9, 9, 0x00ff33, 0x00ff33)), 2).getFirst();
        }
    }

    @Test
    void scoresAndNamesComeFromTheFolder() throws IOException {
        TinyModel logits = new TinyModel().means("logits");
        List<Label> best = labels(load(logits, family("vit")));
        assertEquals(List.of("dog", "hen"), best.stream().map(Label::name).toList());
        assertEquals(Math.E / (1 + Math.E + Math.exp(0.2)), best.getFirst().score(), 1e-6);
        Label alone = labels(load(logits, "{\"problem_type\": \"multi_label_classification\"}"))
                .getFirst();
        assertEquals("LABEL_1", alone.name());
        assertEquals(1 / (1 + 1 / Math.E), alone.score(), 1e-6);
        assertRefused("state the scores", () -> labels(load(logits, "")));
        Choices stated = new Choices().scores(Scores.SOFTMAX);
        assertEquals(
                "b",
                labels(load(logits, "", stated.labels(List.of("a", "b", "c"))))
                        .getFirst()
                        .name());
        assertRefused("there are 1 labels", () -> labels(load(logits, "", stated.labels(List.of("a")))));
    }

    private List<String> boxes(ImageModel model) throws IOException {
        try (model) {
            return model.detect(List.of(photo(200, 100, 0, 0))).getFirst().stream()
                    .map(box -> box.label().name() + " "
                            + Math.round(100 * box.label().score()) + " "
                            + Stream.of(box.left(), box.top(), box.right(), box.bottom())
                                    .map(Math::round)
                                    .toList())
                    .toList();
        }
    }

    @Test
    void detrsFamiliesScoreTheirBoxesEachInItsWay() throws IOException {
        TinyModel detr = new TinyModel()
                .table("logits", 3, -9, -9, 1, -9, 3, 2)
                .table("pred_boxes", 4, 0.5f, 0.5f, 1, 1, 0.25f, 0.5f, 0.1f, 0.2f);
        assertEquals(List.of("dog 73 [40, 40, 60, 60]"), boxes(load(detr, family("detr"))));
        assertEquals(
                List.of("dog 95 [40, 40, 60, 60]", "hen 88 [40, 40, 60, 60]"), boxes(load(detr, family("rt_detr"))));
        assertRefused("state the scores", () -> boxes(load(detr, family("new"))));
    }

    private ImageModel yolo(TinyModel model, String... metadata) throws IOException {
        model.graph.metadata("task", "detect");
        model.graph.metadata("imgsz", "[4, 4]");
        model.graph.metadata("names", "{0: \"driver's\", 1: 'a\\\\b, 2: \\xa0'}");
        for (int i = 0; i < metadata.length; i += 2) {
            model.graph.metadata(metadata[i], metadata[i + 1]);
        }
        return ImageModel.load(context, Files.write(folder.resolve("yolo.onnx"), model.graph.model()));
    }

    @Test
    void yoloKeepsTheBestOfOverlappingBoxesOfAClassAndUndoesItsBorder() throws IOException {
        float[] anchors = {
            1,
            1,
            1,
            3.5f,
            3, // centre across
            2,
            2,
            2,
            2,
            2, // centre down
            1,
            1.1f,
            1,
            2,
            1, // width
            1,
            1,
            1,
            3,
            1, // height
            0.9f,
            0.8f,
            0,
            0.3f,
            0.2f, // the first class
            0,
            0,
            0.7f,
            0,
            0 // the second
        };
        assertEquals(
                List.of(
                        "driver's 90 [25, 25, 75, 75]",
                        "a\\b, 2: \u00a0 70 [25, 25, 75, 75]",
                        "driver's 30 [125, 0, 200, 100]"),
                boxes(yolo(new TinyModel(1).table("output0", 5, anchors))));
        TinyModel finished = new TinyModel(1).table("output0", 6, 0, 1, 2, 2, 0.1f, 1, 0, 1, 2, 2, 0.6f, 0);
        assertEquals(List.of("driver's 60 [0, 0, 100, 50]"), boxes(yolo(finished, "end2end", "True")));
        try (ImageModel model = yolo(new TinyModel(1).means("output0"))) {
            assertRefused("for the task detect", () -> model.classify(redAndBlue(), 1));
            assertRefused("expected YOLO's", () -> model.detect(redAndBlue()));
        }
    }

    @Test
    void masksHaveThePhotosSize() throws IOException {
        try (ImageModel model = load(new TinyModel().planes("logits"), family("segformer"))) {
            Segmentation mask =
                    model.segment(List.of(photo(30, 7, 0x00ff00, 0x0000ff))).getFirst();
            assertEquals(List.of(7, 30), List.of(mask.height(), mask.width()));
            for (int i = 0; i < 7 * 30; i++) {
                assertEquals(i % 30 < 15 ? "dog" : "hen", mask.names().get(mask.classAt(i % 30, i / 30)));
            }
        }
    }

    @Test
    void findsTheFileAndRecipeOrSaysWhatToState() throws IOException {
        Path root = new TinyModel().means("image_embeds").save(folder.resolve("model"), "");
        Path usual = Files.move(
                root.resolve("model.onnx"),
                Files.createDirectory(root.resolve("onnx")).resolve("model.onnx"));
        Path other = Files.copy(usual, root.resolve("onnx/model_q4.onnx"));
        assertTrue(describe(root, new Choices()).startsWith(usual.toString()));
        assertTrue(describe(other, new Choices()).startsWith(other.toString()));
        Files.move(usual, root.resolve("onnx/model_fp16.onnx"));
        assertRefused("state the file", () -> describe(root, new Choices()));
        Files.delete(root.resolve("preprocessor_config.json"));
        Choices stated = new Choices().file("onnx/model_q4.onnx");
        assertTrue(assertThrows(NoSuchFileException.class, () -> describe(root, stated))
                .getMessage()
                .contains("state the recipe"));
        assertEquals(3, vector(ImageModel.load(context, root, stated.recipe(Preprocess.stretch(4, 4)))).length);
        assertThrows(NoSuchFileException.class, () -> describe(folder, new Choices()));
    }

    private String describe(Path path, Choices choices) throws IOException {
        try (ImageModel model = ImageModel.load(context, path, choices)) {
            return model.toString();
        }
    }
}
