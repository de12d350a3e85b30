package io.gatun.ops;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.internal.plan.Checks;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Numbers;
import io.gatun.testing.Sample;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Hypot, convert and copy against plain Java. */
class ElementwiseTest {
    private static final int[] SIZES = {1, 2, 3, 4, 7, 8, 9, 16, 33, 64, 257};

    @ParameterizedTest
    @EnumSource
    void hypotIsRightInF32(KernelShape shape) {
        hypotIsRight(shape, DType.F32);
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"CPU,F16", "CPU,F64", "GPU,F16", "GPU,F64"})
    void hypotIsRight(KernelShape shape, DType type) {
        double worst = 0;
        for (long seed = 0; seed < 100; seed++) {
            worst = Math.max(worst, randomHypot(shape.context(), type, seed));
        }
        System.out.println("Worst error of hypot in " + type + ": " + worst + " ulps");
    }

    @ParameterizedTest
    @CsvSource({
        "BUILT_IN,F16",
        "BUILT_IN,F32",
        "BUILT_IN,F64",
        "CPU,F16",
        "CPU,F32",
        "CPU,F64",
        "GPU,F16",
        "GPU,F32",
        "GPU,F64"
    })
    void hypotIsRightOnEveryPairOfSpecialValues(KernelShape shape, DType type) {
        double least = Numbers.ulp(type, 0);
        double max = Numbers.max(type);
        double[] special = {0, -0.0, least, -3 * least, 1, max / 2, -max, Double.NEGATIVE_INFINITY, Double.NaN};
        int count = special.length;
        try (Sample x = Sample.dense(shape.context(), type, count, 1).fill(special);
                Sample y = Sample.dense(shape.context(), type, count).fill(special);
                Tensor result = Ops.hypot(x.tensor(), y.tensor())) {
            double[] exact = new double[count * count];
            Arrays.setAll(exact, i -> hypot(special[i / count], special[i % count]));
            Numbers.assertWithinUlps(exact, result.toDoubleArray(), type, bound(type), "special pairs");
        }
    }

    @ParameterizedTest
    @CsvSource({"CPU,F32,F16", "CPU,F32,U8", "GPU,F16,F32", "GPU,U8,F32"})
    void convertRoundsToNearestEven(KernelShape shape, DType from, DType to) {
        checkConvert(shape.context(), from, to);
    }

    static void checkConvert(Context context, DType from, DType to) {
        for (long seed = 0; seed < 12; seed++) {
            Random random = new Random(seed);
            long[] sizes = seed == 0 ? new long[] {4096} : randomShape(random);
            double[] values = new double[(int) Numbers.count(sizes)];
            Arrays.setAll(values, i -> Numbers.round(from, awkward(random, to)));
            try (Sample in = sample(context, random, seed, from, sizes).fill(values);
                    Sample out = sample(context, random, seed, to, sizes)) {
                Ops.convertInto(in.tensor(), to, out.tensor());
                double[] expected = Arrays.stream(values)
                        .map(x -> Numbers.round(to, x) + 0.0)
                        .toArray();
                double[] actual = Arrays.stream(out.read()).map(x -> x + 0.0).toArray();
                assertArrayEquals(expected, actual, "seed " + seed + ": " + in + " to " + out);
            }
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void convertIsRightBetweenAllTypes(KernelShape shape) {
        for (DType from : Checks.FLOATS_AND_U8) {
            for (DType to : Checks.FLOATS_AND_U8) {
                convertRoundsToNearestEven(shape, from, to);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void copyKeepsEveryBit(KernelShape shape) {
        Random random = new Random(1);
        long[] bits = random.longs(6 * 35).toArray();
        bits[0] = 0x7FF0_0000_0000_0001L;
        try (Tensor x = shape.context().tensor(bits, 6, 35);
                Tensor turned = Ops.copy(x.permute(1, 0))) {
            long[] expected = new long[bits.length];
            Arrays.setAll(expected, i -> bits[i % 6 * 35 + i / 6]);
            assertArrayEquals(expected, turned.toLongArray());
        }
    }

    static double randomHypot(Context context, DType type, long seed) {
        Random random = new Random(seed * 7919);
        long[] shape = seed < 2 ? new long[] {70_000 + seed} : randomShape(random);
        long[] yShape = Arrays.stream(
                        shape, random.nextInt(3) == 0 ? random.nextInt(shape.length + 1) : 0, shape.length)
                .map(size -> random.nextInt(5) == 0 ? 1 : size)
                .toArray();
        double[] xs = scattered(random, type, shape);
        double[] ys = scattered(random, type, yShape);
        try (Sample x = sample(context, random, seed, type, shape).fill(xs);
                Sample y = sample(context, random, seed, type, yShape).fill(ys);
                Sample separate = sample(context, random, seed, type, shape)) {
            Sample out = random.nextInt(4) == 0 ? x : separate;
            if (random.nextBoolean()) {
                Ops.hypotInto(x.tensor(), y.tensor(), out.tensor());
            } else {
                Ops.hypotInto(y.tensor(), x.tensor(), out.tensor());
            }
            double[] actual = out.read();
            double[] exact = new double[xs.length];
            Arrays.setAll(exact, i -> {
                double other = ys[ReductionReference.broadcastIndex(i, shape, yShape)];
                return type == DType.F64 && seed >= 2 ? hypot(xs[i], other) : Math.hypot(xs[i], other);
            });
            Numbers.assertWithinUlps(
                    exact, actual, type, bound(type), "seed " + seed + ": " + x + ", " + y + ", " + out);
            double worst = 0;
            for (int i = 0; i < exact.length; i++) {
                worst = Math.max(worst, Math.abs(actual[i] - exact[i]) / Numbers.ulp(type, exact[i]));
            }
            return worst;
        }
    }

    private static double bound(DType type) {
        return type == DType.F16 ? 0.51 : 2;
    }

    /** Correctly rounded, which the JDK's is not. */
    private static double hypot(double x, double y) {
        if (!Double.isFinite(x) || !Double.isFinite(y)) {
            return Math.hypot(x, y);
        }
        MathContext digits = new MathContext(24);
        return new BigDecimal(x, digits)
                .pow(2)
                .add(new BigDecimal(y, digits).pow(2), digits)
                .sqrt(digits)
                .doubleValue();
    }

    /** Runs of values of one scale, from subnormal to nearly the largest. */
    private static double[] scattered(Random random, DType type, long[] shape) {
        int top = Math.getExponent(Numbers.max(type));
        double[] values = new double[(int) Numbers.count(shape)];
        Arrays.setAll(
                values, i -> Numbers.round(type, Math.scalb(random.nextGaussian(), top - 4 - i * 37 % (2 * top + 4))));
        return values;
    }

    /** Often a tie or a near tie of the target type, or outside its range. */
    private static double awkward(Random random, DType target) {
        double x = target == DType.U8
                ? random.nextInt(-3, 259)
                : Math.scalb(random.nextGaussian(), random.nextInt(-28, 18));
        double tie = Numbers.round(target, x) + Numbers.ulp(target, x) / 2;
        return switch (random.nextInt(12)) {
            case 0 -> Double.NaN;
            case 1 -> Math.copySign(Double.POSITIVE_INFINITY, x);
            case 2 -> x * 1e38;
            case 3, 4, 5 -> tie;
            case 6 -> Math.nextUp(tie);
            case 7 -> Math.nextDown(tie);
            default -> x;
        };
    }

    private static Sample sample(Context context, Random random, long seed, DType type, long[] shape) {
        return seed == 0 ? Sample.dense(context, type, shape) : Sample.randomView(context, random, type, shape);
    }

    private static long[] randomShape(Random random) {
        int rank = random.nextInt(random.nextInt(4) == 0 ? 9 : 4);
        long[] shape = new long[rank];
        Arrays.setAll(shape, axis -> SIZES[random.nextInt(rank > 3 ? 3 : SIZES.length + 2 - 2 * rank)]);
        return shape;
    }
}
