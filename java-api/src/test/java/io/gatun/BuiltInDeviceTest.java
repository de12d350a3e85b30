package io.gatun;

import static io.gatun.testing.Failures.assertFails;
import static io.gatun.testing.Failures.assertRefused;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.ops.Axes;
import io.gatun.ops.Matches;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Resize;
import io.gatun.ops.Search;
import io.gatun.testing.KernelShape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class BuiltInDeviceTest {
    private final Context context = KernelShape.BUILT_IN.context();

    @Test
    void itIsADeviceOfItsOwn() {
        assertEquals(Device.builtIn(), context.device());
        assertTrue(context.device().sharesHostMemory() && context.device().supportsF64());
        assertFalse(context.device().isGpu() || context.device().supportsImages());
        assertTrue(context.whenDone().isDone());
    }

    @Test
    void whatNeedsOpenClSaysSo() {
        try (Tensor x = context.allocate(DType.F32, 1, 4, 2, 2)) {
            assertFails(UnsupportedOperationException.class, () -> Ops.pack(x), "DeviceImage needs OpenCL");
            assertFails(
                    UnsupportedOperationException.class, () -> context.allocateImage(DType.F32, x.shape()), "OpenCL");
            assertFails(UnsupportedOperationException.class, () -> context.kernel("kernel void k() {}", "k"), "OpenCL");
        }
    }

    @Test
    void aBadNumberOfThreadsIsRefused() {
        for (String threads : List.of("0", "many", "100000")) {
            assertRefused(() -> KernelShape.BUILT_IN.open("gatun.threads", threads), "gatun.threads", threads, "1024");
        }
    }

    @Test
    void resultsDoNotDependOnTheNumberOfThreads() {
        List<float[]> expected = resultsOn(1);
        for (int threads : new int[] {2, 3, 16, 200}) {
            assertArrayEquals(expected.toArray(), resultsOn(threads).toArray(), threads + " threads");
        }
    }

    @Test
    void wrappedInputsAreUsedInPlaceHoweverTheyOverlap() {
        try (Context tight = KernelShape.BUILT_IN.open("gatun.memoryBudget", "1");
                Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocateFrom(JAVA_FLOAT, 5, 12, 9, 0, 0);
            Ops.hypotInto(
                    tight.wrap(memory, DType.F32, 2),
                    tight.wrap(memory.asSlice(4), DType.F32, 2),
                    tight.wrap(memory.asSlice(12), DType.F32, 2));
            assertArrayEquals(new float[] {5, 12, 9, 13, 15}, memory.toArray(JAVA_FLOAT));
        }
    }

    /** Writers copy whole tensors of one value over each other, so a torn read or write shows as two values. */
    @Test
    void callsThatShareTensorsRunInSomeOrderOfWholeCalls() {
        int size = 1 << 17;
        List<Tensor> tensors = new ArrayList<>();
        for (int value = 0; value < 6; value++) {
            float[] values = new float[size];
            Arrays.fill(values, value);
            tensors.add(context.tensor(values, size));
        }
        List<CompletableFuture<Void>> threads = new ArrayList<>();
        for (int seed = 0; seed < 6; seed++) {
            Random random = new Random(seed);
            Runnable work = () -> {
                for (int step = 0; step < 300; step++) {
                    Tensor to = tensors.get(random.nextInt(2));
                    Ops.copyInto(tensors.get(random.nextInt(tensors.size())), to);
                    float[] seen = to.toFloatArray();
                    assertEquals(-1, Arrays.mismatch(seen, 0, size - 1, seen, 1, size));
                }
            };
            threads.add(CompletableFuture.runAsync(work, Thread.ofPlatform()::start));
        }
        threads.forEach(CompletableFuture::join);
        tensors.forEach(Tensor::close);
    }

    private static List<float[]> resultsOn(int threads) {
        Random random = new Random(1);
        float[] values = new float[3 << 20];
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextFloat(-1, 3);
        }
        try (Context own = KernelShape.BUILT_IN.open("gatun.threads", Integer.toString(threads))) {
            Tensor flat = own.tensor(values, values.length);
            List<Tensor> results = new ArrayList<>();
            for (long rows : new long[] {1, 3, 24, 4096, 1 << 18}) {
                for (int axis = 0; axis < 2; axis++) {
                    Tensor x = flat.reshape(rows, -1);
                    results.add(Ops.mean(x, Axes.of(axis)));
                    results.add(Ops.length(x, Axes.of(axis)));
                    results.add(Ops.normalize(x, Normalize.over(axis)).slice(0, 0, Math.min(rows, 8)));
                }
            }
            Tensor planes = flat.reshape(3, 1024, 1024);
            results.add(
                    Ops.pool(planes, Ops.convert(planes.slice(2, 0, 1).reshape(3, -1), DType.U8), Normalize.over(-1)));
            results.add(Ops.resize(planes, Resize.cubic(333, 500).antialias()));
            results.add(Ops.preprocess(Ops.convert(planes.permute(1, 2, 0), DType.U8), Preprocess.clip()));
            Tensor corpus = flat.reshape(-1, 96);
            for (int queries : new int[] {1, 11, 40}) {
                Matches best = Ops.search(corpus, corpus.slice(0, 0, queries), Search.cosine(5));
                results.add(best.scores());
            }

            return results.stream().map(Tensor::toFloatArray).toList();
        }
    }
}
