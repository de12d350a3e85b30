package io.gatun.ops;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.internal.op.resize.Sampling;
import io.gatun.internal.plan.Checks;
import io.gatun.ops.Resize.Coordinates;
import io.gatun.ops.Resize.Method;
import io.gatun.ops.Resize.Rounding;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Numbers;
import io.gatun.testing.Sample;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Random resizes of random views, against plain Java. */
@Tag("builds")
class ResizePropertyTest {
    private static final int CASES = Integer.getInteger("gatun.test.cases", 100);

    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Case(int batch, int channels, int rank, boolean channelsLast, int[] from, int[] to) {
        static Case random(Random random) {
            int rank = 2 + Math.min(random.nextInt(5), 2);
            boolean wide = random.nextBoolean();
            int[] limits = {wide ? 12 : 150, wide ? 300 : 24};
            int[] from = new int[2];
            int[] to = new int[2];
            for (int axis = 0; axis < 2; axis++) {
                from[axis] = 1 + random.nextInt(random.nextInt(6) == 0 ? 3 : limits[axis]);
                to[axis] = switch (random.nextInt(7)) {
                    case 0 -> from[axis];
                    case 1 -> 2 * from[axis];
                    case 2 -> Math.max(from[axis] / 3, 1);
                    case 3 -> 4 + 4 * random.nextInt(limits[axis] / 4);
                    default -> 1 + random.nextInt(limits[axis]);
                };
            }
            int channels = rank == 2 ? 1 : pick(random, 1, 2, 3, 3, 4, 5, 9);
            return new Case(rank == 4 ? 1 + random.nextInt(3) : 1, channels, rank, random.nextBoolean(), from, to);
        }

        long[] shape(int[] size) {
            long[] full = channelsLast
                    ? new long[] {batch, size[0], size[1], channels}
                    : new long[] {batch, channels, size[0], size[1]};
            return rank == 2 ? new long[] {size[0], size[1]} : Arrays.copyOfRange(full, 4 - rank, 4);
        }

        int[] planes() {
            return new int[] {channelsLast ? batch : batch * channels, from[0], from[1], channelsLast ? channels : 1};
        }

        Resize laidOut(Resize resize) {
            return channelsLast ? resize.channelsLast() : resize.channelsFirst();
        }
    }

    static Stream<Arguments> shapesAndTypes() {
        return Stream.of(KernelShape.values())
                .flatMap(shape -> Checks.FLOATS_AND_U8.stream().map(type -> Arguments.of(shape, type)));
    }

    @ParameterizedTest
    @MethodSource("shapesAndTypes")
    void matchesTheFormulas(KernelShape shape, DType type) {
        for (int i = 0; i < CASES; i++) {
            long seed = 1000L * CASES * Checks.FLOATS_AND_U8.indexOf(type) + i;
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            Case sizes = Case.random(random);
            check(shape.context(), type, sizes, randomResize(random, sizes), random, seed);
        }
    }

    /** Rows longer than a CPU's strip, and filters too wide for a tile or for a plain sum. */
    @ParameterizedTest
    @EnumSource
    void matchesTheFormulasAtLargeRatios(KernelShape shape) {
        List<int[]> sizes = List.of(
                new int[] {3, 4500, 5, 9001},
                new int[] {400, 40, 9, 300},
                new int[] {60, 2500, 7, 900},
                new int[] {700, 900, 2, 3},
                new int[] {2, 3000, 3, 1});
        for (int seed = 0; seed < 2 * sizes.size(); seed++) {
            int[] s = sizes.get(seed / 2);
            Case large = new Case(1, 2, 4, seed % 2 == 0, new int[] {s[0], s[1]}, new int[] {s[2], s[3]});
            Resize resize = Resize.to(seed < 2 ? Method.LINEAR : Method.CUBIC, s[2], s[3]);
            check(shape.context(), DType.F32, large, large.laidOut(resize.antialias()), new Random(seed), seed);
        }
    }

