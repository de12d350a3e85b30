package io.gatun.spark;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Rows that go to the device together. */
interface Batch extends AutoCloseable {
    /** What the driver sends to the executors. */
    interface Factory extends Serializable {
        Batch create();
    }

    /**
     * Takes a row in. The values of its new columns are appended to {@code cells}, now or by {@link #compute()}.
     *
     * @return the bytes that the batch needs for this row, on the heap and the device, beyond the row itself
     */
    long add(Row row, List<@Nullable Object> cells);

    void compute();

    @Override
    default void close() {}
}
