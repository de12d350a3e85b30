package io.gatun.ops;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Numbers;
import io.gatun.testing.Sample;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Mean, length and normalise against plain Java, over seeded shapes, axes, views, types and ranges. */
@Tag("builds")
class ReductionPropertyTest {
    /** On both sides of pack, block, tile and group sizes. */
    private static final int[] SIZES = {
        1, 1, 2, 3, 3, 4, 5, 7, 8, 9, 16, 17, 31, 32, 33, 49, 64, 127, 129, 256, 257, 768
    };

    /** Shapes, each with its axes, that between them reach every kernel and every way to split a vector. */
    static final long[][][] PATHS = {
        {{300, 3}, {1}},
        {{70, 50}, {1}},
        {{9, 768}, {1}},
        {{5, 1001}, {1}},
        {{2, 300_000}, {1}},
        {{300_001}, {0}},
        {{2, 19, 72}, {1}},
        {{2, 37, 35}, {1}},
        {{11, 6, 3}, {1}},
        {{20_000, 16}, {0}},
        {{50_001, 3}, {0}},
        {{6, 5, 80}, {0, 2}},
        {{5, 2, 21, 2, 3}, {1, 3}},
        {{3, 3, 7, 5, 8}, {1, 3}},
        {{30, 2, 29, 2, 28}, {0, 2, 4}},
    };

    @AfterAll
    static void reportWorstErrors() {
        System.out.println("Worst errors in ulps: " + ReductionCase.WORST);
    }

    @ParameterizedTest
    @EnumSource
    void everyPathIsRightInF32(KernelShape shape) {
        everyPath(shape.context(), DType.F32);
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = {"F16", "F64", "U8"})
    void everyPathIsRightInOtherTypes(DType type) {
        everyPath(KernelShape.CPU.context(), type);
    }

    /** A CPU driver takes seconds to build each GPU-shaped variant, so those get fewer cases here. */
    @ParameterizedTest
    @CsvSource({
        "BUILT_IN,F16,150",
        "BUILT_IN,F32,150",
        "BUILT_IN,F64,150",
        "BUILT_IN,U8,150",
        "CPU,F32,150",
        "GPU,F32,6"
    })
    void randomCasesAreRight(KernelShape shape, DType type, int cases) {
        for (long seed = 0; seed < cases; seed++) {
            randomCase(shape.context(), type, seed);
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"CPU,F16,150", "CPU,F64,150", "CPU,U8,150", "GPU,F16,10", "GPU,F32,30", "GPU,F64,10", "GPU,U8,20"})
    void randomCasesAreRightInEveryType(KernelShape shape, DType type, int cases) {
        randomCasesAreRight(shape, type, cases);
    }

    @Tag("soak")
    @ParameterizedTest
    @EnumSource(names = {"F16", "F32", "F64", "U8"})
    void manyCasesAreRightInTheGpuShape(DType type) {
        everyPath(KernelShape.GPU.context(), type);
        randomCasesAreRight(KernelShape.GPU, type, 300);
    }

    /** A CPU writes outputs of this size past its cache. */
    @ParameterizedTest
    @EnumSource(names = {"BUILT_IN", "CPU"})
    void aLargeNormaliseAcrossColumnsIsRight(KernelShape device) {
        long[] shape = {3, 70, 20_002};
        int[] axes = {1};
        double[] values = Numbers.random(new Random(1), DType.F32, Numbers.count(shape));
        ReductionCase.dense(device.context(), DType.F32, shape, axes, values, "large")
                .checkNormalize(Normalize.over(axes), new long[] {1, 70, 1}, false);
    }

    private static void everyPath(Context context, DType type) {
        for (int seed = 0; seed < 2 * PATHS.length; seed++) {
            Random random = new Random(seed);
            long[] shape = PATHS[seed / 2][0];
            int[] axes = ReductionCase.axes(PATHS[seed / 2][1]);
            double[] values = values(random, type, shape, axes, seed % 2 == 1);
            ReductionCase.dense(context, type, shape, axes, values, "seed " + seed)
                    .checkAll(random);
        }
    }

    private static void randomCase(Context context, DType type, long seed) {
        Random random = new Random(seed * 7919 + type.byteSize());
        long[] shape = new long[1 + random.nextInt(random.nextInt(5) == 0 ? 8 : 4)];
        long room = random.nextInt(10) == 0 ? 400_000 : 20_000;
        for (int left = shape.length; left > 0; left--) {
            int axis = (int) ((seed + left) % shape.length);
            do {
                shape[axis] = SIZES[random.nextInt(shape.length > 4 ? 6 : SIZES.length)];
            } while (shape[axis] > room);
            room /= shape[axis];
        }
        int certain = random.nextInt(shape.length);
        int[] axes = IntStream.range(0, shape.length)
                .filter(axis -> axis == certain || random.nextInt(4) == 0)
                .map(axis -> random.nextBoolean() ? axis : axis - shape.length)
                .toArray();
        double[] values = values(random, type, shape, axes, random.nextBoolean());
        ReductionCase checks = new ReductionCase(
                type, shape, axes, values, (t, s) -> Sample.randomView(context, random, t, s), "seed " + seed);
        checks.checkAll(random);
        if (type != DType.U8) {
            long[] scale = random.nextInt(4) == 0
                    ? new long[0]
                    : Arrays.stream(shape)
                            .map(size -> random.nextBoolean() ? size : 1)
                            .toArray();
            double epsilon = Math.pow(10, random.nextInt(-60, 3));
            Normalize options = Normalize.over(axes);
            options = random.nextBoolean() ? options.addEpsilon(epsilon) : options.floorEpsilon(epsilon);
            checks.checkNormalize(options, scale, random.nextBoolean());
        }
    }

    /** If {@code hostile}, each vector is huge, tiny, subnormal, zero, of every scale, constant or not finite. */
    static double[] values(Random random, DType type, long[] shape, int[] axes, boolean hostile) {
        double[] values = Numbers.random(random, type, Numbers.count(shape));
        if (!hostile || type == DType.U8) {
            return values;
        }
        long[] kept = shape.clone();
        for (int axis : axes) {
            kept[Math.floorMod(axis, shape.length)] = 1;
        }
        int[] kinds = random.ints(Numbers.count(kept), 0, 11).toArray();
        int top = Math.getExponent(Numbers.max(type));
        int bottom = (int) Math.rint(Math.log(Numbers.ulp(type, 0)) / Math.log(2));
        double rare = Math.min(0.3, 2.0 * kinds.length / Math.max(values.length, 1));
        for (int i = 0; i < values.length; i++) {
            double x = values[i];
            boolean special = random.nextDouble() < rare;
            double value = switch (kinds[ReductionReference.broadcastIndex(i, shape, kept)]) {
                case 0 -> Math.scalb(Math.abs(x), top - 3);
                case 1 -> Math.scalb(x, top / 2);
                case 2 -> Math.scalb(x, -top * 3 / 4);
                case 3 -> Math.scalb(x, bottom + 3);
                case 4 -> 0;
                case 5 -> Math.scalb(x, random.nextInt(bottom, top - 3));
                case 6 -> Numbers.max(type);
                case 7 -> 0.1;
                case 8 -> special ? (x < 0 ? Double.NaN : Double.POSITIVE_INFINITY) : x;
                case 9 -> special ? x * Double.POSITIVE_INFINITY : Math.scalb(x, top - 3);
                default -> x;
            };
            values[i] = Numbers.round(type, value);
        }
        return values;
    }
}
