package io.gatun.ops;

import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.internal.plan.Checks;
import io.gatun.ops.Resize.Coordinates;
import io.gatun.ops.Resize.Method;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Numbers;
import io.gatun.testing.Sample;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Resizes whose results can be worked out on paper, and the special values. */
@ParameterizedClass
@EnumSource(KernelShape.class)
class ResizeTest {
    @Parameter
    KernelShape shape;

    @Test
    void antialiasWidensTheFilter() {
        assertRow(Resize.linear(1, 2), of(0, 0, 0, 70), 0, 35);
        assertRow(Resize.to(Method.TORCH_BILINEAR_ANTIALIAS, 1, 2), of(0, 0, 0, 70), 0, 30);
    }

    @Test
    void coordinateModesDiffer() {
        assertRow(Resize.linear(1, 4), of(0, 10), 0, 2.5, 7.5, 10);
        assertRow(Resize.linear(1, 4).coordinates(Coordinates.ASYMMETRIC), of(0, 10), 0, 5, 10, 10);
        assertRow(Resize.linear(1, 4).coordinates(Coordinates.ALIGN_CORNERS), of(0, 10), 0, 10 / 3.0, 20 / 3.0, 10);
    }

    @Test
    void oneOutputFollowsItsConvention() {
        double[] digits = IntStream.range(0, 10).asDoubleStream().toArray();
        assertRow(Resize.to(Method.TORCH_BILINEAR, 1, 1), digits, 4.5);
        assertRow(Resize.linear(1, 1).coordinates(Coordinates.PYTORCH_HALF_PIXEL), digits, 0);
        assertRow(Resize.linear(1, 1).coordinates(Coordinates.ALIGN_CORNERS), of(5, 9), 5);
    }

    @Test
    void anIdentityMapKeepsEveryValue() {
        double[] special = {
            1, NaN, -0.0, POSITIVE_INFINITY, Float.MIN_VALUE, -Float.MAX_VALUE, 0, 3 * Float.MIN_VALUE, 2
        };
        for (Method method : List.of(Method.NEAREST, Method.LINEAR, Method.CUBIC, Method.TORCH_BICUBIC_ANTIALIAS)) {
            assertArrayEquals(of(1, NaN), resize(Resize.to(method, 1, 2), DType.F32, 1, 1, NaN));
            assertArrayEquals(special, resize(Resize.to(method, 1, 9), DType.F32, 1, special));
        }
    }

    @Test
    void aPresetCopiesWhereItsScaleLeavesTheSize() {
        try (Tensor in = shape.context().tensor(new float[] {0, 10, 20}, 1, 3);
                Tensor preset = Ops.resize(in, Resize.by(Method.OPENCV_LINEAR, 1, 1.1));
                Tensor plain = Ops.resize(in, Resize.by(Method.LINEAR, 1, 1.25))) {
            assertArrayEquals(new float[] {0, 10, 20}, preset.toFloatArray());
            assertArrayEquals(new float[] {0, 7, 15}, plain.toFloatArray(), 1e-5f);
        }
    }

    @Test
    void aTapOfWeightZeroIsNotRead() {
        for (Method method : List.of(Method.LINEAR, Method.CUBIC)) {
            Resize halfSteps = Resize.to(method, 1, 5).coordinates(Coordinates.ALIGN_CORNERS);
            assertArrayEquals(of(1, NaN, NaN, NaN, 3), resize(halfSteps, DType.F32, 1, 1, NaN, 3));
        }
    }

    @Test
    void theLargestValuesDoNotOverflowOnTheWay() {
        for (DType type : Checks.FLOATS) {
            double[] flat = new double[7 * 11];
            Arrays.fill(flat, -Numbers.max(type));
            for (Resize resize : List.of(
                    Resize.linear(13, 29),
                    Resize.cubic(13, 28),
                    Resize.cubic(3, 5).antialias())) {
                double[] actual = resize(resize, type, 7, flat);
                double[] expected = new double[actual.length];
                Arrays.fill(expected, flat[0]);
                Numbers.assertWithinUlps(expected, actual, type, 8, type + " " + resize);
            }
        }
    }

