package io.gatun.ops;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Numbers;
import io.gatun.testing.Sample;
import java.util.Arrays;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PoolTest {
    private static final long[][] SHAPES = {
        {1, 1, 1}, {3, 7, 1}, {4, 9, 5}, {3, 33, 64}, {2, 130, 771}, {1, 40_000, 8}, {2, 0, 4}
    };

    @ParameterizedTest
    @EnumSource
    void paddingNeverChangesAResult(KernelShape shape) {
        Context context = shape.context();
        for (float padding : new float[] {100, Float.NaN, Float.POSITIVE_INFINITY}) {
            try (Tensor tokens = context.tensor(new float[] {2, 4, padding}, 1, 3, 1);
                    Tensor mask = context.tensor(new long[] {1, 1, 0}, 1, 3);
                    Tensor mean = Ops.maskedMean(tokens, mask);
                    Tensor pooled = Ops.pool(tokens, mask, Normalize.over(-1))) {
                assertArrayEquals(new float[] {3}, mean.toFloatArray());
                assertArrayEquals(new float[] {1}, pooled.toFloatArray(), 1e-7f);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void agreesWithPlainJavaInF32(KernelShape shape) {
        agreesWithPlainJava(shape, DType.F32, DType.I64);
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"CPU,F16,I32", "CPU,F64,U8", "GPU,F16,U8", "GPU,F64,I32"})
    void agreesWithPlainJava(KernelShape shape, DType type, DType maskType) {
        for (int seed = 0; seed < 4 * SHAPES.length; seed++) {
            check(shape.context(), type, maskType, SHAPES[seed % SHAPES.length], seed);
        }
    }

    static void check(Context context, DType type, DType maskType, long[] shape, int seed) {
        Random random = new Random(seed * 7927L);
        check(type, maskType, shape, seed, (t, s) -> Sample.randomView(context, random, t, s));
    }

    static void check(DType type, DType maskType, long[] shape, int seed, BiFunction<DType, long[], Sample> samples) {
        Random random = new Random(seed * 7919L);
        int batch = (int) shape[0];
        int length = (int) shape[1];
        int width = (int) shape[2];
        // Any value but zero counts once; every third sequence is all padding.
        double[] masks = new double[batch * length];
        Arrays.setAll(masks, i -> i / length % 3 == 2 || random.nextInt(4) == 0 ? 0 : random.nextInt(1, 4));
        double scale = seed % 2 == 0 ? 1 : Numbers.max(type) / 16;
        double[] values = new double[masks.length * width];
        Arrays.setAll(
                values,
                i -> masks[i / width] == 0 ? Double.NaN : Numbers.round(type, scale * (3 + random.nextGaussian())));

        double[] means = new double[batch * width];
        for (int b = 0; b < batch; b++) {
            double[] kept = IntStream.range(b * length * width, (b + 1) * length * width)
                    .filter(i -> masks[i / width] != 0)
                    .mapToDouble(i -> values[i])
                    .toArray();
            if (kept.length > 0) {
                double[] mean = new ReductionReference(kept, new long[] {kept.length / width, width}, 0).mean();
                System.arraycopy(mean, 0, means, b * width, width);
            }
        }
        double[] units = new ReductionReference(means, new long[] {batch, width}, 1)
                .normalize(0, 1e-12, new double[] {1}, new long[0]);

        try (Sample tokens = samples.apply(type, shape).fill(values);
                Sample mask =
                        samples.apply(maskType, new long[] {batch, length}).fill(masks);
                Sample mean = samples.apply(type, new long[] {batch, width});
                Sample pooled = samples.apply(type, new long[] {batch, width})) {
            Ops.maskedMeanInto(tokens.tensor(), mask.tensor(), mean.tensor());
            Ops.poolInto(tokens.tensor(), mask.tensor(), Normalize.over(-1).floorEpsilon(1e-12), pooled.tensor());
            String message = "seed " + seed + ": " + tokens + ", " + mask;
            double bound = ReductionCase.bound("mean", type);
            Numbers.assertWithinUlps(means, mean.read(), type, bound, message);
            Numbers.assertWithinUlps(units, pooled.read(), type, bound, message);
        }
    }
}
