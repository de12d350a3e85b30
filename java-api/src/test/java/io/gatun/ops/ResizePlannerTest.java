package io.gatun.ops;

import static io.gatun.ops.Job.GPU;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.DType;
import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.Taps;
import io.gatun.internal.op.resize.fixed.FixedLaunches;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Launch;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import io.gatun.internal.plan.Struct;
import io.gatun.ops.Preprocess.Placement;
import io.gatun.ops.Preprocess.Size;
import io.gatun.ops.Resize.Coordinates;
import io.gatun.ops.Resize.Method;
import io.gatun.ops.Resize.Rounding;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** The options, tables and plans of resize and preprocess, with no device. */
class ResizePlannerTest {
    private static final Limits SMALL_GPU = new Limits(true, 2, 64, 16 << 10, false);
    private static final Limits CPU = new Limits(false, 2, 4096, 32 << 10, true);

    @Test
    void theLayoutDecidesWhichAxesChange() {
        assertShape(Resize.linear(8, 9), f32(2, 3, 4, 5), 2, 3, 8, 9);
        assertShape(Resize.linear(8, 9).channelsLast(), f32(2, 3, 4, 5), 2, 8, 9, 5);
        assertShape(Resize.to(Method.OPENCV_LINEAR, 8, 9), f32(4, 5, 3), 8, 9, 3);
        assertShape(Resize.to(Method.OPENCV_LINEAR, 8, 9).channelsFirst(), f32(4, 5, 3), 4, 8, 9);
        assertShape(Resize.to(Method.PILLOW_BOX, 8, 9), u8(4, 5), 8, 9);
    }

    @Test
    void eachLibraryRoundsScaledSizesItsOwnWay() {
        assertShape(Resize.by(Method.LINEAR, 0.5, 0.5), f32(5, 7), 2, 3);
        assertShape(Resize.by(Method.TORCH_BILINEAR, 0.5, 0.5), f32(5, 7), 2, 3);
        assertShape(Resize.by(Method.OPENCV_LINEAR, 0.5, 0.5), f32(5, 7), 2, 4);
    }

    @Test
    void nearestBreaksExactTiesByItsRule() {
        // The middle output lies exactly between two inputs, which a rounded scale would not always show.
        for (int outputs = 1; outputs < 400; outputs += 2) {
            Resize nearest = Resize.nearest(1, outputs);
            assertEquals(6, widthTaps(nearest, 14, outputs).first(outputs / 2));
            Resize up = nearest.rounding(Rounding.ROUND_PREFER_CEIL);
            assertEquals(7, widthTaps(up, 14, outputs).first(outputs / 2));
        }
    }

    @Test
    void pytorchsNearestRoundsInFloat() {
        Resize exact = Resize.nearest(1, 82).coordinates(Coordinates.ASYMMETRIC).rounding(Rounding.FLOOR);
        assertEquals(1, widthTaps(exact, 2, 82).first(41));
        assertEquals(0, widthTaps(Resize.to(Method.TORCH_NEAREST, 1, 82), 2, 82).first(41));
    }

    @Test
    void pytorchAlignsCornersBySizeWhereOnnxUsesTheScale() {
        Resize torch = Resize.by(Method.TORCH_BILINEAR, 1, 0.6).coordinates(Coordinates.ALIGN_CORNERS);
        Resize onnx = Resize.by(Method.LINEAR, 1, 0.6).coordinates(Coordinates.ALIGN_CORNERS);
        assertEquals(3, meanPosition(widthTaps(torch, 4, 2), 1));
        assertEquals(3 / 1.4, meanPosition(widthTaps(onnx, 4, 2), 1), 1e-15);
    }

    @Test
    void theFilterAndTheDeviceChooseTheKernel() {
        Layout frames = f32(4, 3, 720, 1280);
        assertEquals(
                "resize_blend",
                launch(Resize.linear(487, 866), frames, GPU).kernel().name());
        assertEquals(
                "resize_gpu",
                launch(Resize.cubic(487, 866), frames, GPU).kernel().name());
        assertEquals(
                "resize_shrink",
                launch(Resize.cubic(90, 160).antialias(), frames, GPU).kernel().name());
        assertEquals(
                "resize_cpu",
                launch(Resize.cubic(90, 160).antialias(), frames, CPU).kernel().name());
        assertEquals(
                "resize_direct",
                launch(Resize.linear(1, 1).antialias(), f32(2, 600), GPU)
                        .kernel()
                        .name());
    }

