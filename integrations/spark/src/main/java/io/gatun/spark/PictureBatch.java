package io.gatun.spark;

import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.imageio.PictureDecoder;
import io.gatun.imageio.PreprocessedBatch;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.collection.mutable.ArraySeq;

/** Finishes each picture as it arrives, on the task's own thread, since Spark has a task for every core. */
final class PictureBatch implements Batch {
    private final String columnName;
    private final int column;
    private final PictureDecoder decoder;
    private final Preprocess recipe;
    private final boolean givesReason;

    PictureBatch(String columnName, int column, PictureDecoder decoder, Preprocess recipe, boolean givesReason) {
        this.columnName = columnName;
        this.column = column;
        this.decoder = decoder;
        this.recipe = recipe;
        this.givesReason = givesReason;
    }

    @Override
    public long add(Row row, List<@Nullable Object> cells) {
        float[] result = null;
        String reason = null;
        long[] shape = null;
        long[] size = null;
        if (row.get(column) instanceof byte[] contents) {
            try (PreprocessedBatch one =
                    decoder.preprocessBytes(ExecutorContexts.forTask(), List.of(contents), recipe)) {
                IOException failure = one.failures().get(0);
                if (failure == null) {
                    result = floats(one.tensor());
                    shape = one.tensor().shape();
                    size = new long[] {
                        one.sizes().getFirst().height(), one.sizes().getFirst().width()
                    };
                } else if (givesReason) {
                    reason = failure.getMessage();
                } else {
                    throw new UncheckedIOException(
                            "a picture of " + contents.length + " bytes in the column \"" + columnName
                                    + "\" is unreadable: " + failure.getMessage()
                                    + ". Transforms.preprocess shows which row it is.",
                            failure);
                }
            }
        }
        cells.add(result == null ? null : ArraySeq.make(result));
        if (givesReason) {
            cells.add(reason);
        }
        if (!recipe.hasFixedShape()) {
            cells.add(shape == null ? null : ArraySeq.make(shape));
            cells.add(size == null ? null : ArraySeq.make(size));
        }
        return result == null ? 0 : (long) Float.BYTES * result.length;
    }

    private static float[] floats(Tensor result) {
        if (result.dtype() != DType.U8) {
            return result.toFloatArray();
        }
        try (Tensor widened = Ops.convert(result, DType.F32)) {
            return widened.toFloatArray();
        }
    }

    @Override
    public void compute() {}
}