    /** Either axis may be the one that needs a pass of its own, and an affine map reads only part of the other. */
    @ParameterizedTest
    @EnumSource
    void matchesTheFormulasInTwoPasses(KernelShape shape) {
        for (int seed = 0; seed < 12; seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            int wide = seed % 2;
            int[] from = {30 + random.nextInt(70), 30 + random.nextInt(70)};
            int[] to = {1 + random.nextInt(20), 1 + random.nextInt(20)};
            from[wide] = 530 + random.nextInt(40);
            to[wide] = 1 + random.nextInt(3);
            Case sizes = new Case(pick(random, 1, 2), pick(random, 1, 3, 9), 4, seed % 4 < 2, from, to);
            Resize resize = sizes.laidOut(Resize.cubic(to[0], to[1]).antialias());
            if (seed >= 8) {
                resize = wide == 0 ? resize.affine(150, 260, 0.5, 9) : resize.affine(0.5, 9, 150, 260);
            }
            check(shape.context(), DType.F32, sizes, resize, random, seed);
        }
    }

    @ParameterizedTest
    @EnumSource
    void matchesPillowAndTorchvisionBitForBit(KernelShape shape) {
        for (long seed = 0; seed < 2L * CASES; seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            Case sizes = Case.random(random);
            Method method = pick(random, PillowReference.METHODS);
            Resize resize = sizes.laidOut(Resize.to(method, sizes.to[0], sizes.to[1]));
            check(shape.context(), DType.U8, sizes, resize, random, seed);
        }
    }

    @ParameterizedTest
    @EnumSource
    void matchesOpenCvBitForBit(KernelShape shape) {
        for (long seed = 0; seed < CASES; seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            Case sizes = Case.random(random);
            Resize resize = seed % 4 > 0 || Arrays.equals(sizes.from, sizes.to)
                    ? Resize.to(Method.OPENCV_LINEAR, sizes.to[0], sizes.to[1])
                    : Resize.by(
                            Method.OPENCV_LINEAR,
                            (sizes.to[0] + 0.3) / sizes.from[0],
                            (sizes.to[1] - 0.4) / sizes.from[1]);
            check(shape.context(), DType.U8, sizes, sizes.laidOut(resize), random, seed);
        }
    }

    /** The sizes shrink, enlarge and meet ties, and each method is left in its library's layout. */
    @ParameterizedTest
    @EnumSource
    void everyMethodFollowsItsLibrary(Method method) {
        DType type = method.name().matches("(PILLOW|TORCHVISION)_.*") ? DType.U8 : DType.F32;
        boolean channelsLast = method.name().matches("(PILLOW|OPENCV)_.*");
        for (int[] to : new int[][] {{4, 29}, {19, 5}}) {
            Case sizes = new Case(2, 3, 4, channelsLast, new int[] {8, 13}, to);
            check(KernelShape.BUILT_IN.context(), type, sizes, Resize.to(method, to[0], to[1]), new Random(1), 1);
        }
    }

    /** Spells a preset in the switches that the reference knows; Pillow's have their own. A new method must be added. */
    private static Resize spelledOut(Resize resize, int height, int width) {
        Resize nearest = Resize.nearest(height, width);
        Resize linear = Resize.linear(height, width);
        Resize cubic = Resize.cubic(height, width);
        return switch (Method.valueOf(resize.planner.sampling().method().name())) {
            case NEAREST, LINEAR, CUBIC -> resize;
            case TORCH_NEAREST -> nearest.coordinates(Coordinates.ASYMMETRIC).rounding(Rounding.FLOOR);
            case TORCH_NEAREST_EXACT -> nearest.rounding(Rounding.ROUND_PREFER_CEIL);
            case TORCH_BILINEAR, OPENCV_LINEAR -> linear;
            case TORCH_BICUBIC, OPENCV_CUBIC -> cubic.cubicCoefficient(-0.75);
            case TORCH_BILINEAR_ANTIALIAS -> linear.antialias().excludeOutside();
            case TORCH_BICUBIC_ANTIALIAS ->
                cubic.cubicCoefficient(-0.5).antialias().excludeOutside();
            case PILLOW_NEAREST, PILLOW_BOX, PILLOW_BILINEAR, PILLOW_BICUBIC, PILLOW_LANCZOS -> null;
            case TORCHVISION_BILINEAR, TORCHVISION_BICUBIC, TORCHVISION_LANCZOS -> null;
        };
    }

    static void checkPlane(Context context, DType type, int height, int width, Resize resize) {
        int[] to = {
            (int) resize.planner.height().size(), (int) resize.planner.width().size()
        };
        check(context, type, new Case(1, 1, 2, false, new int[] {height, width}, to), resize, new Random(1), 1);
    }

