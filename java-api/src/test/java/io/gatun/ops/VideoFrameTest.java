package io.gatun.ops;

import static io.gatun.testing.Failures.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.TensorScope;
import io.gatun.internal.op.preprocess.VideoFormat;
import io.gatun.internal.op.preprocess.VideoFormat.Order;
import io.gatun.ops.PreprocessReference.Picture;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Numbers;
import io.gatun.testing.Sample;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A preprocess of video frames against one of the same frames converted whole in plain Java. */
@ParameterizedClass
@EnumSource(KernelShape.class)
class VideoFrameTest {
    private static final int CASES = Integer.getInteger("gatun.test.cases", 100);
    private static final Preprocess TO_RGB =
            Preprocess.of(SizeRule.original()).dtype(DType.U8).channelsLast();

    @Parameter
    KernelShape shape;

    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Frame(int height, int width, double[] y, double[] u, double[] v) {
        static Frame random(Random random, int height, int width) {
            long samples = (height + 1L) / 2 * ((width + 1) / 2);
            return new Frame(
                    height,
                    width,
                    Numbers.random(random, DType.U8, (long) height * width),
                    Numbers.random(random, DType.U8, samples),
                    Numbers.random(random, DType.U8, samples));
        }

        int sampleOf(int pixel) {
            return pixel / width / 2 * ((width + 1) / 2) + pixel % width / 2;
        }

        /** As OpenCV converts it. */
        Picture rgb() {
            double[] levels = new double[3 * y.length];
            for (int pixel = 0; pixel < y.length; pixel++) {
                int luma = Math.max((int) y[pixel] - 16, 0) * 1220542 + (1 << 19);
                int blue = (int) u[sampleOf(pixel)] - 128;
                int red = (int) v[sampleOf(pixel)] - 128;
                levels[3 * pixel] = Math.clamp((luma + 1673527 * red) >> 20, 0, 255);
                levels[3 * pixel + 1] = Math.clamp((luma - 852492 * red - 409993 * blue) >> 20, 0, 255);
                levels[3 * pixel + 2] = Math.clamp((luma + 2116026 * blue) >> 20, 0, 255);
            }
            return new Picture(height, width, 3, levels);
        }

        double[] chroma(Order order) {
            return IntStream.range(0, 2 * u.length)
                    .mapToDouble(i -> switch (order) {
                        case NV12 -> (i % 2 == 0 ? u : v)[i / 2];
                        case NV21 -> (i % 2 == 0 ? v : u)[i / 2];
                        case I420 -> (i < u.length ? u : v)[i % u.length];
                        case YUYV, UYVY -> throw new IllegalArgumentException(order + " is packed");
                    })
                    .toArray();
        }

        double[] whole(Order order) {
            return DoubleStream.concat(DoubleStream.of(y), DoubleStream.of(chroma(order)))
                    .toArray();
        }
    }

    @Test
    void listsAndBatchesMatchInEveryLayout() {
        for (long seed = 0; seed < CASES; seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            Yuv format = List.of(Yuv.nv12(), Yuv.nv21(), Yuv.i420()).get(random.nextInt(3));
            format = random.nextBoolean() ? format.planes() : format;
            int step = format.format.planes() ? 1 : 2;
            boolean batch = random.nextInt(4) == 0;
            List<Frame> frames = new ArrayList<>();
            for (int count = seed % 20 == 0 ? 17 : 1 + random.nextInt(3); frames.size() < count; ) {
                Picture sized = Picture.random(random);
                frames.add(
                        batch && !frames.isEmpty()
                                ? Frame.random(random, frames.getFirst().height, frames.getFirst().width)
                                : Frame.random(
                                        random,
                                        Math.ceilDiv(sized.height(), step) * step,
                                        Math.ceilDiv(sized.width(), step) * step));
            }
            check(PreprocessReference.randomRecipe(random).from(format), frames, batch, random, seed);
        }
    }

    @Test
    void framesWiderThanAStripMatch() {
        Random random = new Random(1);
        List<Frame> frames = List.of(Frame.random(random, 18, 1302));
        for (Preprocess recipe : List.of(TO_RGB, Preprocess.yolo(12, 434), Preprocess.centerCrop(11, 8, 701))) {
            check(recipe.from(Yuv.nv12()), frames, false, random, 1);
            check(recipe.from(Yuv.i420()), frames, false, random, 1);
        }
    }

