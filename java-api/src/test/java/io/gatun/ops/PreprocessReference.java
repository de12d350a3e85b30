package io.gatun.ops;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.internal.geometry.Cut;
import io.gatun.internal.op.preprocess.Arrangement;
import io.gatun.internal.op.preprocess.Colouring;
import io.gatun.ops.Preprocess.Anchor;
import io.gatun.ops.Preprocess.Size;
import io.gatun.ops.Resize.Method;
import io.gatun.testing.Numbers;
import io.gatun.testing.Sample;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A preprocess in plain Java: each whole picture is resized, and then framed, normalised and arranged. Sizes and offsets
 * are the recipe's own, which {@link PreprocessGeometryTest} checks.
 */
final class PreprocessReference {
    private PreprocessReference() {}

    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Picture(int height, int width, int channels, double[] levels) {
        static Picture random(Random random, int height, int width, int channels) {
            return new Picture(
                    height, width, channels, Numbers.random(random, DType.U8, (long) height * width * channels));
        }

        static Picture random(Random random) {
            boolean tall = random.nextInt(10) == 0;
            return random(
                    random,
                    tall ? 190 + random.nextInt(130) : 1 + random.nextInt(70),
                    1 + random.nextInt(tall ? 3 : 70),
                    random.nextBoolean() ? 3 : 1 + random.nextInt(4));
        }

        Size size() {
            return new Size(height, width);
        }

        Picture crop(int top, int left, int rows, int columns) {
            int row = columns * channels;
            double[] cropped = IntStream.range(0, rows * row)
                    .mapToDouble(i -> levels[((top + i / row) * width + left) * channels + i % row])
                    .toArray();
            return new Picture(rows, columns, channels, cropped);
        }
    }

    /** Runs a recipe on the tensors that hold some pictures, into a random view, and allows no error. */
    static void check(Preprocess recipe, List<Picture> pictures, List<Tensor> inputs, Random random, long seed) {
        long[] shape = recipe.shape(pictures.stream().map(Picture::size).toList());
        DType type = recipe.planner.arrangement().type();
        try (Sample out = Sample.randomView(inputs.getFirst().context(), random, type, shape)) {
            if (inputs.size() == 1) {
                Ops.preprocessInto(inputs.getFirst(), recipe, out.tensor());
            } else {
                Ops.preprocessInto(inputs, recipe, out.tensor());
            }
            assertArrayEquals(
                    expected(recipe, pictures),
                    out.read(),
                    "seed " + seed + ": " + recipe + " of " + inputs + " into " + out);
        }
    }

    static List<List<Cut>> cuts(Preprocess recipe, List<Picture> pictures) {
        return recipe.planner.cuts(pictures.stream()
                .map(picture -> new io.gatun.internal.geometry.Size(picture.height, picture.width))
                .toList());
    }

    static double[] expected(Preprocess recipe, List<Picture> pictures) {
        List<List<Cut>> cuts = cuts(recipe, pictures);
        return IntStream.range(0, pictures.size())
                .boxed()
                .flatMapToDouble(
                        i -> arranged(recipe, pictures.get(i), cuts.get(i).getFirst()))
                .toArray();
    }

    /** A frame with no patches is one patch. */
    private static DoubleStream arranged(Preprocess recipe, Picture picture, Cut placed) {
        Arrangement arrangement = recipe.planner.arrangement();
        Arrangement.Patches patches = arrangement.patches();
        int frameHeight = (int) placed.rows().frame();
        int frameWidth = (int) placed.columns().frame();
        int height = patches == null ? frameHeight : patches.size();
        int width = patches == null ? frameWidth : patches.size();
        int merge = patches == null ? 1 : patches.merge();
        int pixels = height * width * (patches == null ? 1 : patches.repeats());
        int blocksAcross = frameWidth / width / merge;
        double[] resized = resized(Method.valueOf(recipe.planner.filter().name()), picture, placed);
        return IntStream.range(0, frameHeight / height * (frameWidth / width) * 3 * pixels)
                .mapToDouble(i -> {
                    int patch = i / (3 * pixels);
                    int block = patch / (merge * merge);
                    int pixel = arrangement.channelsLast() ? i / 3 % pixels : i % pixels;
                    int channel = arrangement.channelsLast() ? i % 3 : i / pixels % 3;
                    int y = (block / blocksAcross * merge + patch / merge % merge) * height + pixel / width % height;
                    int x = (block % blocksAcross * merge + patch % merge) * width + pixel % width;
                    return value(recipe, picture.channels, resized, placed, y, x, channel);
                });
    }

