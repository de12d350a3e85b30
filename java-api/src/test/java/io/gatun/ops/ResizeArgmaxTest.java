package io.gatun.ops;

import static io.gatun.testing.Failures.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.TensorScope;
import io.gatun.internal.op.resize.ArgmaxPlanner;
import io.gatun.internal.plan.Checks;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Numbers;
import io.gatun.testing.Sample;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ResizeArgmaxTest {
    private static final double THRESHOLD = 0.25;

    @ParameterizedTest
    @EnumSource
    void aPlacementUndoesPaddingAndCrops(KernelShape shape) {
        try (TensorScope _ = TensorScope.open()) {
            // A picture of 4 by 8 in a frame of 16 by 16 has rows 4 to 11, and so the middle two of these.
            Tensor logits = shape.context()
                    .tensor(new float[] {9, 9, 9, 9, 1, 1, -1, -1, 1, 1, -1, -1, 9, 9, 9, 9}, 1, 1, 4, 4);
            Resize back = Resize.back(Preprocess.letterbox(16, 16).placement(2, 4));
            assertArrayEquals(
                    new byte[] {1, 1, 0, 0, 1, 1, 0, 0},
                    Ops.resizeThreshold(logits, back, 0).toByteArray());
            assertRefused(() -> Ops.resizeArgmax(logits, back), "resizeThreshold");
            assertRefused(() -> Ops.resizeThreshold(logits.reshape(1, 2, 1, 8), back, 0), "resizeArgmax");

            Tensor ramp = shape.context().tensor(new float[] {0, 8}, 1, 1, 1, 2);
            Resize uncropped = Resize.back(Preprocess.centerCrop(1, 1, 4).placement(1, 8));
            assertArrayEquals(
                    new float[] {0, 0, 0, 2, 6, 8, 8, 8},
                    Ops.resize(ramp, uncropped).toFloatArray());
        }
    }

    @ParameterizedTest
    @EnumSource
    void itIsExactlyTheArgmaxOfTheResize(KernelShape shape) {
        check(shape.context(), DType.F32, Resize.linear(59, 150));
    }

    @Test
    void everyConventionAgreesOnViews() {
        randomCases(KernelShape.BUILT_IN.context(), 400);
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = {"CPU", "GPU"})
    void everyConventionAgreesOnViewsOnOpenCl(KernelShape shape) {
        randomCases(shape.context(), 24);
    }

    @Test
    void theResizedLogitsAreNeverStored() {
        Layout logits = Layout.dense(DType.F32, 4, 150, 128, 128);
        for (Limits limits : List.of(Job.GPU, Job.cpu(2))) {
            for (Resize resize : List.of(
                    Resize.linear(1080, 1920).antialias(),
                    Resize.cubic(1080, 1920),
                    Resize.nearest(1080, 1920),
                    Resize.linear(50, 50))) {
                Job job = Job.of(new ArgmaxPlanner(resize.planner, DType.I32, null), logits);
                assertEquals(List.of(), job.plan(limits).build().scratchBytes(), resize::toString);
            }
        }
    }

    @Test
    void aByteHoldsUpTo256ClassesAndBadArgumentsAreRefused() {
        try (Context context = KernelShape.BUILT_IN.open()) {
            float[] rising = new float[257];
            for (int i = 0; i < rising.length; i++) {
                rising[i] = i;
            }
            Tensor logits = context.tensor(rising, 257, 1, 1);
            Tensor bytes = context.allocate(DType.U8, 1, 2);
            Resize resize = Resize.linear(1, 2);
            assertArrayEquals(
                    new int[] {256, 256}, Ops.resizeArgmax(logits, resize).toIntArray());
            assertRefused(() -> Ops.resizeArgmaxInto(logits, resize, bytes), "257 classes", "256", "U8");
            Ops.resizeArgmaxInto(logits.slice(0, 1, 257), resize, bytes);
            assertArrayEquals(new byte[] {(byte) 255, (byte) 255}, bytes.toByteArray());

            assertRefused(() -> Ops.resizeArgmax(logits.slice(0, 0, 0), resize), "0 classes");
            assertRefused(() -> Ops.resizeArgmax(logits.reshape(257, 1), resize), "NCHW or CHW");
            assertRefused(() -> Ops.resizeArgmax(bytes.reshape(2, 1, 1), resize), "U8[2, 1, 1]");
            assertRefused(() -> Ops.resizeArgmaxInto(logits, resize, context.allocate(DType.F32, 1, 2)), "F32[1, 2]");
            assertRefused(() -> Ops.resizeArgmaxInto(logits, resize, context.allocate(DType.I64, 2, 2)), "I64[1, 2]");
        }
    }

    /** Takes a resize with its channels first. */
    static void check(Context context, DType type, Resize resize) {
        for (int seed = 0; seed < 3; seed++) {
            check((t, shape) -> Sample.dense(context, t, shape), type, new long[] {2, 5, 7, 19}, resize, seed);
            check((t, shape) -> Sample.dense(context, t, shape), type, new long[] {2, 1, 7, 19}, resize, seed);
        }
    }

    private static void randomCases(Context context, int count) {
        for (int seed = 0; seed < count; seed++) {
            Random random = new Random(seed * 7919L);
            int height = 1 + random.nextInt(1 << random.nextInt(8));
            int width = 1 + random.nextInt(1 << random.nextInt(9));
            Resize resize = List.of(
                            Resize.nearest(height, width),
                            Resize.linear(height, width),
                            Resize.linear(height, width).coordinates(Resize.Coordinates.ALIGN_CORNERS),
                            Resize.linear(height, width).affine(-0.3, 4, -0.1, 9),
                            Resize.linear(height, width).antialias(),
                            Resize.cubic(height, width),
                            Resize.cubic(height, width).antialias())
                    .get(random.nextInt(7));
            long classes = random.nextInt(1, 9);
            long rows = random.nextInt(1, 25);
            long columns = random.nextInt(1, 40);
            boolean last = random.nextInt(3) == 0;
            long[] shape = {random.nextInt(1, 3), last ? rows : classes, last ? columns : rows, last ? classes : columns
            };
            check(
                    (type, size) -> Sample.randomView(context, random, type, size),
                    Checks.FLOATS.get(random.nextInt(3)),
                    shape,
                    last ? resize.channelsLast() : resize.channelsFirst(),
                    seed);
        }
    }

    private static void check(
            BiFunction<DType, long[], Sample> samples, DType type, long[] shape, Resize resize, int seed) {
        try (Sample logits = samples.apply(type, shape).fill(logits(type, Numbers.count(shape), seed));
                Tensor resized = Ops.resize(logits.tensor(), resize)) {
            Tensor pixels = resize.planner.channelsLast() ? resized : resized.permute(0, 2, 3, 1);
            double[] values = pixels.toDoubleArray();
            int classes = (int) pixels.size(3);
            double[] expected = new double[values.length / classes];
            for (int pixel = 0; pixel < expected.length; pixel++) {
                int best = pixel * classes;
                for (int at = best; at < (pixel + 1) * classes && !Double.isNaN(values[best]); at++) {
                    best = values[at] <= values[best] ? best : at;
                }
                expected[pixel] = classes > 1 ? best % classes : values[best] > THRESHOLD ? 1 : 0;
            }
            long[] maskShape = {pixels.size(0), pixels.size(1), pixels.size(2)};
            try (Sample mask = samples.apply(Checks.INTEGERS.get((seed + seed / 3) % 3), maskShape)) {
                if (classes > 1) {
                    Ops.resizeArgmaxInto(logits.tensor(), resize, mask.tensor());
                } else {
                    Ops.resizeThresholdInto(logits.tensor(), resize, THRESHOLD, mask.tensor());
                }
                assertArrayEquals(expected, mask.read(), "seed " + seed + ", " + resize + " of " + logits);
            }
        }
    }

    /** By the seed: ordinary values; values an ulp or two apart, where rounding picks the class; or extreme ones. */
    private static double[] logits(DType type, long count, int seed) {
        Random random = new Random(seed);
        double[] values = Numbers.random(random, type, count);
        double most = Numbers.max(type);
        double[] extremes = {Double.NaN, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, most, most, -most, -0.0, 0
        };
        for (int i = 0; i < values.length; i++) {
            if (seed % 3 == 1) {
                values[i] = 1.75 + random.nextInt(3) * Numbers.ulp(type, 1.75);
            } else if (seed % 3 == 2 && random.nextInt(6) == 0) {
                values[i] = extremes[random.nextInt(random.nextInt(5) == 0 ? 0 : 3, extremes.length)];
            }
        }
        return values;
    }
}
