package io.gatun.benchmarks.work;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The source positions and weights of one output position, when Pillow resizes a picture bicubically. */
final class BicubicTaps {
    private static final int FRACTION_BITS = 22;

    final int from;
    final int to;
    private final double[] weights;

    BicubicTaps(int position, int source, int resized) {
        double step = (double) source / resized;
        double centre = (position + 0.5) * step;
        double widening = Math.max(step, 1);
        from = Math.max((int) (centre - 2 * widening + 0.5), 0);
        to = Math.min((int) (centre + 2 * widening + 0.5), source);
        weights = IntStream.range(from, to)
                .mapToDouble(tap -> cubic(Math.abs(tap + 0.5 - centre) / widening))
                .toArray();
    }

    int blend(IntUnaryOperator levels) {
        double total = Arrays.stream(weights).sum();
        long sum = 1 << (FRACTION_BITS - 1);
        for (int tap = from; tap < to; tap++) {
            sum += Math.round(Math.scalb(weights[tap - from] / total, FRACTION_BITS)) * levels.applyAsInt(tap);
        }
        return Math.clamp(sum >> FRACTION_BITS, 0, 255);
    }

    /** The same for floats, which are not rounded. */
    double mean(IntToDoubleFunction values) {
        double sum = 0;
        for (int tap = from; tap < to; tap++) {
            sum += weights[tap - from] * values.applyAsDouble(tap);
        }
        return sum / Arrays.stream(weights).sum();
    }

    private static double cubic(double d) {
        if (d >= 2) {
            return 0;
        }
        return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : ((2.5 - 0.5 * d) * d - 4) * d + 2;
    }
}
