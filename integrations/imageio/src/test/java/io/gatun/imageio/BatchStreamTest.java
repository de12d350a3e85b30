package io.gatun.imageio;

import static io.gatun.imageio.TestFiles.sample;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.TensorScope;
import io.gatun.imageio.HeldCodec.Hold;
import io.gatun.ops.Preprocess;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 200, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BatchStreamTest {
    private static final Preprocess RECIPE = Preprocess.yolo(16, 16);
    private static final int PICTURE_BYTES = 3 * 16 * 16 * 4;

    private final PictureDecoder decoder = new PictureDecoder();
    private final Hold hold = new Hold();
    private final AtomicInteger taken = new AtomicInteger();

    @AutoClose
    private final Context context = Backend.BUILT_IN.open(2);

    @ParameterizedTest
    @EnumSource
    void eachBatchNamesItsFilesAndItsFailures(Backend backend, @TempDir Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        for (int i = 0; i < 11; i++) {
            boolean bad = i == 1 || (i >= 3 && i < 6);
            files.add(Files.write(folder.resolve(i + ".jpg"), bad ? new byte[0] : sample("jpeg", 20 + i, 30)));
        }
        List<List<Integer>> indices = new ArrayList<>();
        List<Integer> failed = new ArrayList<>();
        try (Context own = backend.open(2);
                BatchStream batches = decoder.streamFiles(own, files, RECIPE, 3)) {
            for (PreprocessedBatch batch : batches) {
                try (batch;
                        TensorScope _ = TensorScope.open()) {
                    indices.add(batch.indices());
                    failed.addAll(batch.failures().keySet());
                    assertEquals(batch.indices().stream().map(files::get).toList(), batch.files());
                    assertArrayEquals(
                            batch.files().isEmpty()
                                    ? new float[0]
                                    : Pictures.preprocessFiles(own, batch.files(), RECIPE)
                                            .toFloatArray(),
                            batch.tensor().toFloatArray());
                }
            }
            assertEquals(0, own.memory().liveBytes());
            assertThrows(IllegalStateException.class, batches::iterator);
        }
        assertEquals(List.of(List.of(0, 2), List.of(), List.of(6, 7, 8), List.of(9, 10)), indices);
        assertEquals(List.of(1, 3, 4, 5), failed);
    }

    @Test
    void anEndlessJobIsDecodedEightBatchesAheadAndClosingFreesThose() throws Exception {
        try (BatchStream batches =
                decoder.streamBytes(context, endless(hold.open().file(2, 2)), RECIPE, 4)) {
            batches.iterator().next().close();
            hold.started.acquire(36);
            assertEquals(36, taken.get());
        }
        assertEquals(36, hold.decodes.get());
        assertEquals(0, context.memory().liveBytes());
    }

    @Test
    void aBudgetThatHoldsOneBatchIsEnough() {
        context.setMemoryBudget(1000 * PICTURE_BYTES + (1 << 20));
        try (BatchStream batches =
                decoder.streamBytes(context, endless(hold.open().file(2, 2)), RECIPE, 1000)) {
            Iterator<PreprocessedBatch> each = batches.iterator();
            for (int batch = 1; batch <= 3; batch++) {
                each.next().close();
                assertEquals(1000 * batch, taken.get());
            }
        }
    }

    @Test
    void anInterruptLosesNoBatch() {
        try (BatchStream batches = decoder.streamBytes(context, endless(hold.file(2, 2)), RECIPE, 2)) {
            Iterator<PreprocessedBatch> each = batches.iterator();
            Thread.currentThread().interrupt();
            assertInstanceOf(
                    InterruptedIOException.class,
                    assertThrows(UncheckedIOException.class, each::next).getCause());
            assertTrue(Thread.interrupted());
            hold.open();
            try (PreprocessedBatch batch = each.next()) {
                assertEquals(List.of(0, 1), batch.indices());
            }
        }
    }

    @Test
    void misuseIsRefused() {
        assertThrows(IllegalArgumentException.class, () -> decoder.streamFiles(context, Path.of("photos"), RECIPE, 1));
        assertThrows(IllegalArgumentException.class, () -> decoder.streamFiles(context, List.of(), RECIPE, 0));
        BatchStream none = decoder.streamFiles(context, List.of(), RECIPE, 1);
        Iterator<PreprocessedBatch> each = none.iterator();
        assertFalse(each.hasNext());
        none.close();
        assertThrows(IllegalStateException.class, each::hasNext);
    }

    private Iterable<byte[]> endless(byte[] file) {
        return () -> Stream.generate(() -> {
                    taken.incrementAndGet();
                    return file;
                })
                .iterator();
    }
}
