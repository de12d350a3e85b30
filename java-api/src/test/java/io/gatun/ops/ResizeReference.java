package io.gatun.ops;

import io.gatun.internal.op.resize.Preset;
import io.gatun.internal.op.resize.ResizeAxis;
import io.gatun.internal.op.resize.Sampling;
import io.gatun.internal.op.resize.Sampling.Coordinates;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Map;
import java.util.TreeMap;

/** ONNX's resize, written straight from its formulas, with positions in 80 digits so that ties are exact. */
final class ResizeReference {
    private static final MathContext WORKING = new MathContext(80);
    private static final BigDecimal HALF = new BigDecimal("0.5");

    /**
     * @param scales for each value, what its error is measured against: (taps + 4) times the weights' gain times the
     *     largest tap
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Result(double[] values, double[] scales) {}

    private ResizeReference() {}

    /** Takes the input as [outer, height, width, inner]. */
    static Result resize(Resize resize, double[] in, int[] shape, int height, int width) {
        Map<Integer, Double>[] rows = weights(resize.planner.sampling(), resize.planner.height(), shape[1], height);
        Map<Integer, Double>[] columns = weights(resize.planner.sampling(), resize.planner.width(), shape[2], width);
        int inner = shape[3];
        double[] values = new double[shape[0] * height * width * inner];
        double[] scales = new double[values.length];
        for (int i = 0; i < values.length; i++) {
            Map<Integer, Double> down = rows[i / inner / width % height];
            Map<Integer, Double> across = columns[i / inner % width];
            int plane = i / inner / width / height;
            double gain = 0;
            double largest = 0;
            for (Map.Entry<Integer, Double> row : down.entrySet()) {
                double sum = 0;
                for (Map.Entry<Integer, Double> column : across.entrySet()) {
                    double tap =
                            in[((plane * shape[1] + row.getKey()) * shape[2] + column.getKey()) * inner + i % inner];
                    sum += column.getValue() * tap;
                    gain += Math.abs(row.getValue() * column.getValue());
                    largest = Math.max(largest, Math.abs(tap));
                }
                values[i] += row.getValue() * sum;
            }
            scales[i] = (down.size() + across.size() + 4) * gain * largest;
        }
        return new Result(values, scales);
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    private static Map<Integer, Double>[] weights(Sampling sampling, ResizeAxis axis, int n, int m) {
        BigDecimal s = axis.hasScale() ? exact(axis.scale()) : exact(m).divide(exact(n), WORKING);
        BigDecimal shrink =
                axis.isAffine() ? BigDecimal.ONE.divide(exact(Math.max(Math.abs(axis.step()), 1)), WORKING) : s;
        BigDecimal t = sampling.antialias() ? shrink.min(BigDecimal.ONE) : BigDecimal.ONE;
        Map<Integer, Double>[] all = new Map[m];
        for (int i = 0; i < m; i++) {
            BigDecimal x = settled(position(sampling.coordinates(), axis, exact(i), n, m, s));
            all[i] = sampling.method() == Preset.NEAREST
                    ? Map.of(Math.clamp(nearest(sampling.rounding(), x), 0, n - 1), 1.0)
                    : window(sampling, x, t, n);
        }
        return all;
    }

    private static Map<Integer, Double> window(Sampling sampling, BigDecimal x, BigDecimal t, int n) {
        Map<Integer, BigDecimal> merged = new TreeMap<>();
        BigDecimal total = BigDecimal.ZERO;
        int reach = (int) (2 / t.doubleValue()) + 2;
        for (int j = x.intValue() - reach; j <= x.intValue() + reach; j++) {
            BigDecimal weight =
                    kernel(sampling, settled(exact(j).subtract(x).abs().multiply(t)));
            if (weight.signum() != 0 && !(sampling.excludeOutside() && (j < 0 || j >= n))) {
                merged.merge(Math.clamp(j, 0, n - 1), weight, BigDecimal::add);
                total = total.add(weight);
            }
        }
        double sum = total.doubleValue();
        Map<Integer, Double> weights = new TreeMap<>();
        merged.forEach((index, weight) -> weights.put(index, weight.doubleValue() / sum));
        return weights;
    }

    private static BigDecimal kernel(Sampling sampling, BigDecimal d) {
        BigDecimal a = exact(sampling.coefficient());
        if (sampling.method() == Preset.LINEAR) {
            return BigDecimal.ONE.subtract(d).max(BigDecimal.ZERO);
        }
        if (d.compareTo(BigDecimal.ONE) <= 0) {
            return polynomial(d, a.add(exact(2)), a.add(exact(3)).negate(), BigDecimal.ZERO, BigDecimal.ONE);
        }
        return d.compareTo(BigDecimal.TWO) < 0
                ? a.multiply(polynomial(d, BigDecimal.ONE, exact(-5), exact(8), exact(-4)))
                : BigDecimal.ZERO;
    }

    private static BigDecimal polynomial(BigDecimal x, BigDecimal... coefficients) {
        BigDecimal value = BigDecimal.ZERO;
        for (BigDecimal coefficient : coefficients) {
            value = value.multiply(x).add(coefficient);
        }
        return value;
    }

    private static BigDecimal position(Coordinates mode, ResizeAxis axis, BigDecimal i, int n, int m, BigDecimal s) {
        if (axis.isAffine()) {
            return i.multiply(exact(axis.step())).add(exact(axis.offset()));
        }
        BigDecimal length = exact(n).multiply(s);
        BigDecimal halfPixel = i.add(HALF).divide(s, WORKING).subtract(HALF);
        return switch (mode) {
            case HALF_PIXEL -> halfPixel;
            case PYTORCH_HALF_PIXEL -> m == 1 ? BigDecimal.ZERO : halfPixel;
            case HALF_PIXEL_SYMMETRIC ->
                halfPixel.add(exact(n / 2.0).multiply(BigDecimal.ONE.subtract(exact(m).divide(length, WORKING))));
            case ALIGN_CORNERS ->
                m == 1 ? BigDecimal.ZERO : i.multiply(exact(n - 1)).divide(length.subtract(BigDecimal.ONE), WORKING);
            case ASYMMETRIC -> i.divide(s, WORKING);
        };
    }

    private static long nearest(Sampling.Rounding rounding, BigDecimal x) {
        BigDecimal index = switch (rounding) {
            case ROUND_PREFER_FLOOR -> x.subtract(HALF).setScale(0, RoundingMode.CEILING);
            case ROUND_PREFER_CEIL -> x.add(HALF).setScale(0, RoundingMode.FLOOR);
            case FLOOR -> x.setScale(0, RoundingMode.FLOOR);
            case CEIL -> x.setScale(0, RoundingMode.CEILING);
        };
        return index.longValue();
    }

    /** Rounds away the last digits' noise, so that a third times three is one. */
    private static BigDecimal settled(BigDecimal value) {
        BigDecimal coarse = value.setScale(25, RoundingMode.HALF_EVEN);
        return coarse.subtract(value).abs().compareTo(BigDecimal.ONE.movePointLeft(60)) < 0 ? coarse : value;
    }

    private static BigDecimal exact(double value) {
        return new BigDecimal(value);
    }
}