    @Test
    void theWorkOfAWideFilterFollowsItsInputAndOutput() {
        for (Limits limits : List.of(GPU, SMALL_GPU, CPU)) {
            assertSeparable(Resize.cubic(31, 31), f32(3, 3000, 4000), limits);
            assertSeparable(Resize.cubic(31, 2000), f32(3, 4000, 3000), limits);
            assertSeparable(Resize.cubic(1, 1).channelsLast(), u8(3000, 4000, 3), limits);
            assertSeparable(Resize.linear(224, 224), f32(3, 200_000), limits);
            assertSeparable(Resize.linear(224, 224), f32(200_000, 3), limits);
        }
        // Here it is the channels that a GPU's local memory cannot hold.
        assertSeparable(Resize.cubic(10, 10).channelsLast(), f32(500, 500, 700), GPU);
    }

    /** A cubic that shrinks an axis has four taps for each input. */
    private static void assertSeparable(Resize resize, Layout in, Limits limits) {
        Job job = Job.resize(resize.antialias(), in);
        Plan.Builder builder = job.plan(limits);
        long taps = 0;
        for (Struct pass : builder.structs()) {
            long sums = 1;
            for (String dimension : List.of("axis", "lanes", "middle", "outer")) {
                sums *= (Long) ((Struct) pass.fields().get(dimension)).fields().get("size");
            }
            taps += sums * (Long) pass.fields().get("taps");
        }
        long elements = in.count() + resize.planner.result(List.of(in)).count();
        String what = resize + " of " + in;
        assertEquals(
                List.of("resize_pass", "resize_pass"),
                job.launches(limits).stream().map(step -> step.kernel().name()).toList(),
                what);
        assertTrue(taps >= in.count() && taps < 5 * elements, what + " sums " + taps + " taps");
        assertTrue(builder.build().scratchBytes().getFirst() < elements * Float.BYTES / 8, what);
    }

    @Test
    void allSizesShareOneKernelOnACpuAndThreeOnAGpu() {
        for (Limits limits : List.of(GPU, CPU)) {
            long kernels = IntStream.range(1, 300)
                    .boxed()
                    .flatMap(size -> Stream.of(
                            launch(Resize.linear(size, size), f32(32, 256, 64, 64), limits),
                            launch(Resize.nearest(3, size).channelsLast(), f32(11, 5, 3), limits)))
                    .map(Launch::kernel)
                    .distinct()
                    .count();
            assertEquals(limits.cooperative() ? 3 : 1, kernels);
        }
    }

    @Test
    void launchesKeepWithinTheDevicesLimits() {
        for (Limits limits : List.of(GPU, SMALL_GPU, CPU)) {
            for (int size : new int[] {1, 7, 30, 200, 999, 5000}) {
                for (long channels : new long[] {1, 3, 700}) {
                    Resize resize = Resize.cubic(size, size).antialias().channelsLast();
                    for (Launch launch :
                            Job.resize(resize, f32(1000, 1000, channels)).launches(limits)) {
                        assertTrue(launch.range().groupX() <= limits.maxGroupSize());
                        assertTrue(launch.arguments().stream()
                                .noneMatch(
                                        a -> a instanceof Argument.Local(long bytes) && bytes > limits.localBytes()));
                    }
                }
            }
        }
    }

    @Test
    void badInputsAreRefusedByName() {
        assertRefused("I32[2, 2]", () -> plan(Resize.linear(1, 1), Layout.dense(DType.I32, 2, 2), GPU));
        assertRefused("PILLOW_BOX is F32[2, 2]", () -> plan(Resize.to(Method.PILLOW_BOX, 1, 1), f32(2, 2), GPU));
        assertRefused("NCHW, CHW or HW", () -> plan(Resize.linear(1, 1), f32(9), GPU));
        assertRefused("F32[0, 2] to F32[1, 1]", () -> plan(Resize.linear(1, 1), f32(0, 2), GPU));
        assertRefused("cl_khr_fp64", () -> plan(Resize.linear(1, 1), Layout.dense(DType.F64, 2, 2), SMALL_GPU));
        assertRefused(
                "sum to 0", () -> plan(Resize.linear(1, 1).affine(1, 0, 1, 9).excludeOutside(), f32(2, 2), GPU));
    }

