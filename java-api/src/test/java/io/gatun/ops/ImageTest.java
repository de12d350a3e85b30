package io.gatun.ops;

import static io.gatun.testing.Failures.assertFails;
import static io.gatun.testing.Failures.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.DeviceImage;
import io.gatun.Grid;
import io.gatun.Tensor;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Numbers;
import io.gatun.testing.Sample;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ImageTest {
    private static final String PIXELS = """
            kernel void pixels(read_only image2d_t in, global float4 *out) {
                int x = get_global_id(0), y = get_global_id(1);
                out[y * get_global_size(0) + x] = read_imagef(in, (int2)(x, y));
            }
            kernel void ones(write_only image2d_t out) { write_imagef(out, (int2)(0, 0), (float4)1); }""";

    private final Context context = KernelShape.CPU.context();

    @Test
    void elementsLieAsDocumentedAndSpareLanesAreZero() {
        float[] values = new float[2 * 5 * 2];
        for (int i = 0; i < values.length; i++) {
            values[i] = i + 1;
        }
        try (Tensor x = context.tensor(values, 2, 5, 1, 2);
                DeviceImage image = Ops.pack(x);
                DeviceImage fresh = context.allocateImage(DType.F16, 1, 1, 1, 1)) {
            assertEquals(4, image.width());
            assertEquals(2, image.height());
            float[] expected = {
                1, 3, 5, 7, 2, 4, 6, 8, 9, 0, 0, 0, 10, 0, 0, 0, 11, 13, 15, 17, 12, 14, 16, 18, 19, 0, 0, 0, 20, 0, 0,
                0
            };
            assertArrayEquals(expected, pixels(image));
            assertArrayEquals(new float[4], pixels(fresh));
        }
    }

    @Test
    void packIntoReplacesEveryLane() {
        try (Tensor x = context.tensor(new float[] {3, 4}, 1, 2, 1, 1);
                DeviceImage image = context.allocateImage(DType.F32, 1, 2, 1, 1)) {
            context.kernel(PIXELS, "ones").launch(Grid.of(1), image);
            Ops.packInto(x, image);
            assertArrayEquals(new float[] {3, 4, 0, 0}, pixels(image));
        }
    }

    @Test
    void spareLanesAreNeverCountedAndStayZero() {
        try (Tensor x = context.tensor(new float[] {1, 2, 2}, 1, 3, 1, 1);
                DeviceImage image = Ops.pack(x);
                DeviceImage unit = Ops.normalize(image, Normalize.over(1));
                DeviceImage dirty = context.allocateImage(DType.F32, 1, 1, 1, 1);
                DeviceImage out = context.allocateImage(DType.F32, 1, 1, 1, 1)) {
            assertArrayEquals(new float[] {1 / 3f, 2 / 3f, 2 / 3f, 0}, pixels(unit), 1e-7f);
            context.kernel(PIXELS, "ones").launch(Grid.of(1), dirty);
            Ops.normalizeInto(dirty, Normalize.over(1), out);
            assertArrayEquals(new float[] {1, 0, 0, 0}, pixels(out));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"F32", "F16"})
    void agreesWithTheBufferPathForEveryChannelCount(DType type) {
        for (int channels : new int[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 13, 512}) {
            check(context, type, channels);
        }
    }

    static void check(Context context, DType type, int channels) {
        Random random = new Random(channels);
        long[] shape = {2, channels, random.nextInt(1, 6), random.nextInt(1, 6)};
        int[] axes = {1};
        double[] hostile = ReductionPropertyTest.values(random, type, shape, axes, true);
        double[] weights = random.doubles(channels, 0.5, 1)
                .map(weight -> Numbers.round(type, weight))
                .toArray();
        long[] scaleShape = {1, channels, 1, 1};
        Resize resize = Resize.linear(random.nextInt(1, 12), random.nextInt(1, 40));
        try (Sample x = Sample.randomView(context, random, type, shape).fill(hostile);
                Sample scale =
                        Sample.randomView(context, random, type, scaleShape).fill(weights);
                Sample out = Sample.randomView(context, random, type, shape);
                DeviceImage image = Ops.pack(x.tensor());
                DeviceImage unit =
                        Ops.normalize(image, scale.tensor(), Normalize.over(1).addEpsilon(1e-10));
                DeviceImage resized = Ops.resize(image, resize);
                Tensor fromImage = Ops.unpack(resized);
                Tensor fromBuffer = Ops.resize(x.tensor(), resize.channelsFirst())) {
            Ops.unpackInto(image, out.tensor());
            assertArrayEquals(hostile, out.read(), x.toString());
            Ops.unpackInto(unit, out.tensor());
            double[] exact = new ReductionReference(hostile, shape, axes).normalize(1e-10, 0, weights, scaleShape);
            Numbers.assertWithinUlps(exact, out.read(), type, ReductionCase.bound("normalize", type), x.toString());
            Numbers.assertWithinUlps(fromBuffer.toDoubleArray(), fromImage.toDoubleArray(), type, 0, x + ", " + resize);
        }
    }

    @Test
    void whatAnImageCannotDoIsRefused() {
        assertRefused(() -> context.allocateImage(DType.F32, 1, 5, 3, 1_000_000), "2000000 x 3", "limit is");
        assertRefused(() -> context.allocateImage(DType.F64, 1, 1, 1, 1), "F64", "F32 or F16");
        DeviceImage image = context.allocateImage(DType.F32, 1, 2, 3, 4);
        try (image;
                Tensor flat = context.allocate(DType.F32, 4);
                DeviceImage empty = context.allocateImage(DType.F32, 0, 2, 3, 4)) {
            assertRefused(() -> Ops.pack(flat), "F32[4]", "[N, C, H, W]");
            assertRefused(() -> Ops.normalize(image, Normalize.over(1, 2)), "over(1)");
            assertRefused(() -> Ops.normalizeInto(image, Normalize.over(1), image), "overlaps");
            assertRefused(() -> Ops.resize(image, Resize.cubic(2, 2)), "linear");
            assertRefused(() -> Ops.resize(image, Resize.linear(1, 1_000_000)), "1000000 x 1", "limit is");
            assertArrayEquals(new long[] {0, 2, 3, 4}, Ops.unpack(empty).shape());
        }
        assertFails(IllegalStateException.class, () -> Ops.unpack(image), "closed");
    }

    private float[] pixels(DeviceImage image) {
        try (Tensor out = context.allocate(DType.F32, image.height(), image.width(), 4)) {
            context.kernel(PIXELS, "pixels").launch(Grid.of(image.width(), image.height()), image, out);
            return out.toFloatArray();
        }
    }
}
