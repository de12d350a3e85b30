package io.gatun.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import io.gatun.Context;
import io.gatun.Npy;
import io.gatun.imageio.Pictures;
import io.gatun.tools.onnx.OnnxGraph;
import io.gatun.tools.onnx.TinyModel;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelCommandsTest {
    private static final String CONFIG =
            "{\"model_type\": \"detr\", \"id2label\": {\"0\": \"say \\\"hi\\\"\", \"1\": \"b\", \"2\": \"c\"}}";

    @AutoClose
    private final Context context = Context.open();

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path photos;

    @TempDir
    Path results;

    @TempDir
    Path model;

    private Path red;
    private Path green;

    @BeforeEach
    void writePhotos() throws IOException {
        green = photo("a.png", 0, 255);
        red = photo("c.png", 255, 0);
    }

    private Path photo(String name, int red, int green) throws IOException {
        byte[] pixels = new byte[100 * 200 * 3];
        for (int i = 0; i < pixels.length; i += 3) {
            pixels[i] = (byte) red;
            pixels[i + 1] = (byte) green;
        }
        Pictures.writePng(context.tensor(pixels, 100, 200, 3), photos.resolve(name));
        return photos.resolve(name);
    }

    private int run(Object... arguments) {
        out.getBuffer().setLength(0);
        return Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.of(arguments).map(Object::toString).toArray(String[]::new));
    }

    @Test
    void embedNamesABadFileAndKeepsRowsAndNamesInStep() throws IOException {
        new TinyModel().means("image_embeds").save(model, "");
        Path bad = Files.writeString(photos.resolve("b.jpg"), "not a photo");
        assertEquals(1, run("embed", model, photos, "--out", results.resolve("vectors.npy")));
        assertTrue(err.toString().contains(bad + ": the format is unknown"), err::toString);
        assertArrayEquals(
                new float[] {0, 1, 0, 1, 0, 0},
                Npy.read(context, results.resolve("vectors.npy")).toFloatArray());
        assertEquals(
                List.of(green.toString(), red.toString()), Files.readAllLines(results.resolve("vectors.names.txt")));
    }

    @Test
    void anOpenAnswerSaysWhatToStateAndLeavesEarlierResults() throws IOException {
        new TinyModel().means("other").save(model, "");
        Path earlier = Files.writeString(results.resolve("labels.jsonl"), "earlier");
        assertEquals(1, run("classify", model, photos, "--out", earlier));
        assertTrue(err.toString().contains("or --output"), err::toString);
        assertEquals("earlier", Files.readString(earlier));
        assertEquals(List.of("labels.jsonl"), TestPhotos.namesIn(results));
        assertEquals(0, run("classify", model, photos, "--out", earlier, "--output", "other", "--scores", "sigmoid"));
        assertEquals(2, Files.readAllLines(earlier).size());
    }

    @Test
    void classifyWritesJsonWithTheFoldersOrTheStatedNames() throws IOException {
        new TinyModel().means("logits").save(model, CONFIG);
        assertEquals(0, run("classify", model, red, "--top", 1), err::toString);
        assertEquals(
                "{\"file\":\"" + red + "\",\"labels\":[{\"index\":0,\"name\":\"say \\\"hi\\\"\",\"score\":"
                        + (float) (Math.E / (Math.E + 2)) + "}]}",
                out.toString().strip());
        Path names = Files.writeString(results.resolve("names.txt"), "\uFEFFcafé \r\ntwo\r\nthree\r\n\r\n");
        assertEquals(0, run("classify", model, red, "--labels", names), err::toString);
        assertTrue(out.toString().contains("\"name\":\"café\""), out::toString);
    }

    @Test
    void detectWritesAndDrawsBoxes() throws IOException {
        new TinyModel()
                .table("logits", 3, -99, 99, -99)
                .table("pred_boxes", 4, 0.5f, 0.5f, 0.5f, 0.5f)
                .save(model, CONFIG);
        assertEquals(0, run("detect", model, red, "--draw", results), err::toString);
        assertTrue(
                out.toString().contains("\"name\":\"b\",\"score\":1.0,\"box\":[50.0,25.0,150.0,75.0]"), out::toString);
        BufferedImage drawn = ImageIO.read(results.resolve("0-c.png.png").toFile());
        assertEquals(0xffff0000, drawn.getRGB(100, 50));
        assertFalse(drawn.getRGB(100, 75) == 0xffff0000);
    }

    @Test
    void segmentCountsSavesAndDrawsMasks() throws IOException {
        new TinyModel().planes("logits").save(model, CONFIG);
        assertEquals(0, run("segment", model, green, "--masks", results, "--draw", results), err::toString);
        assertTrue(out.toString().contains("[{\"index\":1,\"name\":\"b\",\"pixels\":20000}]"), out::toString);
        assertEquals(
                20000,
                Arrays.stream(Npy.read(context, results.resolve("0-a.png.npy")).toIntArray())
                        .sum());
        assertFalse(ImageIO.read(results.resolve("0-a.png.png").toFile()).getRGB(9, 9) == 0xff00ff00);
    }

    @Test
    void similarTakesAFolderOrABareFileOfClipsInput() throws IOException {
        Path orange = photo("d.png", 255, 255);
        new TinyModel().means("image_embeds").save(model, "");
        assertEquals(0, run("similar", model, red, photos), err::toString);
        assertEquals(
                List.of("1.000 " + red, "0.707 " + orange, "0.000 " + green),
                out.toString().lines().toList());

        new TinyModel().tokens("last_hidden_state").save(model, "");
        assertEquals(1, run("similar", model, red, photos));
        assertEquals(0, run("similar", model, red, photos, "--pooling", "token_mean"), err::toString);
        assertTrue(out.toString().startsWith("1.000 " + red), out::toString);

        OnnxGraph graph = new OnnxGraph();
        String colour =
                graph.node("GlobalAveragePool", graph.input("image", DataType.FLOAT, OnnxGraph.ANY, 3, 224, 224));
        Path bare =
                Files.write(results.resolve("bare.onnx"), graph.model(colour, DataType.FLOAT, OnnxGraph.ANY, 3, 1, 1));
        assertEquals(0, run("similar", bare, green, photos), err::toString);
        assertTrue(out.toString().startsWith("1.000 " + green), out::toString);
    }
}
