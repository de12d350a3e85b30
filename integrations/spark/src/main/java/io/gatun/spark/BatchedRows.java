package io.gatun.spark;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.GenericRowWithSchema;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SizeEstimator;
import org.jspecify.annotations.Nullable;

/**
 * A partition's rows with their new columns, computed a batch at a time as they are asked for. No device memory is held
 * between calls, so a task that stops early has nothing to release.
 */
final class BatchedRows implements Iterator<Row> {
    private final Iterator<Row> source;
    private final StructType schema;
    private final Batch.Factory batches;
    private final long batchBytes;
    private final Queue<List<@Nullable Object>> ready = new ArrayDeque<>();

    BatchedRows(Iterator<Row> source, StructType schema, Batch.Factory batches, long batchBytes) {
        this.source = source;
        this.schema = schema;
        this.batches = batches;
        this.batchBytes = batchBytes;
    }

    @Override
    public boolean hasNext() {
        return !ready.isEmpty() || source.hasNext();
    }

    @Override
    public Row next() {
        if (ready.isEmpty()) {
            computeBatch();
        }
        // Spark hands these very rows to a typed operation that follows, so they must be as its own are: with a
        // schema, and with a Seq for an array.
        return new GenericRowWithSchema(ready.remove().toArray(), schema);
    }

    private void computeBatch() {
        try (Batch batch = batches.create()) {
            long bytes = 0;
            while (bytes < batchBytes && source.hasNext()) {
                Row row = source.next();
                List<@Nullable Object> cells = new ArrayList<>();
                for (int column = 0; column < row.length(); column++) {
                    cells.add(row.get(column));
                }
                // The other columns wait with the batch, and may be much larger than the input.
                bytes += SizeEstimator.estimate(cells.toArray());
                bytes += batch.add(row, cells);
                ready.add(cells);
            }
            batch.compute();
        }
    }
}
