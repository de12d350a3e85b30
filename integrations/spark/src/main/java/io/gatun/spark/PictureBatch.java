package io.gatun.spark;

import io.gatun.Tensor;
import io.gatun.imageio.PictureDecoder;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.collection.mutable.ArraySeq;

/** Decodes each picture as it arrives and moves it to the device, so that the heap holds one at a time. */
final class PictureBatch implements Batch {
    private final String columnName;
    private final int column;
    private final PictureDecoder decoder;
    private final Preprocess recipe;
    private final boolean givesReason;
    private final int resultLength;
    private final List<Tensor> pictures = new ArrayList<>();
    private final List<float[]> results = new ArrayList<>();

    PictureBatch(String columnName, int column, PictureDecoder decoder, Preprocess recipe, boolean givesReason) {
        this.columnName = columnName;
        this.column = column;
        this.decoder = decoder;
        this.recipe = recipe;
        this.givesReason = givesReason;
        resultLength = Math.toIntExact(Arrays.stream(recipe.shape(1)).reduce(1, Math::multiplyExact));
    }

    @Override
    public long add(Row row, List<@Nullable Object> cells) {
        float[] result = null;
        String reason = null;
        long bytes = 0;
        if (row.get(column) instanceof byte[] contents) {
            try {
                Tensor picture = decoder.decode(contents).toTensor(ExecutorContexts.forTask());
                pictures.add(picture);
                result = new float[resultLength];
                results.add(result);
                bytes = picture.byteSize() + 2L * Float.BYTES * resultLength;
            } catch (IOException e) {
                reason = e.getMessage();
                if (!givesReason) {
                    throw new UncheckedIOException(
                            "a picture of " + contents.length + " bytes in the column \"" + columnName
                                    + "\" is unreadable: " + reason + ". Transforms.preprocess shows which row it is.",
                            e);
                }
            }
        }
        cells.add(result == null ? null : ArraySeq.make(result));
        if (givesReason) {
            cells.add(reason);
        }
        return bytes;
    }

    @Override
    public void compute() {
        if (pictures.isEmpty()) {
            return;
        }
        try (Tensor batch = Ops.preprocess(pictures, recipe)) {
            float[] values = batch.toFloatArray();
            for (int i = 0; i < results.size(); i++) {
                System.arraycopy(values, i * resultLength, results.get(i), 0, resultLength);
            }
        }
    }

    @Override
    public void close() {
        pictures.forEach(Tensor::close);
    }
}
