package io.gatun.ops;

import static io.gatun.testing.Failures.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.testing.Contexts;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Numbers;
import io.gatun.testing.Sample;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Small inputs on which similar libraries go wrong, and the rest of the numerical contract. */
class UserCasesTest {
    private static final double INF = Double.POSITIVE_INFINITY;
    private static final double NAN = Double.NaN;

    @ParameterizedTest
    @EnumSource
    void ordinaryVectors(KernelShape shape) {
        check(shape, DType.F32, UserCasesTest::normalizeOf, of(1, 2, 2), 1 / 3.0, 2 / 3.0, 2 / 3.0);
        check(shape, DType.F32, UserCasesTest::normalizeOf, of(3, 4), 0.6, 0.8);
        check(shape, DType.F32, UserCasesTest::normalizeOf, of(0, 0), 0, 0);
        check(
                shape,
                DType.F32,
                UserCasesTest::meanOf,
                IntStream.rangeClosed(1, 16).asDoubleStream().toArray(),
                8.5);
        check(shape, DType.U8, UserCasesTest::meanOf, of(255, 254), 254.5);
    }

    @ParameterizedTest
    @EnumSource
    void sumsThatLeaveTheRange(KernelShape shape) {
        check(shape, DType.F32, UserCasesTest::lengthOf, of(1e20f, 1, 1), 1e20f);
        check(shape, DType.F32, UserCasesTest::normalizeOf, of(1e20f, 1, 1), 1, 1e-20, 1e-20);
        check(shape, DType.F32, UserCasesTest::normalizeOf, of(1e-30, -1e-30), Math.sqrt(0.5), -Math.sqrt(0.5));
        check(shape, DType.F16, UserCasesTest::lengthOf, of(600, 800), 1000);
        check(shape, DType.F16, UserCasesTest::lengthOf, of(24000, 32000), 40000);
        check(shape, DType.F16, UserCasesTest::meanOf, of(60000, 60000), 60000);
        check(shape, DType.F64, UserCasesTest::normalizeOf, of(3e300, 4e300), 0.6, 0.8);
        check(shape, DType.F32, x -> Ops.normalize(x, Normalize.over(0).floorEpsilon(1e-50)), of(0, 0), 0, 0);
    }

    @ParameterizedTest
    @EnumSource
    void valuesThatAreNotFinite(KernelShape shape) {
        check(shape, DType.F32, UserCasesTest::lengthOf, of(NAN, -INF, 1), INF);
        check(shape, DType.F32, UserCasesTest::lengthOf, of(NAN, 1e38, 3e38), NAN);
        check(shape, DType.F32, UserCasesTest::normalizeOf, of(NAN, -INF, 1), NAN, NAN, 0);
        check(shape, DType.F32, UserCasesTest::normalizeOf, of(NAN, 1), NAN, NAN);
        check(shape, DType.F32, UserCasesTest::meanOf, of(INF, -INF), NAN);
        check(shape, DType.F32, UserCasesTest::meanOf, of(-INF, 3e38), -INF);
    }

    @ParameterizedTest
    @EnumSource
    void emptyTensorsAndScalars(KernelShape shape) {
        Context context = shape.context();
        try (Tensor empty = context.allocate(DType.F32, 2, 0);
                Tensor mean = meanOf(empty);
                Tensor length = lengthOf(empty);
                Tensor scalar = context.tensor(new float[] {-3});
                Tensor magnitude = Ops.length(scalar, Axes.all())) {
            assertArrayEquals(new float[] {Float.NaN, Float.NaN}, mean.toFloatArray());
            assertArrayEquals(new float[2], length.toFloatArray());
            assertArrayEquals(new long[] {2, 0}, normalizeOf(empty).shape());
            assertArrayEquals(new long[] {0}, Ops.mean(empty, Axes.of(0)).shape());
            assertArrayEquals(new long[] {2, 0}, Ops.hypot(empty, scalar).shape());
            assertArrayEquals(new float[] {3}, magnitude.toFloatArray());
        }
    }

    @ParameterizedTest
    @EnumSource
    void theSameCallGivesTheSameBits(KernelShape shape) {
        try (Sample x = Sample.dense(shape.context(), DType.F32, 300_001)
                        .fill(Numbers.random(new Random(1), DType.F32, 300_001));
                Tensor first = meanOf(x.tensor())) {
            for (int i = 0; i < 20; i++) {
                try (Tensor again = meanOf(x.tensor())) {
                    assertArrayEquals(first.toFloatArray(), again.toFloatArray());
                }
            }
        }
    }

