package io.gatun;

import static io.gatun.testing.Failures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.testing.KernelShape;
import java.lang.ref.WeakReference;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TensorScopeTest {
    private final Context context = KernelShape.BUILT_IN.open();

    @AfterEach
    void close() {
        context.close();
    }

    @Test
    void chainedCallsLeakNothingAndAKeptViewOwnsItsMemory() {
        Tensor flat;
        try (TensorScope scope = TensorScope.open()) {
            Tensor grey = context.tensor(new byte[] {-1}, 1, 1, 1);
            Ops.preprocess(grey, Preprocess.clip()).reshape(-1);
            flat = scope.keep(Ops.preprocess(grey, Preprocess.stretch(1, 1)).reshape(-1));
        }
        assertEquals(128, context.memory().liveBytes());
        assertArrayEquals(new float[] {1, 1, 1}, flat.toFloatArray());
        flat.close();
        assertEquals(0, context.memory().liveBytes());
    }

    @Test
    void aKeptTensorPassesToTheOuterScopeAndOthersAreLeftAlone() {
        Tensor before = context.allocate(DType.U8, 1);
        Tensor elsewhere;
        Tensor kept;
        try (TensorScope _ = TensorScope.open()) {
            elsewhere = CompletableFuture.supplyAsync(() -> context.allocate(DType.U8, 1))
                    .join();
            try (TensorScope inner = TensorScope.open()) {
                kept = inner.keep(context.allocate(DType.U8, 1));
                assertSame(before, inner.keep(before));
                inner.keep(before.reshape(1, 1)).close();
            }
            assertEquals(1, kept.toByteArray().length);
        }
        assertClosed(kept);
        assertEquals(2, before.toByteArray().length + elsewhere.toByteArray().length);
    }

    @Test
    void imagesAndOtherContextsCountToo() {
        try (Context other = KernelShape.CPU.open()) {
            DeviceImage kept;
            try (TensorScope scope = TensorScope.open()) {
                other.allocateImage(DType.F32, 1, 4, 8, 8);
                kept = scope.keep(other.allocateImage(DType.F32, 1, 4, 2, 4));
            }
            assertEquals(128, other.memory().liveBytes());
            kept.close();
        }
    }

    @Test
    void closingEndsInnerScopesAndGoesOnPastAMappedTensor() {
        TensorScope outer = TensorScope.open();
        Tensor first = context.allocate(DType.U8, 1);
        TensorScope inner = TensorScope.open();
        Tensor mapped = context.allocate(DType.U8, 1);
        CompletableFuture.runAsync(() -> assertFails(WrongThreadException.class, outer::close, "confined"))
                .join();
        try (Mapping _ = mapped.map(Access.READ)) {
            assertFails(IllegalStateException.class, outer::close, "mapping");
        }
        assertClosed(first);
        assertFails(IllegalStateException.class, () -> inner.keep(mapped), "closed");
        inner.close();
        Tensor after = context.allocate(DType.U8, 1);
        outer.close();
        assertEquals(2, after.toByteArray().length + mapped.toByteArray().length);
    }

    @Test
    void aLongScopeDoesNotHoldWhatWasClosedInIt() {
        try (TensorScope _ = TensorScope.open()) {
            Tensor first = context.allocate(DType.U8, 1);
            first.close();
            WeakReference<Object> storage = new WeakReference<>(first.view.storage);
            first = null;
            for (int i = 0; i < 100; i++) {
                context.allocate(DType.U8, 1).close();
            }
            System.gc();
            assertSame(null, storage.get());
        }
    }

    private static void assertClosed(Tensor tensor) {
        assertFails(IllegalStateException.class, tensor::toByteArray, "closed");
    }
}
