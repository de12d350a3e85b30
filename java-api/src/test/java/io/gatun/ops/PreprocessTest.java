package io.gatun.ops;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.internal.op.preprocess.Colouring;
import io.gatun.internal.op.preprocess.PillowLaunches;
import io.gatun.ops.Preprocess.Placement;
import io.gatun.ops.Resize.Method;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Numbers;
import io.gatun.testing.Sample;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Preprocess against a whole Pillow resize in plain Java, then framed and normalised, bit for bit. */
@ParameterizedClass
@EnumSource(KernelShape.class)
class PreprocessTest {
    private static final int CASES = Integer.getInteger("gatun.test.cases", 100);

    @Parameter
    KernelShape shape;

    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Picture(int height, int width, int channels, double[] levels) {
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
    }

    @Test
    void listsOfMixedPicturesMatch() {
        for (long seed = 0; seed < CASES; seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            int count = seed % 25 == 0 ? PillowLaunches.SOURCES + 5 : 1 + random.nextInt(4);
            List<Picture> pictures = new ArrayList<>();
            while (pictures.size() < count) {
                pictures.add(Picture.random(random));
            }
            checkList(randomRecipe(random), pictures, random, seed);
        }
    }

    @Test
    void thePresetsMatchOnPhotoSizes() {
        Random random = new Random(1);
        List<Picture> pictures = List.of(Picture.random(random, 480, 641, 3), Picture.random(random, 301, 150, 3));
        checkList(Preprocess.clip(), pictures, random, 1);
        checkList(Preprocess.imagenet(), pictures, random, 1);
    }

    @Test
    void aBatchMatches() {
        for (long seed = 0; seed < CASES / 2; seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            Picture first = Picture.random(random);
            List<Picture> pictures =
                    List.of(first, Picture.random(random, first.height, first.width, first.channels), first);
            double[] levels = pictures.stream()
                    .flatMapToDouble(p -> DoubleStream.of(p.levels))
                    .toArray();
            try (Sample in = Sample.randomView(
                    shape.context(), random, DType.U8, 3, first.height, first.width, first.channels)) {
                check(randomRecipe(random), pictures, List.of(in.fill(levels).tensor()), random, seed);
            }
        }
    }

    @Test
    void wrappedPicturesMatchHoweverMany() {
        Random random = new Random(2);
        List<Picture> pictures = new ArrayList<>();
        List<Tensor> wrapped = new ArrayList<>();
        try (Arena arena = Arena.ofConfined()) {
            for (int i = 0; i < PillowLaunches.SOURCES + 3; i++) {
                Picture picture = Picture.random(random);
                MemorySegment memory =
                        arena.allocate(picture.levels.length + 1L).asSlice(1);
                for (int at = 0; at < picture.levels.length; at++) {
                    Numbers.set(memory, DType.U8, at, picture.levels[at]);
                }
                pictures.add(picture);
                wrapped.add(shape.context().wrap(memory, DType.U8, picture.height, picture.width, picture.channels));
            }
            check(Preprocess.centerCrop(20, 16, 16), pictures, wrapped, random, 2);
            wrapped.forEach(Tensor::close);
        }
    }

    @Test
    void aLetterboxFillsItsMarginsInTheResultsOrder() {
        Preprocess recipe =
                Preprocess.letterbox(4, 1).fill(7, 8, 9).scale(1).toBgr().channelsLast();
        try (Tensor pixel = shape.context().tensor(new byte[] {1, 2, 3, 99}, 1, 1, 4);
                Tensor out = Ops.preprocess(pixel, recipe)) {
            assertArrayEquals(new float[] {9, 8, 7, 3, 2, 1, 9, 8, 7, 9, 8, 7}, out.toFloatArray());
        }
    }

    @Test
    @Tag("large")
    void reachesTheEndOfMoreThanTwoBillionLevels() {
        Context context = shape.context();
        try (Tensor batch = context.allocate(DType.U8, 700, 1024, 1024, 3)) {
            try (Mapping last = batch.slice(0, 699, 700).map(Access.WRITE)) {
                last.segment().fill((byte) 77);
            }
            Preprocess recipe = Preprocess.centerCrop(512, 1, 1).scale(1);
            try (Tensor out = Ops.preprocess(batch, recipe)) {
                assertArrayEquals(
                        new float[] {0, 0, 0, 77, 77, 77},
                        out.slice(0, 698, 700).toFloatArray());
            }
        }
    }