    @Test
    void anOvershootAcrossMayCancelDown() {
        double top = Float.MAX_VALUE;
        Resize centre = Resize.cubic(1, 1).affine(1, 0.5, 1, 1.5);
        assertArrayEquals(of(0), resize(centre, DType.F32, 2, 0, top, top, 0, 0, -top, -top, 0));
        assertArrayEquals(of(POSITIVE_INFINITY), resize(centre, DType.F32, 1, 0, top, top, 0));
    }

    @Test
    void aBlendKeepsAConstantExactly() {
        double[] flat = new double[5 * 17];
        Arrays.fill(flat, 0.7f);
        for (double value : resize(Resize.linear(11, 41), DType.F32, 5, flat)) {
            assertEquals(0.7f, value);
        }
    }

    @Test
    void bytesRoundToEvenAndSaturate() {
        assertArrayEquals(of(0, 2, 2), resize(Resize.linear(1, 3), DType.U8, 1, 0, 1, 1, 2, 2, 3));
        assertArrayEquals(
                of(255, 0), resize(Resize.cubic(1, 2).affine(1, 0, 2, 1.5), DType.U8, 1, 0, 255, 255, 0, 0, 255));
    }

    @Test
    void theErrorOfAVeryWideFilterStaysSmall() {
        double[] flat = new double[1 << 20];
        Arrays.fill(flat, 0.1f);
        assertRow(Resize.linear(1, 1).antialias(), flat, 0.1f);
    }

    @Test
    void aVeryWideCubicKeepsTheLargestNumber() {
        double[] flat = new double[9 * 2000];
        Arrays.fill(flat, Float.MAX_VALUE);
        double[] actual = resize(Resize.cubic(4, 7).antialias(), DType.F32, 9, flat);
        Numbers.assertWithinUlps(Arrays.copyOf(flat, 4 * 7), actual, DType.F32, 8, "two passes");
    }

    @Test
    void anEmptyResultNeedsNoTable() {
        try (Tensor none = shape.context().allocate(DType.F32, 0, 3, 4, 4);
                Tensor some = shape.context().allocate(DType.F32, 3, 4, 4);
                Tensor ofNone = Ops.resize(none, Resize.linear(1L << 40, 2));
                Tensor toNone = Ops.resize(some, Resize.cubic(0, 5))) {
            assertArrayEquals(new long[] {0, 3, 1L << 40, 2}, ofNone.shape());
            assertArrayEquals(new long[] {3, 0, 5}, toNone.shape());
        }
    }

    @Test
    @Tag("large")
    void reachesTheLastOfMoreThanTwoBillionElements() {
        int side = 26_800;
        Context context = shape.context();
        try (Tensor in = context.tensor(new byte[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, 1, 2, 2, 3);
                Tensor out = Ops.resize(in, Resize.linear(side, side).channelsLast())) {
            Tensor lastRow = out.slice(1, side - 1, side);
            assertArrayEquals(
                    new byte[] {7, 8, 9}, lastRow.slice(2, 0, 1).reshape(3).toByteArray());
            assertArrayEquals(
                    new byte[] {10, 11, 12},
                    lastRow.slice(2, side - 1, side).reshape(3).toByteArray());
            try (Tensor back = Ops.resize(out, Resize.nearest(2, 2).channelsLast())) {
                assertArrayEquals(in.toByteArray(), back.toByteArray());
            }
        }
    }

    private void assertRow(Resize resize, double[] row, double... expected) {
        Numbers.assertWithinUlps(expected, resize(resize, DType.F32, 1, row), DType.F32, 2, resize.toString());
    }

    private double[] resize(Resize resize, DType type, int height, double... values) {
        try (Sample in = Sample.dense(shape.context(), type, height, values.length / height);
                Sample out = Sample.dense(
                        shape.context(),
                        type,
                        resize.planner.height().size(),
                        resize.planner.width().size())) {
            Ops.resizeInto(in.fill(values).tensor(), resize, out.tensor());
            return out.read();
        }
    }

    private static double[] of(double... values) {
        return values;
    }
}