    /** The standards' own equations, solved for green last. OpenCV's default is a little off them, and is exact above. */
    @Test
    void otherColoursAreTheStandardsRounded() {
        Frame frame = Frame.random(new Random(2), 64, 64);
        for (Yuv format : List.of(
                Yuv.nv12().bt709(), Yuv.nv12().fullRange(), Yuv.nv12().bt709().fullRange())) {
            double kr = format.format.bt709() ? 0.2126 : 0.299;
            double kb = format.format.bt709() ? 0.0722 : 0.114;
            boolean full = format.format.fullRange();
            try (Sample in = Sample.dense(shape.context(), DType.U8, 96, 64).fill(frame.whole(Order.NV12));
                    Sample out = Sample.dense(shape.context(), DType.U8, 1, 64, 64, 3)) {
                Ops.preprocessInto(in.tensor(), TO_RGB.from(format), out.tensor());
                double[] levels = out.read();
                for (int at = 0; at < levels.length; at++) {
                    int sample = frame.sampleOf(at / 3);
                    double y = full ? frame.y[at / 3] / 255 : Math.max(frame.y[at / 3] - 16, 0) / 219;
                    double red = y + 2 * (1 - kr) * (frame.v[sample] - 128) / (full ? 255 : 224);
                    double blue = y + 2 * (1 - kb) * (frame.u[sample] - 128) / (full ? 255 : 224);
                    double[] rgb = {red, (y - kr * red - kb * blue) / (1 - kr - kb), blue};
                    assertEquals(Math.clamp(255 * rgb[at % 3], 0, 255), levels[at], 0.501, format + " at " + at);
                }
            }
        }
    }

    @Test
    void planesMayBeViewsOfOneBufferWithPaddedRows() {
        byte[] bytes = {16, (byte) 235, 9, 9, 81, 81, 9, 9, 90, 9, (byte) 240, 9};
        try (Tensor buffer = shape.context().tensor(bytes, 12)) {
            List<Tensor> planes = List.of(
                    buffer.slice(0, 0, 8).reshape(2, 4).slice(1, 0, 2),
                    buffer.slice(0, 8, 10).reshape(1, 2).slice(1, 0, 1),
                    buffer.slice(0, 10, 12).reshape(1, 2).slice(1, 0, 1));
            Preprocess recipe = TO_RGB.dtype(DType.F32).scale(1).from(Yuv.i420().planes());
            try (Tensor out = Ops.preprocess(planes, recipe)) {
                assertArrayEquals(new float[] {179, 0, 0, 255, 179, 178, 254, 0, 0, 254, 0, 0}, out.toFloatArray());
            }
        }
    }

    private void check(Preprocess recipe, List<Frame> frames, boolean batch, Random random, long seed) {
        List<Sample> samples = new ArrayList<>();
        for (List<Frame> together :
                batch ? List.of(frames) : frames.stream().map(List::of).toList()) {
            samples.addAll(store(recipe.planner.video(), together, batch, random));
        }
        PreprocessReference.check(
                recipe,
                frames.stream().map(Frame::rgb).toList(),
                samples.stream().map(Sample::tensor).toList(),
                random,
                seed);
        samples.forEach(Sample::close);
    }

    private List<Sample> store(VideoFormat format, List<Frame> frames, boolean batch, Random random) {
        Store store = (dense, values, sides) -> {
            long[] all = LongStream.concat(LongStream.of(frames.size()).limit(batch ? 1 : 0), LongStream.of(sides))
                    .toArray();
            Sample sample = dense
                    ? Sample.shifted(shape.context(), DType.U8, 1, all)
                    : Sample.randomView(shape.context(), random, DType.U8, all);
            return sample.fill(frames.stream()
                    .map(values)
                    .flatMapToDouble(DoubleStream::of)
                    .toArray());
        };
        long height = frames.getFirst().height;
        long width = frames.getFirst().width;
        long rows = (height + 1) / 2;
        long columns = (width + 1) / 2;
        Order order = format.order();
        if (!format.planes()) {
            return List.of(store.of(order == Order.I420, frame -> frame.whole(order), 3 * rows, width));
        }
        Sample luma = store.of(false, Frame::y, height, width);
        if (order == Order.I420) {
            return List.of(luma, store.of(false, Frame::u, rows, columns), store.of(false, Frame::v, rows, columns));
        }
        long[] pairs = random.nextBoolean() ? new long[] {rows, columns, 2} : new long[] {rows, 2 * columns};
        return List.of(luma, store.of(false, frame -> frame.chroma(order), pairs));
    }

    private interface Store {
        Sample of(boolean dense, Function<Frame, double[]> values, long... sides);
    }