    @Test
    void hugeTablesAreRefusedBeforeAnythingIsBuilt() {
        for (Resize resize : List.of(
                Resize.linear(1, 1L << 40),
                Resize.by(Method.NEAREST, 1, 1e12),
                Resize.cubic(2, 2).antialias().scales(1, 1e-300),
                Resize.to(Method.PILLOW_LANCZOS, 1, 1 << 24))) {
            assertRefused("33554432 weights", () -> resize.planner.result(List.of(u8(2, 2))));
        }
        assertRefused("2147483647 inputs", () -> plan(Resize.nearest(1, 1), u8(1, 1L << 31), GPU));
    }

    @Test
    void badOptionsAreRefusedByName() {
        assertRefused("width -1", () -> Resize.linear(1, -1));
        assertRefused("scale NaN", () -> Resize.by(Method.LINEAR, Double.NaN, 1));
        assertRefused("offset Infinity", () -> Resize.linear(1, 1).affine(1, 0, 1, Double.POSITIVE_INFINITY));
        assertRefused("is 9.0", () -> Resize.cubic(1, 1).cubicCoefficient(9));
        assertRefused(
                "rounding does not apply to LINEAR", () -> Resize.linear(1, 1).rounding(Rounding.CEIL));
        assertRefused(
                "TORCH_BICUBIC", () -> Resize.to(Method.TORCH_BICUBIC, 1, 1).antialias());
        assertRefused("expected a PILLOW_", () -> Preprocess.clip().filter(Method.LINEAR));
        assertRefused("(1.0, 0.0, 1.0)", () -> Preprocess.clip().std(1, 0, 1));
        assertRefused("0 to 255", () -> Preprocess.clip().fill(0, 256, 0));
        assertRefused("F64", () -> Preprocess.clip().dtype(DType.F64));
        assertRefused("width 0", () -> Preprocess.stretch(1, 0));
    }