    private static void check(Context context, DType type, Case sizes, Resize resize, Random random, long seed) {
        double[] values = Numbers.random(random, type, Numbers.count(sizes.shape(sizes.from)));
        boolean inexactPositions =
                resize.planner.height().hasScale() || resize.planner.height().isAffine();
        if (type != DType.U8 && !inexactPositions && random.nextInt(3) == 0) {
            values[random.nextInt(values.length)] = pick(random, Double.NaN, Double.POSITIVE_INFINITY);
        }
        Resize plain = spelledOut(resize, sizes.to[0], sizes.to[1]);
        double unit =
                type != DType.F64 ? 0x1p-24 : 0x1p-50 * (inexactPositions ? Math.max(sizes.from[0], sizes.from[1]) : 1);
        try (Sample in = Sample.randomView(context, random, type, sizes.shape(sizes.from));
                Sample out = Sample.randomView(context, random, type, sizes.shape(sizes.to))) {
            Ops.resizeInto(in.fill(values).tensor(), resize, out.tensor());
            double[] actual = out.read();
            String message = "seed " + seed + ": " + resize + " of " + in + " into " + out;
            Method method = Method.valueOf(resize.planner.sampling().method().name());
            if (method == Method.OPENCV_LINEAR && type == DType.U8) {
                int[] to = sizes.to;
                double down = resize.planner.height().scale();
                double across = resize.planner.width().scale();
                assertArrayEquals(
                        inexactPositions
                                ? OpenCvReference.resize(values, sizes.planes(), to[0], to[1], down, across)
                                : OpenCvReference.resize(values, sizes.planes(), to[0], to[1]),
                        actual,
                        message);
                return;
            }
            if (plain == null) {
                assertArrayEquals(
                        PillowReference.resize(method, values, sizes.planes(), sizes.to[0], sizes.to[1]),
                        actual,
                        message);
                return;
            }
            ResizeReference.Result exact =
                    ResizeReference.resize(plain, values, sizes.planes(), sizes.to[0], sizes.to[1]);
            for (int i = 0; i < actual.length; i++) {
                double expected = type == DType.U8 ? Math.clamp(exact.values()[i], 0, 255) : exact.values()[i];
                double storing = type == DType.F16 || type == DType.U8 ? Numbers.ulp(type, expected) / 2 : 0;
                double bound = Method.valueOf(plain.planner.sampling().method().name()) == Method.NEAREST
                        ? 0
                        : unit * exact.scales()[i] + storing;
                Numbers.assertClose(expected, actual[i], type, bound, message, i);
            }
        }
    }

    private static Resize randomResize(Random random, Case sizes) {
        Method method = pick(random, Method.NEAREST, Method.LINEAR, Method.LINEAR, Method.CUBIC);
        Resize resize = sizes.laidOut(Resize.to(method, sizes.to[0], sizes.to[1]));
        resize = method == Method.NEAREST ? resize.rounding(pick(random, Rounding.values())) : resize;
        resize = method == Method.CUBIC ? resize.cubicCoefficient(pick(random, -0.75, -0.5, -0.6)) : resize;
        resize = random.nextInt(3) == 0 ? resize.antialias() : resize;
        if (random.nextInt(8) == 0) {
            return resize.affine(
                    random.nextInt(-40, 40) / 16.0,
                    random.nextInt(-32, 16 * sizes.from[0]) / 16.0,
                    random.nextInt(-40, 40) / 16.0,
                    random.nextInt(-32, 16 * sizes.from[1]) / 16.0);
        }
        resize = resize.coordinates(pick(random, Coordinates.values()));
        if (random.nextInt(6) == 0) {
            return resize.scales(eighthsAbove(sizes.to[0], sizes.from[0]), eighthsAbove(sizes.to[1], sizes.from[1]));
        }
        // An asymmetric map that enlarges ends nearly a whole element outside, where little weight is left.
        boolean inside = resize.planner.sampling().coordinates() != Sampling.Coordinates.ASYMMETRIC;
        return inside && random.nextInt(3) == 0 ? resize.excludeOutside() : resize;
    }

    private static double eighthsAbove(int outputs, int inputs) {
        return Math.ceil(8.0 * outputs / inputs) / 8;
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