    private static double[] resized(Method filter, Picture picture, Cut placed) {
        int[] shape = {1, picture.height, picture.width, picture.channels};
        int height = (int) placed.rows().resized();
        int width = (int) placed.columns().resized();
        return filter == Method.OPENCV_LINEAR
                ? OpenCvReference.resize(picture.levels, shape, height, width)
                : PillowReference.resize(filter, picture.levels, shape, height, width);
    }

    private static double value(
            Preprocess recipe, int channels, double[] resized, Cut placed, int row, int column, int channel) {
        Colouring colouring = recipe.planner.colouring();
        DType type = recipe.planner.arrangement().type();
        int colour = colouring.toBgr() ? 2 - channel : channel;
        int source = channels < 3 ? 0 : colouring.fromBgr() && recipe.planner.video() == null ? 2 - colour : colour;
        long y = row - placed.rows().offset();
        long x = column - placed.columns().offset();
        long width = placed.columns().resized();
        boolean margin = y < 0 || y >= placed.rows().resized() || x < 0 || x >= width;
        float level =
                (float) (margin ? colouring.fill().get(colour) : resized[(int) (y * width + x) * channels + source]);
        if (type == DType.U8 || (margin && colouring.fillIsFinal())) {
            return level;
        }
        float scaled = colouring.scale() == 1 ? level : level / 255;
        return Numbers.round(
                type,
                (scaled - (float) colouring.mean().get(colour))
                        / (float) colouring.std().get(colour));
    }

    /** Returns a recipe that takes any pictures together. */
    static Preprocess randomRecipe(Random random) {
        int filter = random.nextInt(PillowReference.METHODS.length + 3);
        Preprocess recipe = randomGeometry(random)
                .filter(
                        filter < PillowReference.METHODS.length
                                ? PillowReference.METHODS[filter]
                                : Method.OPENCV_LINEAR)
                .anchor(List.of(Anchor.values()).get(random.nextInt(Anchor.values().length)))
                .fill(random.nextInt(256), random.nextInt(256), random.nextInt(256))
                .mean(random.nextDouble(), random.nextDouble(), random.nextDouble())
                .std(random.nextDouble(0.1, 1), random.nextDouble(0.1, 1), random.nextDouble(0.1, 1))
                .dtype(List.of(DType.F32, DType.F16, DType.U8).get(random.nextInt(3)));
        recipe = random.nextInt(4) == 0 ? recipe.scale(1) : recipe;
        recipe = random.nextInt(4) == 0 ? recipe.fillNormalized(random.nextInt(3)) : recipe;
        recipe = random.nextBoolean() ? recipe.fromBgr() : recipe;
        recipe = random.nextBoolean() ? recipe.toBgr() : recipe;
        return random.nextBoolean() ? recipe.channelsLast() : recipe;
    }

    private static Preprocess randomGeometry(Random random) {
        int height = 1 + random.nextInt(50);
        int width = 1 + random.nextInt(50);
        int patch = 1 + random.nextInt(9);
        int merge = 1 + random.nextInt(2);
        int repeats = 1 + random.nextInt(2);
        return switch (random.nextInt(8)) {
            case 0, 1 -> Preprocess.centerCrop(1 + random.nextInt(40), height, width);
            case 2 -> Preprocess.stretch(height, width);
            case 3 -> Preprocess.letterbox(height, width);
            case 4 -> Preprocess.of(SizeRule.original()).frame(height, width);
            case 5 -> Preprocess.of(SizeRule.shorterSide(height, width)).frameLargest(patch);
            case 6 ->
                Preprocess.of(SizeRule.within(height, width, RoundingMode.FLOOR))
                        .frameLargest(patch * merge)
                        .patches(patch, merge, repeats);
            default ->
                Preprocess.of(SizeRule.pixels(height, (long) height * width).multipleOf(patch * merge))
                        .patches(patch, merge, repeats);
        };
    }
}
