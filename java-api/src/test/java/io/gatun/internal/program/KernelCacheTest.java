package io.gatun.internal.program;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.gatun.Context;
import io.gatun.DeviceKernel;
import io.gatun.Grid;
import io.gatun.Tensor;
import io.gatun.ops.Ops;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class KernelCacheTest {
    @Tag("soak")
    @Test
    void evictedKernelsAreBuiltAgainWhenNextUsed() {
        try (Context context = Context.open()) {
            Tensor x = context.tensor(new float[] {0});
            DeviceKernel first = adding(context, -1);
            Ops.hypotInto(x, x, x);
            first.launch(Grid.of(1), x);
            for (int i = 0; i < KernelCache.MAX_KERNELS; i++) {
                adding(context, i);
            }
            first.launch(Grid.of(1), x);
            Ops.hypotInto(x, context.tensor(new float[] {0}), x);
            assertArrayEquals(new float[] {2}, x.toFloatArray());
        }
    }

    private static DeviceKernel adding(Context context, int amount) {
        return context.kernel("kernel void add(global float *p) { p[0] += " + amount + "; }", "add");
    }
}