    @Test
    void packedFramesHaveColourForEachRow() {
        Context context = shape.context();
        for (long seed = 0; seed < 12; seed++) {
            Random random = new Random(seed * 7919);
            int height = random.nextInt(1, 40);
            int width = 2 * random.nextInt(1, 40);
            int luma = (int) seed % 2;
            double[] packed = new double[height * width * 2];
            DoubleStream.Builder rgb = DoubleStream.builder();
            for (int y = 0; y < height; y++) {
                Frame row = Frame.random(random, 1, width);
                for (int x = 0; x < width; x++) {
                    packed[2 * (y * width + x) + luma] = row.y[x];
                    packed[2 * (y * width + x) + 1 - luma] = (x % 2 == 0 ? row.u : row.v)[x / 2];
                }
                DoubleStream.of(row.rgb().levels()).forEach(rgb);
            }
            Preprocess recipe = List.of(TO_RGB, Preprocess.centerCrop(20, 9, 9), Preprocess.yolo(16, 24))
                    .get((int) seed % 3);
            try (Sample frame = Sample.randomView(context, random, DType.U8, height, width, 2)
                    .fill(packed)) {
                PreprocessReference.check(
                        recipe.from(luma == 0 ? Yuv.yuyv() : Yuv.uyvy()),
                        List.of(new Picture(height, width, 3, rgb.build().toArray())),
                        List.of(frame.tensor()),
                        random,
                        seed);
            }
        }
    }

    @Test
    void aCamerasPlanesEndWithTheirLastSample() {
        Frame frame = Frame.random(new Random(1), 480, 864);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment luma = arena.allocate(479 * 896 + 864);
            MemorySegment chroma = arena.allocate(239 * 896 + 864);
            for (int i = 0; i < frame.y.length; i++) {
                luma.set(ValueLayout.JAVA_BYTE, i / 864 * 896L + i % 864, (byte) frame.y[i]);
                int sample = frame.sampleOf(i);
                chroma.set(ValueLayout.JAVA_BYTE, i / 864 / 2 * 896L + i % 864, (byte)
                        (i % 2 == 0 ? frame.u : frame.v)[sample]);
            }
            Context context = shape.context();
            long[] half = {240, 432};
            List<Tensor> planes = List.of(
                    context.wrapStrided(luma, DType.U8, new long[] {480, 864}, new long[] {896, 1}),
                    context.wrapStrided(chroma.asSlice(0, chroma.byteSize() - 1), DType.U8, half, new long[] {896, 2}),
                    context.wrapStrided(chroma.asSlice(1), DType.U8, half, new long[] {896, 2}));
            try (Tensor rgb = Ops.preprocess(
                    planes, TO_RGB.from(Yuv.i420().planes()).dtype(DType.F32).scale(1))) {
                assertArrayEquals(frame.rgb().levels(), rgb.toDoubleArray());
            }
            assertRefused(
                    () -> context.wrapStrided(chroma.asSlice(2), DType.U8, half, new long[] {896, 2}),
                    "at least 215007");
            for (long[] strides : new long[][] {{862, 2}, {896, 0}, {-896, 2}, {896}, {Long.MAX_VALUE, 2}}) {
                assertRefused(() -> context.wrapStrided(chroma, DType.U8, half, strides), "the strides are");
            }
        }
    }

    @Test
    void regionsAndStagesOfAFrameAreThoseOfItsColours() {
        Frame frame = Frame.random(new Random(2), 40, 62);
        Context context = shape.context();
        List<Region> regions = List.of(Region.box(3.5, 7.25, 50, 33), Region.affine(0.6, 0.3, -4, -0.3, 0.6, 9));
        Preprocess plain = Preprocess.stretch(20, 30).fill(9, 99, 199);
        try (Sample nv12 = Sample.dense(context, DType.U8, 60, 62).fill(frame.whole(Order.NV12));
                Sample rgb = Sample.dense(context, DType.U8, 40, 62, 3)
                        .fill(frame.rgb().levels());
                TensorScope _ = TensorScope.open()) {
            for (Preprocess recipe : List.of(
                    plain,
                    plain.padToSquare(Preprocess.Anchor.CENTER_DOWN),
                    plain.inFloats(Preprocess.FloatFilter.BILINEAR))) {
                assertArrayEquals(
                        Ops.preprocess(rgb.tensor(), regions, recipe).toFloatArray(),
                        Ops.preprocess(nv12.tensor(), regions, recipe.from(Yuv.nv12()))
                                .toFloatArray());
            }
        }
    }
}
