package io.gatun.benchmarks.latency;

import io.gatun.Context;
import io.gatun.Tensor;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import java.util.Arrays;

/** Prints the milliseconds from the start of {@code main} to a first result. It uses nothing that is slow to link. */
public final class FirstResult {
    private FirstResult() {}

    public static void main(String[] arguments) {
        long start = System.nanoTime();
        float[] ones = new float[LatencyBenchmark.WIDTH];
        Arrays.fill(ones, 1);
        try (Context context = Context.open();
                Tensor x = context.tensor(ones, 1, ones.length);
                Tensor unit = Ops.normalize(x, Normalize.over(-1))) {
            float first = unit.toFloatArray()[0];
            long end = System.nanoTime();
            if (!(Math.abs(first * Math.sqrt(ones.length) - 1) < 1e-5)) {
                throw new IllegalStateException("a row of ones was normalised to " + first);
            }
            System.out.println((end - start) / 1e6);
        }
    }
}
