package io.gatun.process;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.gatun.Context;
import io.gatun.Tensor;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Resize;
import io.gatun.testing.Contexts;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Runs operators in the GPU's shape on a driver whose kernels take smaller groups than its device claims. */
final class SmallGroupsProgram {
    /** Neither a power of two nor a whole warp. */
    private static final int LIMIT = 24;

    private static final List<Function<Context, Tensor>> OPERATORS = List.of(
            context -> Ops.normalize(random(context, 9, 768), Normalize.over(1)),
            context -> Ops.normalize(random(context, 2, 70, 130), Normalize.over(1)),
            context -> Ops.normalize(random(context, 70_001), Normalize.over(0)),
            context -> Ops.hypot(random(context, 37, 301), random(context, 301)),
            context -> Ops.resize(random(context, 1, 2, 21, 67), Resize.linear(42, 136)),
            context -> Ops.resize(
                    random(context, 1, 2, 90, 120), Resize.cubic(20, 33).antialias()),
            context -> Ops.preprocess(List.of(picture(context, 45, 77)), Preprocess.centerCrop(36, 32, 32)));

    private SmallGroupsProgram() {}

    public static void main(String[] arguments) {
        List<float[]> expected = results("cpu");
        Shim.limitGroups(LIMIT);
        List<float[]> actual = results("gpu");
        for (int i = 0; i < OPERATORS.size(); i++) {
            assertArrayEquals(expected.get(i), actual.get(i), 1e-6f, "operator " + i);
        }
    }

    private static List<float[]> results(String shape) {
        try (Context context = Contexts.openWith("gatun.shape", shape)) {
            return OPERATORS.stream()
                    .map(operator -> operator.apply(context).toFloatArray())
                    .toList();
        }
    }

    private static Tensor random(Context context, long... shape) {
        Random random = new Random(shape.length);
        float[] values = new float[Math.toIntExact(LongStream.of(shape).reduce(1, Math::multiplyExact))];
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextFloat();
        }
        return context.tensor(values, shape);
    }

    private static Tensor picture(Context context, int height, int width) {
        byte[] pixels = new byte[height * width * 3];
        new Random(1).nextBytes(pixels);
        return context.tensor(pixels, height, width, 3);
    }
}
