package io.gatun.ops;

import static io.gatun.testing.Failures.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.TensorScope;
import io.gatun.ops.Preprocess.Anchor;
import io.gatun.ops.Preprocess.FloatFilter;
import io.gatun.ops.Preprocess.Size;
import io.gatun.ops.Resize.Method;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Sample;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A recipe of several steps, or of tiles, gives what its steps give one call at a time. */
class StagesTest {
    @ParameterizedTest
    @EnumSource
    void aPictureIsTurnedThenSquaredThenResized(KernelShape shape) {
        try (TensorScope _ = TensorScope.open()) {
            Tensor batch = noise(shape.context(), 2, 21, 50, 3);
            Preprocess recipe = levels(Preprocess.of(SizeRule.fixed(31, 40).then(SizeRule.fixed(12, 9))))
                    .fill(1, 2, 3)
                    .turnToFit()
                    .padToSquare(Anchor.CENTER_DOWN);
            byte[] stored = batch.toByteArray();
            byte[] turned = new byte[stored.length];
            for (int i = 0; i < turned.length; i++) {
                turned[i] = stored[((i / 3150 * 21 + 20 - i / 3 % 21) * 50 + i / 63 % 50) * 3 + i % 3];
            }
            Tensor expected = shape.context().tensor(turned, 2, 50, 21, 3);
            for (Preprocess step : List.of(
                    Preprocess.letterbox(50, 50).fill(1, 2, 3),
                    Preprocess.stretch(31, 40),
                    Preprocess.stretch(12, 9))) {
                expected = Ops.preprocess(expected, levels(step));
            }
            assertArrayEquals(
                    expected.toByteArray(), Ops.preprocess(batch, recipe).toByteArray());
            assertArrayEquals(
                    expected.toByteArray(),
                    Ops.preprocess(batch, recipe.fill(3, 2, 1).fromBgr().toBgr())
                            .toByteArray());
        }
    }

    @ParameterizedTest
    @EnumSource
    void tilesArePartsOfOneCanvasAndMayBeBlank(KernelShape shape) {
        try (TensorScope _ = TensorScope.open()) {
            Tensor batch = noise(shape.context(), 2, 30, 30, 3);
            Preprocess tile = levels(Preprocess.stretch(8, 8)).fill(5, 6, 7);
            Tensor tiles = Ops.preprocess(batch, tile.tiles(Tiles.leastWaste(List.of(new Size(16, 40)))))
                    .reshape(2, 11, 8, 8, 3);
            assertArrayEquals(
                    Ops.preprocess(batch, tile).toByteArray(),
                    tiles.slice(1, 0, 1).toByteArray());
            Tensor canvas =
                    Ops.preprocess(batch, levels(Preprocess.letterbox(16, 40)).fill(5, 6, 7));
            assertArrayEquals(
                    canvas.reshape(2, 2, 8, 5, 8, 3).permute(0, 1, 3, 2, 4, 5).toByteArray(),
                    tiles.slice(1, 1, 11).toByteArray());
        }
    }

    @ParameterizedTest
    @EnumSource
    void floatsAreTheResizeOfTheLevels(KernelShape shape) {
        for (int seed = 0; seed < (shape == KernelShape.BUILT_IN ? 40 : 6); seed++) {
            checkFloats(shape.context(), DType.F32, seed);
        }
    }

    /** The grids are those of transformers 5.17. */
    @Test
    void eachRuleChoosesItsGrid() {
        Preprocess tile = Preprocess.stretch(448, 448);
        assertEquals(new Size(2, 3), tile.tiles(Tiles.nearestAspect(1, 12)).tileGrid(427, 640));
        assertEquals(new Size(1, 2), tile.tiles(Tiles.leastScaling(4)).tileGrid(427, 640));
        assertEquals(new Size(1, 3), tile.tiles(Tiles.panAndScan(256, 4, 1.2)).tileGrid(300, 1000));
        assertEquals(new Size(1, 1), tile.tiles(Tiles.panAndScan(256, 4, 1.2)).tileGrid(255, 1000));
        assertEquals(new Size(2, 2), tile.tiles(Tiles.cover()).tileGrid(427, 640));
        assertEquals(5, tile.tiles(Tiles.cover()).shape(List.of(new Size(427, 640)))[0]);
    }

    @Test
    void whatWouldCostTooMuchOrHasNoMeaningIsRefused() {
        Preprocess clip = Preprocess.clip();
        assertRefused(() -> clip.padToSquare(Anchor.TOP_LEFT).shape(List.of(new Size(1, 20_000))), "64000000");
        assertRefused(() -> Preprocess.stretch(2, 2).tiles(Tiles.cover()).shape(List.of(new Size(999, 999))), "4096");
        assertRefused(() -> clip.frameLargest(1).tiles(Tiles.cover()), "a frame of one size");
        assertRefused(() -> clip.tiles(Tiles.cover()).placement(9, 9), "without tiles");
        assertRefused(() -> clip.padToSquare(Anchor.CENTER_DOWN).placement(9, 20), "regionPlacements");
        assertRefused(() -> clip.inFloats(FloatFilter.BILINEAR).patches(14, 1, 1), "patches");
        assertEquals(20, clip.padToSquare(Anchor.TOP_LEFT).placement(9, 20).sourceY(224), 1e-12);
    }

    static void checkFloats(Context context, DType type, long seed) {
        Random random = new Random(seed * 7919);
        FloatFilter filter = List.of(FloatFilter.values()).get((int) seed % 4);
        int channels = seed % 5 == 4 ? 1 : 3;
        Preprocess recipe = Preprocess.of(SizeRule.fixed(12, 20))
                .frame(14, 18)
                .inFloats(filter)
                .mean(0.1, 0.2, 0.3)
                .std(0.5, 1, 2)
                .fill(51, 51, 51)
                .toBgr()
                .dtype(type);
        try (TensorScope _ = TensorScope.open();
                Sample out = Sample.randomView(context, random, type, 2, 3, 14, 18)) {
            Tensor batch = noise(context, 2, random.nextInt(1, 60), random.nextInt(1, 60), channels);
            Ops.preprocessInto(batch, recipe, out.tensor());
            Resize resize = Resize.to(Method.valueOf("TORCH_" + filter), 12, 20).channelsLast();
            double[] resized = Ops.resize(Ops.convert(batch, DType.F32), resize).toDoubleArray();
            double[] expected = IntStream.range(0, 2 * 3 * 14 * 18)
                    .mapToDouble(i -> {
                        int y = i / 18 % 14 - 1;
                        int colour = 2 - i / (14 * 18) % 3;
                        int pixel = (i / (3 * 14 * 18) * 12 + y) * 20 + i % 18 + 1;
                        double level = y < 0 || y >= 12 ? 51 : resized[pixel * channels + colour % channels];
                        return type == DType.U8
                                ? Math.clamp(level, 0, 255)
                                : (level / 255 - 0.1 * (colour + 1)) / (0.5 * (1 << colour));
                    })
                    .toArray();
            assertArrayEquals(
                    expected, out.read(), type == DType.U8 ? 0.502 : type == DType.F16 ? 1e-3 : 2e-5, "seed " + seed);
        }
    }

    private static Preprocess levels(Preprocess recipe) {
        return recipe.dtype(DType.U8).channelsLast();
    }

    private static Tensor noise(Context context, long... shape) {
        byte[] levels = new byte[(int) Arrays.stream(shape).reduce(1, Math::multiplyExact)];
        new Random(1).nextBytes(levels);
        return context.tensor(levels, shape);
    }
}
