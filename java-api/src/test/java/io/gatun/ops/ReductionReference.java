package io.gatun.ops;

import io.gatun.testing.Numbers;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/** Mean, length and normalise in plain Java, with sums in twice the precision of a double and scaled into range. */
final class ReductionReference {
    private final long[] shape;
    private final double[] x;
    private final int[] vectorOf;
    private final int vectors;
    private final long count;

    /** For each vector, the exponent of its largest finite element. */
    private final int[] exponent;

    ReductionReference(double[] x, long[] shape, int... axes) {
        this.shape = shape;
        this.x = x;
        long[] kept = shape.clone();
        long reduced = 1;
        for (int axis : axes) {
            reduced *= shape[Math.floorMod(axis, shape.length)];
            kept[Math.floorMod(axis, shape.length)] = 1;
        }
        count = reduced;
        vectors = (int) Numbers.count(kept);
        vectorOf = new int[x.length];
        exponent = new int[vectors];
        Arrays.fill(exponent, Double.MIN_EXPONENT);
        for (int i = 0; i < x.length; i++) {
            vectorOf[i] = broadcastIndex(i, shape, kept);
            if (Double.isFinite(x[i])) {
                exponent[vectorOf[i]] = Math.max(exponent[vectorOf[i]], Math.getExponent(x[i]));
            }
        }
    }

    /** Where element {@code index} of {@code shape} is in a tensor of shape {@code small} that is broadcast to it. */
    static int broadcastIndex(long index, long[] shape, long[] small) {
        long position = 0;
        long stride = 1;
        for (int back = 1; back <= small.length; back++) {
            long size = small[small.length - back];
            position += size == 1 ? 0 : index % size * stride;
            index /= shape[shape.length - back];
            stride *= size;
        }
        return (int) position;
    }

    double[] mean() {
        return means(value -> value);
    }

    /** What the error of a mean is relative to. */
    double[] meanMagnitude() {
        return means(Math::abs);
    }

    double[] length() {
        double[] lengths = scaledSquares();
        for (int v = 0; v < vectors; v++) {
            lengths[v] = Math.scalb(Math.sqrt(lengths[v]), exponent[v]);
        }
        return lengths;
    }

    double[] normalize(double added, double floor, double[] scale, long[] scaleShape) {
        double[] squares = scaledSquares();
        double[] result = new double[x.length];
        for (int i = 0; i < x.length; i++) {
            int e = exponent[vectorOf[i]];
            double sum = squares[vectorOf[i]];
            double scaledAdded = Math.scalb(added, -2 * e);
            double length = Math.sqrt(sum + scaledAdded);
            double unit;
            if (Double.isInfinite(scaledAdded) && Double.isFinite(sum)) {
                unit = x[i] / Math.sqrt(added);
            } else if (Math.scalb(floor, -e) > length) {
                unit = x[i] / floor;
            } else {
                int own = Math.getExponent(x[i]);
                unit = length == 0 ? 0 : Math.scalb(Math.scalb(x[i], -own) / length, own - e);
            }
            result[i] = unit * scale[broadcastIndex(i, shape, scaleShape)];
        }
        return result;
    }

    private double[] means(DoubleUnaryOperator term) {
        double[] means = scaledSums(term);
        for (int v = 0; v < vectors; v++) {
            means[v] = Math.scalb(means[v] / (double) count, exponent[v]);
        }
        return means;
    }

    private double[] scaledSquares() {
        double[] sums = scaledSums(value -> value * value);
        for (int i = 0; i < x.length; i++) {
            if (Double.isInfinite(x[i])) {
                sums[vectorOf[i]] = Double.POSITIVE_INFINITY;
            }
        }
        return sums;
    }

    private double[] scaledSums(DoubleUnaryOperator term) {
        double[] high = new double[vectors];
        double[] low = new double[vectors];
        for (int i = 0; i < x.length; i++) {
            int v = vectorOf[i];
            double value = term.applyAsDouble(Math.scalb(x[i], -exponent[v]));
            double sum = high[v] + value;
            double taken = sum - high[v];
            low[v] += (high[v] - (sum - taken)) + (value - taken);
            high[v] = sum;
        }
        for (int v = 0; v < vectors; v++) {
            high[v] += Double.isFinite(high[v]) ? low[v] : 0;
        }
        return high;
    }
}