    @Test
    void optionsAreSerializableValues() throws IOException, ClassNotFoundException {
        Resize cubic = Resize.cubic(3, 4);
        Preprocess clip = Preprocess.clip();
        List<Object> distinct = List.of(
                cubic,
                cubic.antialias(),
                cubic.channelsLast(),
                cubic.scales(1, 2),
                cubic.affine(1, 2, 3, 4),
                clip,
                clip.toBgr(),
                clip.channelsLast(),
                clip.dtype(DType.F16),
                clip.from(Yuv.nv12()),
                clip.from(Yuv.nv12().bt709()),
                clip.anchor(Preprocess.Anchor.TOP_LEFT),
                clip.frameLargest(1),
                clip.fillNormalized(0),
                clip.patches(14, 1, 1),
                SizeRule.original(),
                SizeRule.original().multipleOf(2),
                Yuv.i420(),
                Yuv.i420().planes(),
                Preprocess.imagenet());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(distinct);
        }
        List<?> copies = (List<?>) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        assertEquals(distinct.hashCode(), copies.hashCode());
        for (int i = 0; i < distinct.size(); i++) {
            assertEquals(i, copies.indexOf(distinct.get(i)));
        }
        assertNotEquals(cubic, Resize.cubic(4, 3));
    }

    @Test
    void aCentreCropRoundsAsTorchvisionDoes() {
        assertEquals(
                new Placement(298 / 640.0, 224 / 480.0, -37, 0, new Size(480, 640), new Size(224, 224)),
                Preprocess.clip().placement(480, 640));
        assertEquals(-116, Preprocess.clip().placement(224, 455).offsetX());
        assertEquals(-114, Preprocess.clip().placement(453, 224).offsetY());
        assertEquals(1, Preprocess.centerCrop(5, 8, 8).placement(5, 5).offsetX());
    }

    @Test
    void aPlacementMapsDetectionsBack() {
        Placement place = Preprocess.letterbox(640, 640).placement(1080, 1920);
        assertEquals(new Placement(1 / 3.0, 1 / 3.0, 0, 140, new Size(1080, 1920), new Size(640, 640)), place);
        assertEquals(1920, place.sourceX(640));
        assertEquals(540, place.sourceY(320));
        assertEquals(1 / 2.0, Preprocess.letterbox(8, 8).placement(2, 5000).scaleY());
    }

    @Test
    void preprocessTakesTwoLaunchesForAllThePicturesThatOneTakes() {
        for (int count : new int[] {1, 32, 33, 500}) {
            List<Launch> steps = plan(Preprocess.clip().planner, Collections.nCopies(count, u8(48, 64, 3)), GPU)
                    .steps();
            assertEquals(2 * Math.ceilDiv(count, FixedLaunches.SOURCES), steps.size());
        }
    }

    @Test
    void aGpuTakesPicturesWhosePixelsLieAlikeTogether() {
        List<Layout> mixed = List.of(u8(48, 64, 3), u8(48, 64, 1), u8(50, 60, 3), u8(50, 60, 1));
        assertEquals(4, plan(Preprocess.clip().planner, mixed, GPU).steps().size());
        assertEquals(2, plan(Preprocess.clip().planner, mixed, CPU).steps().size());
    }

    @Test
    void preprocessComputesOnlyWhatTheCropNeeds() {
        Planner clip = Preprocess.clip().planner;
        for (Layout strip : List.of(u8(448, 40_000, 3), u8(40_000, 448, 3))) {
            long scratch = plan(clip, List.of(strip), GPU).scratchBytes().getFirst();
            assertTrue(scratch < 470 * 224 * 4, strip + " takes " + scratch);
        }
    }

    @Test
    void badPicturesAreRefusedByIndex() {
        Planner clip = Preprocess.clip().planner;
        assertRefused("no pictures", () -> clip.result(List.of()));
        assertRefused("picture 1 is F32[4, 4, 3]", () -> clip.result(List.of(u8(4, 4, 3), f32(4, 4, 3))));
        assertRefused("picture 0 is U8[3, 9, 9]", () -> clip.result(List.of(u8(3, 9, 9))));
        assertRefused("picture 1 is U8[1, 4, 4, 3]", () -> clip.result(List.of(u8(4, 4, 3), u8(1, 4, 4, 3))));
        assertRefused("picture 0 is U8[0, 4, 3]", () -> clip.result(List.of(u8(0, 4, 3))));
        assertRefused("a side of 224000000000", () -> clip.result(List.of(u8(1, 1_000_000_000, 1))));
        assertEquals(Layout.dense(DType.F32, 0, 3, 224, 224), clip.result(List.of(u8(0, 4, 4, 3))));
    }

    private static Taps widthTaps(Resize resize, long inputs, long outputs) {
        return resize.planner
                .taps(Pictures.of(f32(1, inputs), false), Pictures.of(f32(1, outputs), false))
                .getLast();
    }

    private static double meanPosition(Taps taps, int output) {
        return IntStream.range(0, taps.width())
                .mapToDouble(tap -> taps.weight(output, tap) * (taps.first(output) + tap))
                .sum();
    }

    private static void assertShape(Resize resize, Layout in, long... expected) {
        assertArrayEquals(expected, resize.planner.result(List.of(in)).shape());
    }

    private static void assertRefused(String cause, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains(cause), message);
    }

    private static Launch launch(Resize resize, Layout in, Limits limits) {
        List<Launch> steps = plan(resize, in, limits).steps();
        assertEquals(1, steps.size());
        return steps.getFirst();
    }

    private static Plan plan(Resize resize, Layout in, Limits limits) {
        return Job.resize(resize, in).plan(limits).build();
    }

    private static Plan plan(Planner planner, List<Layout> inputs, Limits limits) {
        return new Job(planner, inputs, planner.result(inputs)).plan(limits).build();
    }

    private static Layout f32(long... shape) {
        return Layout.dense(DType.F32, shape);
    }

    private static Layout u8(long... shape) {
        return Layout.dense(DType.U8, shape);
    }
}
