package io.gatun.ops;

import static io.gatun.testing.Failures.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.TensorScope;
import io.gatun.ops.Preprocess.Anchor;
import io.gatun.ops.PreprocessReference.Picture;
import io.gatun.ops.Resize.Method;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Sample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RegionTest {
    private static final int CASES = Integer.getInteger("gatun.test.cases", 40);
    private static final int[] FILL = {10, 120, 230};

    /** Half a level, and what a place in float adds to that. */
    private static final double ROUNDING = 0.52;

    @ParameterizedTest
    @EnumSource
    void boxesHavePillowsPixels(KernelShape shape) {
        IntStream.range(0, CASES).forEach(seed -> checkBoxes(shape.context(), seed));
    }

    /** A GPU has a kernel for boxes, and the built-in device resizes them as it does pictures. */
    @Test
    void boxesAnywhereGiveTheSameOnEveryDevice() {
        for (int seed = 0; seed < CASES; seed++) {
            Random random = new Random(seed * 7919L);
            byte[] levels = new byte[300 * 240];
            random.nextBytes(levels);
            List<Region> regions = new ArrayList<>();
            for (int i = 0; i < 8; i++) {
                double left = random.nextDouble(-30, 100);
                double top = random.nextDouble(-30, 200);
                regions.add(Region.box(left, top, left + random.nextDouble(1, 300), top + random.nextDouble(1, 300)));
            }
            int side = random.nextInt(1, 80);
            Preprocess framed = switch (seed % 3) {
                case 0 -> Preprocess.stretch(side, 70);
                case 1 -> Preprocess.letterbox(side, 40);
                default -> Preprocess.centerCrop(side + 9, side, 33);
            };
            Preprocess recipe =
                    framed.filter(PillowReference.METHODS[2 + seed % 2]).fillNormalized(-1);
            boolean video = seed % 5 == 0;
            long[] shape = video ? new long[] {300, 240} : new long[] {240, seed % 5 == 1 ? 300 : 100, -1};
            List<float[]> results = new ArrayList<>();
            for (KernelShape each : List.of(KernelShape.BUILT_IN, KernelShape.GPU)) {
                try (TensorScope _ = TensorScope.open()) {
                    Tensor picture =
                            each.context().tensor(levels, levels.length).reshape(shape);
                    results.add(Ops.preprocess(picture, regions, video ? recipe.from(Yuv.nv12()) : recipe)
                            .toFloatArray());
                }
            }
            assertArrayEquals(results.get(0), results.get(1), "seed " + seed + ": " + recipe + regions);
        }
    }

    @ParameterizedTest
    @EnumSource
    void warpsBlendTheFourNearestPixelsOrTheFill(KernelShape shape) {
        IntStream.range(0, CASES).forEach(seed -> checkWarps(shape.context(), seed));
    }

    @ParameterizedTest
    @EnumSource
    void whatLiesOutsideIsTheFillEvenIfThatIsNoLevel(KernelShape shape) {
        try (TensorScope _ = TensorScope.open()) {
            Tensor picture = shape.context().tensor(new byte[] {10, 20}, 1, 2, 1);
            List<Region> regions = List.of(
                    Region.box(-1, 0, 3, 1),
                    Region.affine(1, 0, 1, 0, 1, 0),
                    Region.corners(-1, 0, 3, 0, 3, 1, -1, 1),
                    Region.box(50, 50, 60, 60),
                    Region.affine(1, 0, 1e30, 0, 1, 0));
            float[] expected = {-7, 10, 20, -7, -7, 10, 20, -7, -7, 10, 20, -7, -7, -7, -7, -7, -7, -7, -7, -7};
            Tensor batch = Ops.preprocess(
                    picture, regions, Preprocess.stretch(1, 4).scale(1).fillNormalized(-7));
            assertArrayEquals(expected, batch.slice(1, 2, 3).toFloatArray());
        }
    }

    @Test
    void aPlacementLeadsBackToThePointsThatWereGiven() {
        double[] corners = {12, 7, 90, 15, 80, 60, 5, 44};
        double[] template = {30, 20, 70, 20, 50, 40};
        double[] points = {100 - 40, 50 + 60, 100 - 40, 50 + 140, 100 - 80, 50 + 100};
        Preprocess recipe = Preprocess.stretch(50, 100);
        List<Region.Placement> places = recipe.regionPlacements(List.of(
                Region.corners(corners),
                Region.landmarks(points, template),
                Region.affine(0, 2, 1, 4, 0, 3),
                Region.box(1, 2, 21, 7)));
        assertLeadsBack(places.get(0), new double[] {0, 0, 100, 0, 100, 50, 0, 50}, corners);
        assertLeadsBack(places.get(1), template, points);
        assertLeadsBack(places.get(2), new double[] {11, 7}, 1, 5);
        assertLeadsBack(places.get(3), new double[] {0, 0, 100, 50}, 1, 2, 21, 7);

        List<Region> wide = List.of(Region.box(10, 10, 50, 30));
        for (Preprocess square :
                List.of(Preprocess.letterbox(80, 80), Preprocess.stretch(80, 80).padToSquare(Anchor.CENTER_DOWN))) {
            assertLeadsBack(square.regionPlacements(wide).getFirst(), new double[] {0, 20, 80, 60}, 10, 10, 50, 30);
        }
        assertLeadsBack(
                Preprocess.stretch(80, 40).turnToFit().regionPlacements(wide).getFirst(),
                new double[] {40, 0, 0, 80},
                10,
                10,
                50,
                30);
    }

    @Test
    void noRegionsGiveAnEmptyBatchAndADegenerateOneIsNamed() {
        try (Context context = KernelShape.BUILT_IN.open()) {
            Tensor picture = context.allocate(DType.U8, 9, 9, 3);
            Preprocess clip = Preprocess.clip();
            assertArrayEquals(
                    new long[] {0, 3, 224, 224},
                    Ops.preprocess(picture, List.of(), clip).shape());
            assertEquals(
                    0, Ops.preprocess(picture, List.of(), clip.frameLargest(8)).size(0));
            Region good = Region.box(0, 0, 4, 4);
            for (Region bad : List.of(
                    Region.box(3, 1, 3, 5),
                    Region.box(0, 5, 4, 1),
                    Region.box(0, 0, Double.NaN, 4),
                    Region.box(0, 0, Double.POSITIVE_INFINITY, 4),
                    Region.affine(1, 2, 0, 2, 4, 0),
                    Region.affine(1, 0, Double.NaN, 0, 1, 0),
                    Region.corners(0, 0, 4, 4, 4, 0, 0, 4),
                    Region.corners(0, 0, 1, 1, 2, 2, 0, 4),
                    Region.landmarks(new double[] {0.1, 0.7, 0.1, 0.7, 0.1, 0.7}, new double[] {0, 0, 5, 5, 9, 1}),
                    Region.landmarks(new double[] {0, 0, 5, 5}, new double[] {1, 1, 1, 1}))) {
                assertRefused(() -> Ops.preprocess(picture, List.of(good, good, bad), clip), "region 2 is " + bad);
            }
            assertRefused(
                    () -> Ops.preprocess(picture, List.of(Region.affine(1, 0, 0, 0, 1, 0)), clip.frameLargest(1)),
                    "one size");
            assertRefused(
                    () -> Ops.preprocess(context.allocate(DType.U8, 2, 9, 9, 3), List.of(good), clip), "one picture");
            assertRefused(() -> Ops.preprocess(picture, List.of(good), clip.tiles(Tiles.cover())), "without tiles");
        }
    }

    @Test
    void regionsLeaveNoPlanBehind() {
        try (Context context = KernelShape.BUILT_IN.open()) {
            Tensor picture = context.allocate(DType.U8, 64, 64, 3);
            long pooled = 0;
            for (int call = 0; call < 300; call++) {
                List<Region> regions = List.of(Region.box(call / 300.0, 0, 40, 40), Region.affine(1, 0, call, 0, 1, 0));
                Ops.preprocess(picture, regions, Preprocess.stretch(64, 64)).close();
                pooled = call == 30 ? context.memory().pooledBytes() : pooled;
            }
            assertTrue(context.memory().pooledBytes() < 2 * pooled, "a kept plan would keep its tables");
        }
    }

    static void checkBoxes(Context context, long seed) {
        Random random = new Random(seed * 7919);
        Picture picture = Picture.random(random, random.nextInt(4, 90), random.nextInt(4, 90), 3);
        Method method = PillowReference.METHODS[random.nextBoolean() ? 2 + random.nextInt(2) : random.nextInt(8)];
        int height = random.nextInt(1, 1 << random.nextInt(1, 7));
        int width = random.nextInt(1, 1 << random.nextInt(1, 7));
        int[] shape = {picture.height(), picture.width(), 3};
        List<Region> regions = new ArrayList<>();
        DoubleStream.Builder expected = DoubleStream.builder();
        for (int i = 0; i < 5; i++) {
            float[] box = new float[4];
            for (int axis = 0; axis < 2; axis++) {
                box[axis] = i == 0 ? 0 : random.nextFloat(shape[1 - axis] - 1);
                box[axis + 2] = i == 1 ? shape[1 - axis] : random.nextFloat(box[axis] + 0.25f, shape[1 - axis]);
            }
            regions.add(Region.box(box[0], box[1], box[2], box[3]));
            Arrays.stream(PillowReference.resizeBox(method, picture.levels(), shape, box, height, width))
                    .forEach(expected);
        }
        Preprocess recipe =
                Preprocess.stretch(height, width).filter(method).dtype(DType.U8).channelsLast();
        try (Sample in = Sample.dense(context, DType.U8, shape[0], shape[1], 3).fill(picture.levels());
                TensorScope _ = TensorScope.open()) {
            Tensor batch = Ops.preprocess(in.tensor(), regions, recipe);
            assertArrayEquals(
                    expected.build().toArray(),
                    Ops.convert(batch, DType.F32).toDoubleArray(),
                    "seed " + seed + ": " + recipe + regions);
        }
    }

    static void checkWarps(Context context, long seed) {
        Random random = new Random(seed * 7919);
        Picture picture = Picture.random(
                random, random.nextInt(1, 70), random.nextInt(1, 70), seed % 2 == 0 ? 3 : random.nextInt(1, 5));
        int height = random.nextInt(1, 20);
        int width = seed % 10 == 9 ? 700 : random.nextInt(1, 50);
        boolean swaps = seed % 3 == 1;
        Preprocess rgb = (seed % 4 == 3 ? Preprocess.letterbox(height, width) : Preprocess.stretch(height, width))
                .fill(FILL[0], FILL[1], FILL[2])
                .dtype(DType.U8)
                .channelsLast();
        List<Region> regions = IntStream.range(0, 6)
                .mapToObj(i -> randomWarp(random, picture, i % 2 == 0 || seed % 4 == 3))
                .toList();
        long[] shape = {picture.height(), picture.width(), picture.channels()};
        try (Sample in = (seed % 4 < 2
                                ? Sample.dense(context, DType.U8, shape)
                                : Sample.randomView(context, random, DType.U8, shape))
                        .fill(picture.levels());
                Sample out = Sample.randomView(context, random, DType.U8, regions.size(), height, width, 3)) {
            Ops.preprocessInto(in.tensor(), regions, swaps ? rgb.fromBgr() : rgb, out.tensor());
            double[] levels = out.read();
            List<Region.Placement> places = rgb.regionPlacements(regions);
            for (int i = 0; i < levels.length; i++) {
                Region.Placement place = places.get(i / 3 / width / height);
                int x = i / 3 % width;
                int y = i / 3 / width % height;
                int channel = picture.channels() < 3 ? 0 : swaps ? 2 - i % 3 : i % 3;
                double expected = blend(picture, place.sourceX(x, y), place.sourceY(x, y), channel, FILL[i % 3]);
                assertEquals(expected, levels[i], ROUNDING, "seed " + seed + ", value " + i);
            }
        }
    }

    private static Region randomWarp(Random random, Picture picture, boolean affine) {
        double angle = random.nextDouble(7);
        double scale = random.nextDouble(0.5, 4);
        if (affine) {
            double[] from = {random.nextDouble(picture.width()), random.nextDouble(picture.height()), 0, 0};
            from[2] = from[0] + Math.cos(angle);
            from[3] = from[1] + Math.sin(angle);
            return Region.landmarks(from, new double[] {5, 5, 5 + scale, 5});
        }
        return Region.corners(IntStream.range(0, 8)
                .mapToDouble(i -> (i % 2 == 0 ? picture.width() : picture.height())
                        * (0.5
                                + scale
                                        / 4
                                        * random.nextDouble(0.7, 1)
                                        * Math.cos(angle + (i / 2 - i % 2) * Math.PI / 2)))
                .toArray());
    }

    private static double blend(Picture picture, double x, double y, int channel, int fill) {
        double sum = 0;
        for (int corner = 0; corner < 4; corner++) {
            int column = (int) Math.floor(x) + corner % 2;
            int row = (int) Math.floor(y) + corner / 2;
            boolean inside = column >= 0 && column < picture.width() && row >= 0 && row < picture.height();
            double level =
                    inside ? picture.levels()[(row * picture.width() + column) * picture.channels() + channel] : fill;
            sum += level * (1 - Math.abs(x - column)) * (1 - Math.abs(y - row));
        }
        return sum;
    }

    private static void assertLeadsBack(Region.Placement place, double[] inFrame, double... inPicture) {
        for (int i = 0; i < inFrame.length; i += 2) {
            assertEquals(inPicture[i], place.sourceX(inFrame[i], inFrame[i + 1]), 1e-9);
            assertEquals(inPicture[i + 1], place.sourceY(inFrame[i], inFrame[i + 1]), 1e-9);
        }
    }
}
