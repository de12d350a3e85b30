package io.gatun.spark;

import io.gatun.Context;
import io.gatun.imageio.PictureDecoder;
import io.gatun.onnx.Choices;
import io.gatun.onnx.ImageModel;
import io.gatun.onnx.Photos;
import io.gatun.onnx.Receiver;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkFiles;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.collection.mutable.ArraySeq;

/** Gathers pictures, and runs the executor's model on them. Only this class needs {@code gatun-onnx}. */
final class VectorBatch implements Batch, Receiver<float[]> {
    /** A model's path, and what is stated about it or "". */
    record ModelName(String path, String output, String pooling) implements Serializable {}

    private record Key(ModelName name, Context context) {}

    /** They stay loaded for all of the executor's tasks. */
    private static final Map<Key, ImageModel> MODELS = new ConcurrentHashMap<>();

    private static final long VECTOR_BYTES = 4 << 10;

    private final int column;
    private final ModelName name;
    private final PictureDecoder decoder;
    private final List<byte[]> pictures = new ArrayList<>();
    private final List<List<@Nullable Object>> waiting = new ArrayList<>();

    private VectorBatch(int column, ModelName name, long maxPixels) {
        this.column = column;
        this.name = name;
        decoder = new PictureDecoder(maxPixels);
    }

    static Batch.Factory factory(int column, ModelName name, long maxPixels) {
        // A wrong pooling fails here, and not in every task.
        var _ = choices(name);
        return () -> new VectorBatch(column, name, maxPixels);
    }

    @Override
    public long add(Row row, List<@Nullable Object> cells) {
        if (row.get(column) instanceof byte[] contents) {
            pictures.add(contents);
            waiting.add(cells);
        } else {
            cells.add(null);
            cells.add(null);
        }
        return VECTOR_BYTES;
    }

    @Override
    public void compute() {
        try {
            MODELS.computeIfAbsent(new Key(name, ExecutorContexts.forTask()), VectorBatch::load)
                    .embed(Photos.ofBytes(pictures).decodedBy(decoder), this);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void accept(int index, float[] vector) {
        waiting.get(index).add(ArraySeq.make(vector));
        waiting.get(index).add(null);
    }

    @Override
    public void failed(int index, IOException cause) {
        waiting.get(index).add(null);
        waiting.get(index).add(cause.getMessage());
    }

    private static ImageModel load(Key key) {
        Path own = Path.of(key.name.path);
        Path path = own.isAbsolute() || Files.exists(own) ? own : Path.of(SparkFiles.get(key.name.path));
        int threads = ExecutorContexts.threads();
        try {
            return ImageModel.load(
                    key.context, path, choices(key.name).session(options -> options.setIntraOpNumThreads(threads)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Choices choices(ModelName name) {
        Choices choices = name.output.isEmpty() ? new Choices() : new Choices().output(name.output);
        return name.pooling.isEmpty()
                ? choices
                : choices.pooling(Choices.Pooling.valueOf(name.pooling.toUpperCase(Locale.ROOT)));
    }
}
