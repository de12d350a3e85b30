package io.gatun.ops;

import static io.gatun.ops.PreprocessReference.check;
import static io.gatun.ops.PreprocessReference.randomRecipe;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.internal.geometry.Cut;
import io.gatun.internal.geometry.Rectangle;
import io.gatun.internal.op.preprocess.PartsPlanner;
import io.gatun.internal.op.resize.fixed.FixedLaunches;
import io.gatun.ops.PreprocessReference.Picture;
import io.gatun.ops.Resize.Method;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Numbers;
import io.gatun.testing.Sample;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Preprocess against plain Java, bit for bit. */
@ParameterizedClass
@EnumSource(KernelShape.class)
class PreprocessTest {
    private static final int CASES = Integer.getInteger("gatun.test.cases", 100);

    @Parameter
    KernelShape shape;

    /** A CPU computes floats where that gives the table's bits, and looks them up for the other scales. */
    @Test
    void everyLevelIsRoundedAfterEachStepWhateverTheScale() {
        byte[] levels = new byte[256];
        for (int level = 0; level < levels.length; level++) {
            levels[level] = (byte) level;
        }
        DoubleStream.concat(DoubleStream.of(0, -1, 1e-42, 3e38, 1 / 127.5), new Random(1).doubles(CASES))
                .forEach(scale -> {
                    float[] expected = new float[levels.length];
                    for (int level = 0; level < levels.length; level++) {
                        expected[level] = (float) (level * scale) / 0.3f;
                    }
                    Preprocess recipe = Preprocess.stretch(1, 256)
                            .scale(scale)
                            .mean(1, 0, 1)
                            .std(1, 0.3, 1);
                    try (Tensor picture = shape.context().tensor(levels, 1, 1, 256, 1);
                            Tensor result = Ops.preprocess(picture, recipe)) {
                        assertArrayEquals(expected, result.slice(1, 1, 2).toFloatArray(), "scale " + scale);
                    }
                });
    }

    @Test
    void listsOfMixedPicturesMatch() {
        for (long seed = 0; seed < CASES; seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            int count = seed % 25 == 0 ? FixedLaunches.SOURCES + 5 : 1 + random.nextInt(4);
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
        checkList(Preprocess.yolo(160, 160), pictures, random, 1);
    }

    @Test
    void aBatchMatches() {
        for (long seed = 0; seed < CASES / 2; seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            Picture first = Picture.random(random);
            List<Picture> pictures =
                    List.of(first, Picture.random(random, first.height(), first.width(), first.channels()), first);
            double[] levels = pictures.stream()
                    .flatMapToDouble(p -> DoubleStream.of(p.levels()))
                    .toArray();
            try (Sample in = Sample.randomView(
                    shape.context(), random, DType.U8, 3, first.height(), first.width(), first.channels())) {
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
            for (int i = 0; i < FixedLaunches.SOURCES + 3; i++) {
                Picture picture = Picture.random(random);
                MemorySegment memory =
                        arena.allocate(picture.levels().length + 1L).asSlice(1);
                for (int at = 0; at < picture.levels().length; at++) {
                    Numbers.set(memory, DType.U8, at, picture.levels()[at]);
                }
                pictures.add(picture);
                wrapped.add(
                        shape.context().wrap(memory, DType.U8, picture.height(), picture.width(), picture.channels()));
            }
            check(Preprocess.centerCrop(20, 16, 16), pictures, wrapped, random, 2);
            wrapped.forEach(Tensor::close);
        }
    }

    /** On a CPU: more outputs than a strip has, and more taps than are held at a time. */
    @Test
    void longRowsAndWideFiltersMatch() {
        Random random = new Random(3);
        List<Picture> pictures = List.of(Picture.random(random, 11, 1500, 3), Picture.random(random, 9, 700, 1));
        for (Method filter : List.of(Method.PILLOW_BICUBIC, Method.TORCHVISION_BILINEAR, Method.OPENCV_LINEAR)) {
            checkList(Preprocess.letterbox(13, 1400).filter(filter), pictures, random, 3);
            checkList(Preprocess.of(SizeRule.fixed(9, 1290)).frame(12, 1300).filter(filter), pictures, random, 3);
            checkList(Preprocess.stretch(3, 4).filter(filter), pictures, random, 3);
        }
    }

    /** On a GPU: several tiles, and more inputs than are staged at a time, from each way in which pixels can lie. */
    @Test
    @Tag("builds")
    void everyPackingMatchesOverSeveralTiles() {
        Random random = new Random(4);
        Context context = shape.context();
        for (int channels = 1; channels <= 4; channels++) {
            Picture picture = Picture.random(random, 37, 701, channels);
            try (Sample dense =
                            Sample.dense(context, DType.U8, 37, 701, channels).fill(picture.levels());
                    Tensor planes = Ops.copy(dense.tensor().permute(2, 0, 1));
                    Tensor four = context.allocate(DType.U8, 37, 701, 4);
                    Tensor five = context.allocate(DType.U8, 37, 701, 5)) {
                List<Tensor> views = List.of(
                        dense.tensor(),
                        planes.permute(1, 2, 0),
                        four.slice(2, 4 - channels, 4),
                        five.slice(2, 0, channels));
                views.subList(2, 4).forEach(view -> Ops.copyInto(dense.tensor(), view));
                for (int width : new int[] {3, 70, 900}) {
                    Preprocess recipe = Preprocess.stretch(9, width).filter(Method.PILLOW_LANCZOS);
                    check(recipe, Collections.nCopies(views.size(), picture), views, random, channels);
                }
            }
        }
    }

    @Test
    void thePixelsThatCutsReadGiveTheSameResultInParts() {
        for (long seed = 0; seed < CASES / 4; seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            Preprocess recipe = randomRecipe(random);
            List<Picture> pictures = Stream.generate(() -> Picture.random(random))
                    .filter(picture -> picture.channels() == 3)
                    .limit(2)
                    .toList();
            List<List<Cut>> cuts = PreprocessReference.cuts(recipe, pictures);
            DoubleStream.Builder results = DoubleStream.builder();
            for (int index = 0; index < 2; index++) {
                Rectangle read = cuts.get(index).getFirst().read();
                Picture part = pictures.get(index).crop(read.top(), read.left(), read.height(), read.width());
                PartsPlanner forPart = new PartsPlanner(
                        recipe.planner,
                        List.of(new PartsPlanner.Part(
                                pictures.get(index).size().internal(),
                                cuts.get(index),
                                read,
                                0,
                                3L * read.width(),
                                0)));
                DType type = recipe.planner.arrangement().type();
                try (Sample in = Sample.dense(shape.context(), DType.U8, part.height(), part.width(), part.channels());
                        Sample out = Sample.dense(
                                shape.context(), type, forPart.result(List.of()).shape())) {
                    Dispatch.into(forPart, in.fill(part.levels()).tensor(), out.tensor());
                    DoubleStream.of(out.read()).forEach(results);
                }
            }
            assertArrayEquals(
                    PreprocessReference.expected(recipe, pictures),
                    results.build().toArray(),
                    "seed " + seed + ": " + recipe);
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
                .map(p -> Sample.randomView(shape.context(), random, DType.U8, p.height(), p.width(), p.channels())
                        .fill(p.levels()))
                .toList();
        check(recipe, pictures, samples.stream().map(Sample::tensor).toList(), random, seed);
        samples.forEach(Sample::close);
    }
}
