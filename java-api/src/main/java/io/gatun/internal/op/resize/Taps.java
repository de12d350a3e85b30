package io.gatun.internal.op.resize;

import io.gatun.internal.geometry.Extent;
import io.gatun.internal.op.resize.CoordinateMap.Position;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * The table of one axis of any resize: output i is the sum over k below {@link #width} of {@code weight(i, k)} times input
 * {@code first(i) + k}. Every window lies inside the input, padded with zero weights; each output's weights sum to 1.
 */
public final class Taps {
    /** The most weights on one axis. */
    static final long MAX_WEIGHTS = 1L << 25;

    /** Writes the weights of one output, not yet normalised, into zeros, and returns the first one's input index. */
    interface Window {
        long fill(int output, double[] weights);
    }

    private final int width;
    private final int[] first;
    private final double[] weights;

    private Taps(int width, int[] first, double[] weights) {
        this.width = width;
        this.first = first;
        this.weights = weights;
    }

    public int outputs() {
        return first.length;
    }

    public int width() {
        return width;
    }

    public int first(int output) {
        return first[output];
    }

    /** Zero from {@link #width} on. */
    public double weight(int output, int tap) {
        return tap < width ? weights[output * width + tap] : 0;
    }

    /**
     * Returns a weight rounded to the kernels' precision. Two that blend still sum to exactly 1, so a blend keeps a
     * constant and cannot overflow.
     */
    public double roundedWeight(int output, int tap, boolean isDouble) {
        double weight = weight(output, tap);
        if (width == 2 && tap < 2 && weight > 0 && weight(output, 1 - tap) > 0) {
            double grid = isDouble ? 0x1p-53 : 0x1p-24;
            double second = Math.clamp(Math.rint(weight(output, 1) / grid) * grid, grid, 1 - grid);
            return tap == 1 ? second : 1 - second;
        }
        return isDouble ? weight : (float) weight;
    }

    /** Whether each output lies between two neighbouring inputs. */
    boolean isBlend() {
        return width <= 2 && Arrays.stream(weights, 0, outputs() * width).allMatch(weight -> weight >= 0);
    }

    /** Whether no output's first tap lies before that of the output before it. */
    boolean isRising() {
        return IntStream.range(1, outputs()).allMatch(output -> first[output - 1] <= first[output]);
    }

    /** Returns the largest sum of one output's absolute weights. */
    double gain() {
        double gain = 0;
        for (int output = 0; output < outputs(); output++) {
            double sum = 0;
            for (int tap = 0; tap < width; tap++) {
                sum += Math.abs(weight(output, tap));
            }
            gain = Math.max(gain, sum);
        }
        return gain;
    }

    /** Refuses an axis whose table would pass the limits, without building it. */
    static void requireFits(Sampling sampling, ResizeAxis axis, long inputs, long outputs) {
        if (sampling.library().isLikePillow()) {
            requirePillowFits(sampling, Extent.whole(false, inputs, outputs, 0, outputs), outputs);
        } else {
            requireFits(inputs, outputs, widest(sampling, new CoordinateMap(sampling, axis, inputs, outputs).reach()));
        }
    }

    /** The same for {@link #ofPillow}. */
    public static void requirePillowFits(Sampling sampling, Extent extent, long count) {
        requireFits(extent.source(), count, widest(sampling, sampling.filter().radius * Math.max(extent.step(), 1)));
    }

    static void requireFits(long inputs, long outputs, double widest) {
        if (inputs > Integer.MAX_VALUE || outputs * widest > MAX_WEIGHTS) {
            throw new IllegalArgumentException("cannot resize an axis of " + inputs + " to " + outputs + " with "
                    + (long) widest + " weights for each output: the limits on an axis are " + Integer.MAX_VALUE
                    + " inputs and " + MAX_WEIGHTS + " weights");
        }
    }

    /** Returns the most inputs within {@code reach} of a position; Pillow's rounded bounds may take in one more. */
    private static double widest(Sampling sampling, double reach) {
        if (sampling.filter() == Filter.NEAREST) {
            return 1;
        }
        return 2 * Math.ceil(reach) + (sampling.library().isLikePillow() ? 1 : 0);
    }

    /** Returns the table of one axis, for sizes of 1 or more. */
    static Taps of(Sampling sampling, ResizeAxis axis, long inputs, long outputs) {
        if (sampling.library().isLikePillow()) {
            return ofPillow(sampling, Extent.whole(false, inputs, outputs, 0, outputs), 0, outputs);
        }
        CoordinateMap map = new CoordinateMap(sampling, axis, inputs, outputs);
        if (sampling.filter() == Filter.NEAREST) {
            return picking(inputs, outputs, map::nearest);
        }
        long reach = (long) Math.ceil(map.reach());
        return build(inputs, outputs, widest(sampling, map.reach()), (output, weights) -> {
            Position x = map.position(output);
            long from = x.whole() - reach + 1;
            long start = Math.clamp(from, 0, inputs - 1);
            for (long j = from; j <= x.whole() + reach; j++) {
                long inside = Math.clamp(j, 0, inputs - 1);
                if (j == inside || !sampling.excludeOutside()) {
                    weights[(int) (inside - start)] +=
                            sampling.filter().weight(map.distance(x, j), sampling.coefficient());
                }
            }
            return start;
        });
    }

    /** Returns Pillow's table, or that of PyTorch's nearest-exact, for {@code count} of the outputs, beginning at {@code from}. */
    public static Taps ofPillow(Sampling sampling, Extent extent, long from, long count) {
        long inputs = extent.source();
        if (extent.copies()) {
            return picking(inputs, count, output -> (long) extent.start() + from + output);
        }
        double ratio = extent.step();
        if (sampling.library() == Sampling.Library.TORCH) {
            return picking(inputs, count, output -> (long) (extent.start() + (from + output + 0.5f) * (float) ratio));
        }
        if (sampling.filter() == Filter.NEAREST) {
            return picking(inputs, count, new RunningSum(extent.start(), ratio, from));
        }
        double widening = Math.max(ratio, 1);
        double reach = sampling.filter().radius * widening;
        // No window is padded past the last one's end, so a crop needs no pixel beyond those that it weighs.
        long needed = Math.min((long) (extent.start() + (from + count - 0.5) * ratio + reach + 0.5), inputs);
        return build(needed, count, widest(sampling, reach), (output, weights) -> {
            double centre = extent.start() + (from + output + 0.5) * ratio;
            long start = Math.max((long) (centre - reach + 0.5), 0);
            long end = Math.min((long) (centre + reach + 0.5), inputs);
            for (long j = start; j < end; j++) {
                weights[(int) (j - start)] =
                        sampling.filter().weight((j - centre + 0.5) * (1 / widening), sampling.coefficient());
            }
            return start;
        });
    }

    /** Pillow's nearest adds up its positions, and the sum's rounding decides some indices. Asked in rising order. */
    private static final class RunningSum implements IntToLongFunction {
        private final double step;
        private double position;
        private long reached;

        RunningSum(double start, double step, long skipped) {
            this.step = step;
            position = start + step / 2;
            reached = -skipped;
        }

        @Override
        public long applyAsLong(int output) {
            for (; reached < output; reached++) {
                position += step;
            }
            return (long) position;
        }
    }

    private static Taps picking(long inputs, long outputs, IntToLongFunction index) {
        return build(inputs, outputs, 1, (output, weights) -> {
            weights[0] = 1;
            return Math.clamp(index.applyAsLong(output), 0, inputs - 1);
        });
    }

    static Taps build(long inputs, long outputs, double widest, Window window) {
        requireFits(inputs, outputs, widest);
        int capacity = (int) Math.min((long) widest, inputs);
        int[] first = new int[(int) outputs];
        double[] all = new double[first.length * capacity];
        double[] one = new double[capacity];
        int width = 1;
        for (int output = 0; output < first.length; output++) {
            Arrays.fill(one, 0);
            long start = window.fill(output, one);
            normalise(one, output);
            int from = 0;
            int to = capacity;
            while (one[from] == 0) {
                from++;
            }
            while (one[to - 1] == 0) {
                to--;
            }
            System.arraycopy(one, from, all, output * capacity, to - from);
            first[output] = (int) (start + from);
            width = Math.max(width, to - from);
        }
        // Narrow the rows to the widest that occurred, and move back the windows that would pass the end.
        for (int output = 0; output < first.length; output++) {
            int shift = (int) Math.max((long) first[output] + width - inputs, 0);
            first[output] -= shift;
            System.arraycopy(all, output * capacity, all, output * width + shift, width - shift);
            Arrays.fill(all, output * width, output * width + shift, 0);
        }
        return new Taps(width, first, all);
    }

    private static void normalise(double[] weights, int output) {
        double sum = 0;
        for (double weight : weights) {
            sum += weight;
        }
        if (sum == 0) {
            throw new IllegalArgumentException("the weights of resize's output index " + output
                    + " sum to 0: with excludeOutside, expected a position within the filter's reach of the input");
        }
        for (int tap = 0; tap < weights.length; tap++) {
            weights[tap] /= sum;
        }
    }
}
