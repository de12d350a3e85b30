package io.gatun.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.imageio.PictureDecoder;
import io.gatun.ops.Preprocess;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

class BatchedRowsTest {
    private static final long BATCH_BYTES = 1 << 20;
    private static final StructType SCHEMA = StructType.fromDDL("content binary, other binary, pixels array<float>");
    private static final byte[] PICTURE = Samples.picture(new Random(Samples.SEED), "png", 300, 200);
    private static final Batch.Factory PICTURES =
            () -> new PictureBatch("content", 0, new PictureDecoder(), Preprocess.stretch(8, 8), false);

    @Test
    void readsOneBatchAheadOfAnEndlessPartition() {
        assertReadsAhead(RowFactory.create(PICTURE, null), PICTURE.length + 8 * 8 * 3 * Float.BYTES);
    }

    @Test
    void countsTheOtherColumnsTowardsTheBatch() {
        assertReadsAhead(RowFactory.create(null, new byte[300_000]), 300_000);
    }

    @Test
    void aFailedBatchLeavesNothingOnTheDevice() {
        Iterator<Row> source = Stream.of(PICTURE, new byte[3])
                .map(contents -> RowFactory.create(contents, null))
                .iterator();
        assertThrows(UncheckedIOException.class, new BatchedRows(source, SCHEMA, PICTURES, BATCH_BYTES)::next);
        assertEquals(0, ExecutorContexts.forTask().memory().liveBytes());
    }

    private static void assertReadsAhead(Row row, long rowBytes) {
        AtomicInteger read = new AtomicInteger();
        Iterator<Row> endless =
                Stream.generate(() -> row).peek(_ -> read.incrementAndGet()).iterator();
        Iterator<Row> rows = new BatchedRows(endless, SCHEMA, PICTURES, BATCH_BYTES);
        for (int taken = 1; taken <= 20; taken++) {
            assertEquals(row.length() + 1, rows.next().length());
            assertTrue(read.get() > 1, "rows are batched");
            assertTrue((read.get() - taken) * rowBytes <= BATCH_BYTES, read + " rows read, " + taken + " taken");
            assertEquals(0, ExecutorContexts.forTask().memory().liveBytes());
        }
    }
}
