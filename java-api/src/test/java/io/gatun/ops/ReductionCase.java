package io.gatun.ops;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.testing.Numbers;
import io.gatun.testing.Sample;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** One input, run through mean, length and normalise into poisoned outputs and held to the documented bounds. */
final class ReductionCase {
    /** The largest errors seen, by operator and type, in the units of the bounds. */
    static final Map<String, Double> WORST = new TreeMap<>();

    private final DType type;
    private final long[] shape;
    private final int[] axes;
    private final double[] values;
    private final ReductionReference reference;
    private final BiFunction<DType, long[], Sample> samples;
    private final String name;

    ReductionCase(
            DType type,
            long[] shape,
            int[] axes,
            double[] values,
            BiFunction<DType, long[], Sample> samples,
            String name) {
        this.type = type;
        this.shape = shape;
        this.axes = axes;
        this.values = values;
        this.samples = samples;
        this.name = name + ", axes " + Arrays.toString(axes);
        reference = new ReductionReference(values, shape, axes);
    }

    static ReductionCase dense(Context context, DType type, long[] shape, int[] axes, double[] values, String name) {
        return new ReductionCase(type, shape, axes, values, (t, s) -> Sample.dense(context, t, s), name);
    }

    /** For axes that a table lists beside their shape. */
    static int[] axes(long[] axes) {
        return Arrays.stream(axes).mapToInt(Math::toIntExact).toArray();
    }

    /** The bounds of docs/reductions.md. An F16 result is an F32 one, rounded. */
    static double bound(String operator, DType type) {
        if (type == DType.F16) {
            return 0.51;
        }
        return operator.equals("length") ? 4 : 8;
    }

    void checkAll(RandomGenerator random) {
        checkMean(random.nextBoolean());
        if (type != DType.U8) {
            checkLength(random.nextBoolean());
            checkNormalize(Normalize.over(axes), null, random.nextBoolean());
        }
    }

    void checkMean(boolean keep) {
        DType resultType = type == DType.U8 ? DType.F32 : type;
        try (Sample in = input();
                Sample out = samples.apply(resultType, resultShape(keep))) {
            Ops.meanInto(in.tensor(), keep ? Axes.of(axes).keep() : Axes.of(axes), out.tensor());
            compare("mean", reference.mean(), reference.meanMagnitude(), out, in);
        }
    }

    void checkLength(boolean keep) {
        try (Sample in = input();
                Sample out = samples.apply(type, resultShape(keep))) {
            Ops.lengthInto(in.tensor(), keep ? Axes.of(axes).keep() : Axes.of(axes), out.tensor());
            double[] exact = reference.length();
            compare("length", exact, exact, out, in);
            assertArrayEquals(values, in.read(), name);
        }
    }

    /** With a null {@code scaleShape} there is no scale. */
    void checkNormalize(Normalize options, long[] scaleShape, boolean inPlace) {
        long[] weightShape = scaleShape == null ? new long[0] : scaleShape;
        double[] weights = new double[(int) Numbers.count(weightShape)];
        Arrays.setAll(weights, i -> scaleShape == null ? 1 : Numbers.round(type, (i % 2 - 0.5) * (1 + i % 13 / 13.0)));
        try (Sample in = input();
                Sample scale = samples.apply(type, weightShape).fill(weights);
                Sample separate = samples.apply(type, shape)) {
            Sample out = inPlace ? in : separate;
            if (scaleShape == null) {
                Ops.normalizeInto(in.tensor(), options, out.tensor());
            } else {
                Ops.normalizeInto(in.tensor(), scale.tensor(), options, out.tensor());
            }
            double[] exact =
                    reference.normalize(options.planner.added(), options.planner.floor(), weights, weightShape);
            compare("normalize", exact, exact, out, in);
        }
    }

    private Sample input() {
        return samples.apply(type, shape).fill(values);
    }

    private long[] resultShape(boolean keep) {
        long[] result = shape.clone();
        for (int axis : axes) {
            result[Math.floorMod(axis, shape.length)] = keep ? 1 : -1;
        }
        return IntStream.range(0, result.length)
                .mapToLong(axis -> result[axis])
                .filter(size -> size >= 0)
                .toArray();
    }

    private void compare(String operator, double[] exact, double[] magnitude, Sample out, Sample in) {
        DType resultType = out.tensor().dtype();
        double[] actual = out.read();
        String message = operator + " of " + in + " into " + out + ", " + name;
        double worst = 0;
        for (int i = 0; i < exact.length; i++) {
            double ulp = Numbers.ulp(resultType, magnitude[i]);
            Numbers.assertClose(exact[i], actual[i], resultType, bound(operator, resultType) * ulp, message, i);
            worst = Double.isFinite(actual[i]) ? Math.max(worst, Math.abs(actual[i] - exact[i]) / ulp) : worst;
        }
        WORST.merge(operator + " " + type, worst, Math::max);
    }
}