    @Test
    void withoutDoublePrecisionOnlyComputingInF64IsRefused() {
        try (Context context = Contexts.openWith("gatun.fp64", "false")) {
            Tensor x = context.tensor(new double[] {3, 4}, 2);
            assertRefused(() -> lengthOf(x), "cl_khr_fp64", "F32");
            assertRefused(() -> Ops.convert(x, DType.F32), "cl_khr_fp64");
            assertEquals(128, context.memory().liveBytes());
            assertArrayEquals(new double[] {3, 4}, Ops.copy(x).toDoubleArray());
            assertArrayEquals(
                    new float[] {5},
                    lengthOf(context.tensor(new float[] {3, 4}, 2)).toFloatArray());
        }
    }

    @Test
    void badArgumentsAreNamedAndNothingIsWritten() {
        try (Context context = Context.open()) {
            Tensor x = context.tensor(new float[] {1, 2, 3, 4, 5, 6, 7, 8}, 1, 2, 2, 2);
            Tensor pair = context.allocate(DType.F32, 2);
            Tensor bytes = context.allocate(DType.U8, 2);
            Normalize channels = Normalize.over(1);
            assertRefused(() -> Ops.normalize(x, pair, channels), "F32[2]", "[1, 2, 1, 1]");
            assertRefused(
                    () -> Ops.normalize(x, context.allocate(DType.F32, 1, 3, 1, 1), channels), "axis 1", "1 or 2");
            assertRefused(() -> Ops.hypot(x, context.allocate(DType.F32, 3)), "F32[1, 2, 2, 2]", "F32[3]");
            assertRefused(() -> Ops.hypot(pair, bytes), "U8[2]", "F32");
            assertRefused(() -> Ops.length(bytes, Axes.all()), "U8[2]", "F16");
            assertRefused(() -> Ops.convert(context.allocate(DType.I64, 1), DType.F32), "I64[1]");
            assertRefused(() -> Ops.mean(x, Axes.of(4)), "axis 4", "-4 to 3");
            assertRefused(() -> Ops.mean(x, Axes.of(3, -1)), "axis 3", "twice");
            assertRefused(() -> Ops.meanInto(pair, Axes.all(), x), "F32[1, 2, 2, 2]", "expected F32[]");
            assertRefused(() -> Ops.normalizeInto(x, channels, x.permute(0, 2, 1, 3)), "overlaps", "the same elements");
            assertRefused(() -> Ops.meanInto(x, Axes.of(0).keep(), x), "overlaps");
            assertRefused(
                    () -> Ops.pool(x.reshape(2, 2, 2), context.allocate(DType.U8, 2, 2), Normalize.over(0)),
                    "over(-1)");
            assertRefused(() -> Ops.maskedMean(x.reshape(2, 2, 2), bytes), "[B, T]");
            assertRefused(() -> channels.addEpsilon(-1), "-1.0");
            assertRefused(() -> channels.floorEpsilon(NAN), "NaN");
            assertArrayEquals(new float[] {1, 2, 3, 4, 5, 6, 7, 8}, x.toFloatArray());
        }
    }

    @Test
    void optionsAreSerializableValues() throws Exception {
        List<Object> options = List.of(
                Axes.all(),
                Axes.of(2, 1),
                Axes.of(1, 2).keep(),
                Normalize.over(1),
                Normalize.over(1).addEpsilon(1),
                Normalize.over(1).floorEpsilon(1));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(options);
        }
        Object back = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        assertEquals(options, back);
        assertEquals(options.hashCode(), back.hashCode());
        assertEquals(Axes.of(1, 2), Axes.of(2, 1));
        for (int i = 1; i < options.size(); i++) {
            assertNotEquals(options.get(i - 1), options.get(i));
        }
    }

    private static Tensor lengthOf(Tensor x) {
        return Ops.length(x, Axes.of(-1));
    }

    private static Tensor meanOf(Tensor x) {
        return Ops.mean(x, Axes.of(-1));
    }

    private static Tensor normalizeOf(Tensor x) {
        return Ops.normalize(x, Normalize.over(-1));
    }

    private static double[] of(double... values) {
        return values;
    }

    private static void check(
            KernelShape shape, DType type, UnaryOperator<Tensor> operator, double[] in, double... expected) {
        try (Sample x = Sample.dense(shape.context(), type, in.length).fill(in);
                Tensor result = operator.apply(x.tensor())) {
            Numbers.assertWithinUlps(
                    expected, result.toDoubleArray(), result.dtype(), type == DType.F16 ? 0 : 2, x.toString());
        }
    }
}
