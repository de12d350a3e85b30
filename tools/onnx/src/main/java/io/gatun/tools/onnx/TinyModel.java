package io.gatun.tools.onnx;

import static ai.onnx.proto.OnnxMl.TensorProto.DataType.FLOAT;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.LongStream;

/** A model's folder for tests. The model sees 4 x 4 pixels from 0 to 1, so its answers can be worked out by hand. */
public final class TinyModel {
    public final OnnxGraph graph = new OnnxGraph();
    private final long batch;
    private final String pixels;

    public TinyModel() {
        this(OnnxGraph.BATCH);
    }

    public TinyModel(long batch) {
        this.batch = batch;
        pixels = graph.input("pixel_values", FLOAT, batch, 3, 4, 4);
    }

    /** Adds the mean of each colour, {@code [N, 3]}. */
    public TinyModel means(String name) {
        return output(name, graph.node("ReduceMean", Map.of("keepdims", 0), pixels, graph.longs(2, 3)), 3);
    }

    /** Adds the input itself. */
    public TinyModel planes(String name) {
        return output(name, pixels, 3, 4, 4);
    }

    /** Adds each pixel as a token, {@code [N, 16, 3]}. */
    public TinyModel tokens(String name) {
        String flat = graph.node("Reshape", pixels, graph.longs(0, 3, 16));
        return output(name, graph.node("Transpose", Map.of("perm", new long[] {0, 2, 1}), flat), 16, 3);
    }

    /** Adds the same table for every photo. */
    public TinyModel table(String name, long columns, float... values) {
        long rows = values.length / columns;
        String photos = graph.node("Shape", Map.of("end", 1), pixels);
        String shape = graph.node("Concat", Map.of("axis", 0), photos, graph.longs(rows, columns));
        return output(name, graph.node("Expand", graph.floats(values, 1, rows, columns), shape), rows, columns);
    }

    /** Writes the model, its processor and, unless it is empty, the given {@code config.json}. Returns the folder. */
    public Path save(Path folder, String config) throws IOException {
        Files.write(Files.createDirectories(folder).resolve("model.onnx"), graph.model());
        Files.writeString(
                folder.resolve("preprocessor_config.json"),
                "{\"image_processor_type\": \"ViTImageProcessor\", \"size\": 4, \"do_normalize\": false}");
        if (!config.isEmpty()) {
            Files.writeString(folder.resolve("config.json"), config);
        }
        return folder;
    }

    private TinyModel output(String name, String value, long... shape) {
        graph.output(
                graph.named(name, value),
                FLOAT,
                LongStream.concat(LongStream.of(batch), LongStream.of(shape)).toArray());
        return this;
    }
}
