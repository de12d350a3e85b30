package io.gatun.imageio;

import static io.gatun.imageio.TestFiles.sample;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.gatun.Context;
import io.gatun.Tensor;
import io.gatun.imageio.HeldCodec.Hold;
import io.gatun.ops.Preprocess;
import io.gatun.ops.SizeRule;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How batches share a context's memory and the cores, and how they end. A wait that should not happen hangs a test. */
@Timeout(value = 200, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SchedulingTest {
    private static final Preprocess TINY = Preprocess.yolo(2, 2);
    private static final Preprocess LARGEST =
            Preprocess.of(SizeRule.shorterSide(224)).frameLargest(1);

    private final PictureDecoder decoder = new PictureDecoder();
    private final Hold hold = new Hold();
    private final Context context = Backend.BUILT_IN.open(2);
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void close() {
        hold.open();
        threads.close();
        context.close();
    }

    @ParameterizedTest
    @EnumSource
    void closingAContextWaitsForABatchAndARead(Backend backend) throws Exception {
        Context closing = backend.open(2);
        Future<Tensor> read = threads.submit(() -> Pictures.read(closing, hold.file(2, 2)));
        hold.started.acquire();
        Future<Tensor> batch =
                threads.submit(() -> Pictures.preprocessBytes(closing, Collections.nCopies(9, hold.file(2, 2)), TINY));
        hold.started.acquire();
        Future<?> close = threads.submit(closing::close);
        assertThrows(
                IllegalStateException.class,
                () -> Stream.generate(closing::memory).forEach(_ -> Thread.onSpinWait()));
        assertFalse(close.isDone());
        hold.open();
        close.get();
        assertEquals(List.of(2L, 9L), List.of(read.get().size(0), batch.get().size(0)));
    }

    @ParameterizedTest
    @EnumSource(names = {"BUILT_IN", "GPU_SHAPE"})
    void photosWaitTheirTurnWithinTheBudget(Backend backend) throws Exception {
        BufferedImage image = new BufferedImage(4000, 3000, BufferedImage.TYPE_BYTE_GRAY);
        image.createGraphics().drawImage(TestFiles.noise(40, 30), 0, 0, 4000, 3000, null);
        byte[] photo = TestFiles.encode(image, "jpeg");
        try (Context small = backend.open(2)) {
            small.setMemoryBudget(192 << 20);
            Callable<float[]> request = () -> {
                try (Tensor batch = Pictures.preprocessBytes(small, List.of(photo), Preprocess.yolo(64, 64))) {
                    return batch.toFloatArray();
                }
            };
            float[] expected = request.call();
            for (Future<float[]> answer : threads.invokeAll(Collections.nCopies(24, request))) {
                assertArrayEquals(expected, answer.get());
            }
        }
    }

    @Test
    void aBadFileCostsNoSecondCopyOfTheResult() throws IOException {
        List<byte[]> files = new ArrayList<>(Collections.nCopies(1000, sample("jpeg", 8, 8)));
        files.set(1, new byte[0]);
        context.setMemoryBudget(1000 * 3 * 64 * 64 * 4 + (1 << 20));
        try (PreprocessedBatch batch = decoder.preprocessBytes(context, files, Preprocess.stretch(64, 64))) {
            assertEquals(Set.of(1), batch.failures().keySet());
            assertEquals(999, batch.tensor().size(0));
            assertArrayEquals(
                    batch.tensor().slice(0, 0, 1).toFloatArray(),
                    batch.tensor().slice(0, 998, 999).toFloatArray());
        }
        assertEquals(0, context.memory().liveBytes());
    }

    @Test
    void aProgressiveJpegsCoefficientsCountToo() throws IOException {
        List<byte[]> files = List.of(sample("jpeg", 1000, 1000), sample("jpeg progressive", 1000, 1000));
        context.setMemoryBudget(6 << 20);
        try (PreprocessedBatch batch = decoder.preprocessBytes(context, files, TINY)) {
            assertEquals(List.of(0), batch.indices());
            assertTrue(batch.failures().get(1).getMessage().contains("the memory budget leaves"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void anInterruptStopsABatchAfterThePicturesUnderWay(Backend backend) throws Exception {
        try (Context own = backend.open(2)) {
            List<byte[]> files = Collections.nCopies(300, hold.file(2, 2));
            FutureTask<Boolean> call = new FutureTask<>(() -> {
                assertThrows(InterruptedIOException.class, () -> Pictures.preprocessBytes(own, files, TINY));
                UncheckedIOException lenient =
                        assertThrows(UncheckedIOException.class, () -> decoder.preprocessBytes(own, files, TINY));
                assertInstanceOf(InterruptedIOException.class, lenient.getCause());
                return Thread.interrupted();
            });
            Thread caller = Thread.ofPlatform().start(call);
            hold.started.acquire(2);
            caller.interrupt();
            hold.open();
            assertTrue(call.get());
            assertEquals(2, hold.decodes.get());
            assertEquals(0, own.memory().liveBytes());
        }
    }

    @Test
    void aSmallPictureDoesNotWaitForAHugeOne() throws Exception {
        context.setMemoryBudget(1 << 30);
        Future<Tensor> huge = threads.submit(() -> Pictures.read(context, hold.file(20_000, 12_500)));
        hold.started.acquire();
        Pictures.preprocessBytes(context, List.of(sample("png", 30, 20)), TINY).close();
        assertEquals(30, decoder.decode(sample("png", 30, 20)).width());
        hold.open();
        assertEquals(
                "damaged or unsupported HELD: too late",
                assertThrows(ExecutionException.class, huge::get).getCause().getMessage());
    }

    @Test
    void aBatchTakesNoHelperWhileEveryCoreHasACaller() throws Exception {
        int cores = Math.max(Runtime.getRuntime().availableProcessors(), 2);
        for (int i = 1; i < cores; i++) {
            var _ = threads.submit(() -> Pictures.preprocessBytes(context, List.of(hold.file(2, 2)), TINY));
            hold.started.acquire();
        }
        Hold watched = new Hold().open();
        Pictures.preprocessBytes(context, Collections.nCopies(200, watched.file(2, 2)), TINY)
                .close();
        assertEquals(Set.of(Thread.currentThread()), watched.threads);
    }

    @Test
    void theWorkOfALargestFrameGrowsAsTheBatchDoes() throws IOException {
        byte[] file = sample("bmp", 2, 2);
        Preprocess recipe = Preprocess.of(SizeRule.original()).frameLargest(1);
        ThreadMXBean allocations = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (Context alone = Backend.BUILT_IN.open(1)) {
            long[] bytes = IntStream.of(500, 4000)
                    .mapToLong(count -> {
                        long before = allocations.getCurrentThreadAllocatedBytes();
                        decoder.preprocessBytes(alone, Collections.nCopies(count, file), recipe)
                                .close();
                        return allocations.getCurrentThreadAllocatedBytes() - before;
                    })
                    .toArray();
            assertTrue(bytes[1] < 10 * bytes[0], bytes[0] + " and " + bytes[1]);
        }
    }

    @Test
    void aPictureThatWouldStretchTheFrameFailsAlone() throws IOException {
        byte[] usual = sample("png", 30, 20);
        context.setMemoryBudget(64 << 20);
        for (int height : new int[] {20_000, 500}) {
            try (PreprocessedBatch batch =
                    decoder.preprocessBytes(context, List.of(usual, sample("png", 1, height), usual), LARGEST)) {
                assertEquals(List.of(0, 2), batch.indices());
                assertArrayEquals(new long[] {2, 3, 224, 336}, batch.tensor().shape());
            }
        }
    }
}