    private void checkList(Preprocess recipe, List<Picture> pictures, Random random, long seed) {
        List<Sample> samples = pictures.stream()
                .map(p -> Sample.randomView(shape.context(), random, DType.U8, p.height, p.width, p.channels)
                        .fill(p.levels))
                .toList();
        check(recipe, pictures, samples.stream().map(Sample::tensor).toList(), random, seed);
        samples.forEach(Sample::close);
    }

    private void check(Preprocess recipe, List<Picture> pictures, List<Tensor> inputs, Random random, long seed) {
        try (Sample out =
                Sample.randomView(shape.context(), random, recipe.planner.arrangement().type(), recipe.shape(pictures.size()))) {
            if (inputs.getFirst().rank() == 4) {
                Ops.preprocessInto(inputs.getFirst(), recipe, out.tensor());
            } else {
                Ops.preprocessInto(inputs, recipe, out.tensor());
            }
            double[] expected = pictures.stream()
                    .flatMapToDouble(picture -> DoubleStream.of(expected(recipe, picture)))
                    .toArray();
            assertArrayEquals(expected, out.read(), "seed " + seed + ": " + recipe + " of " + inputs + " into " + out);
        }
    }

    private static double[] expected(Preprocess recipe, Picture picture) {
        Placement place = recipe.placement(picture.height, picture.width);
        int height = (int) Math.round(place.scaleY() * picture.height);
        int width = (int) Math.round(place.scaleX() * picture.width);
        double[] resized = PillowReference.resize(
                recipe.planner.filter(),
                picture.levels,
                new int[] {1, picture.height, picture.width, picture.channels},
                height,
                width);
        Colouring colouring = recipe.planner.colouring();
        int pixels =
                (int) recipe.planner.framing().constantFrame().height() * (int) recipe.planner.framing().constantFrame().width();
        double[] values = new double[3 * pixels];
        for (int i = 0; i < values.length; i++) {
            int pixel = recipe.planner.arrangement().channelsLast() ? i / 3 : i % pixels;
            int channel = recipe.planner.arrangement().channelsLast() ? i % 3 : i / pixels;
            int colour = colouring.toBgr() ? 2 - channel : channel;
            int source = picture.channels < 3 ? 0 : colouring.fromBgr() ? 2 - colour : colour;
            int y = pixel / (int) recipe.planner.framing().constantFrame().width() - (int) place.offsetY();
            int x = pixel % (int) recipe.planner.framing().constantFrame().width() - (int) place.offsetX();
            float level = (float)
                    (y < 0 || y >= height || x < 0 || x >= width
                            ? colouring.fill().get(colour)
                            : resized[(y * width + x) * picture.channels + source]);
            float scaled = colouring.scale() == 1 ? level : level / 255;
            values[i] = Numbers.round(
                    recipe.planner.arrangement().type(),
                    (scaled - (float) colouring.mean().get(colour))
                            / (float) colouring.std().get(colour));
        }
        return values;
    }

    private static Preprocess randomRecipe(Random random) {
        int height = 1 + random.nextInt(50);
        int width = 1 + random.nextInt(50);
        Preprocess recipe = switch (random.nextInt(3)) {
            case 0 -> Preprocess.centerCrop(1 + random.nextInt(40), height, width);
            case 1 -> Preprocess.stretch(height, width);
            default -> Preprocess.letterbox(height, width);
        };
        Method filter = PillowReference.METHODS[random.nextInt(PillowReference.METHODS.length)];
        recipe = recipe.filter(filter)
                .fill(random.nextInt(256), random.nextInt(256), random.nextInt(256))
                .mean(random.nextDouble(), random.nextDouble(), random.nextDouble())
                .std(random.nextDouble(0.1, 1), random.nextDouble(0.1, 1), random.nextDouble(0.1, 1))
                .dtype(random.nextBoolean() ? DType.F32 : DType.F16);
        recipe = random.nextInt(4) == 0 ? recipe.scale(1) : recipe;
        recipe = random.nextBoolean() ? recipe.fromBgr() : recipe;
        recipe = random.nextBoolean() ? recipe.toBgr() : recipe;
        return random.nextBoolean() ? recipe.channelsLast() : recipe;
    }
}
