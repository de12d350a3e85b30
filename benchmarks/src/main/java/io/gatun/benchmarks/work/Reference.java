package io.gatun.benchmarks.work;

import io.gatun.DType;
import io.gatun.benchmarks.work.Work.Clip;
import io.gatun.benchmarks.work.Work.Frames;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;

/** Single elements of the right output for one set of operands, in plain Java and double precision. */
public final class Reference {
    private static final int MAX_SAMPLES = 200;
    private static final int SEARCH_SAMPLES = 12;
    private static final long READS_PER_CHECK = 4 << 20;

    private final Work work;
    private final DType dtype;
    private final long first;
    private final long second;
    private final Map<Long, double[]> sortedScores = new HashMap<>();

    public Reference(Slots slots, int set) {
        work = slots.work();
        dtype = work.inputs().getFirst().dtype();
        first = slots.input(set, 0);
        second = slots.input(set, work.inputs().size() - 1);
    }

    /** The output elements that {@link #check} reads: the first, the last and some at random. */
    public long[] samples() {
        long reads = switch (work) {
            case Work.Reduce reduce -> reduce.length();
            case Work.Pool pool -> (long) pool.tokens() * pool.width();
            // Each query that is sampled reads the whole corpus.
            case Work.Search _ -> READS_PER_CHECK / SEARCH_SAMPLES;
            default -> 1;
        };
        long count = work.output().count();
        LongStream random = new SplittableRandom(count).longs(Math.min(READS_PER_CHECK / reads, MAX_SAMPLES), 0, count);
        return LongStream.concat(LongStream.of(0, count - 1), random).distinct().toArray();
    }

    /** Throws unless each sample is within rounding error, plus {@code slack}, of the right value. */
    public void check(String name, LongToDoubleFunction output, double slack) {
        for (long index : samples()) {
            double expected = expected(index);
            double actual = output.applyAsDouble(index);
            if (!(Math.abs(actual - expected) <= tolerance(expected) + slack)) {
                throw new IllegalStateException(
                        name + " gave a wrong result: element " + index + " is " + actual + "; expected " + expected);
            }
        }
    }

    public double expected(long index) {
        return switch (work) {
            case Work.Copy _ -> x(index);
            case Work.Hypot _ -> Math.hypot(x(index), RandomData.at(dtype, second + index));
            case Work.Reduce reduce -> reduced(reduce, index);
            case Work.Linear linear -> resized(linear, index);
            case Work.Shrink shrink -> shrunk(shrink.sizes(), index);
            case Work.Pool pool -> pooled(pool, index);
            case Work.Search search -> ranked(search, index);
            case Work.Argmax argmax -> winner(argmax.resize(), index);
            case Clip _ -> preprocessed(index, false);
            case Frames frames ->
                frames.model() == Work.Model.YOLO
                        ? letterboxed(index, frames.nv12())
                        : preprocessed(index, frames.nv12());
        };
    }

    private double tolerance(double expected) {
        // A sum of both signs can cancel, so its error follows its terms, which are near 1, and not its value.
        boolean cancels = work instanceof Work.Reduce reduce
                ? reduce.kind() == Work.Kind.MEAN
                : !(work instanceof Work.Copy || work instanceof Work.Hypot);
        double relative = dtype == DType.F64 ? 1e-11 : 1e-5;
        double storage = work.output().dtype() == DType.F16 ? Math.abs(expected) * 0x1p-10 + 0x1p-24 : 0;
        // A linear resize of U8 rounds once, to the nearest level.
        double level = work instanceof Work.Linear && dtype == DType.U8 ? 0.5 : 0;
        return level + relative * (Math.abs(expected) + (cancels ? 0.1 : 0)) + storage;
    }

    private double x(long index) {
        return RandomData.at(dtype, first + index);
    }

    private double reduced(Work.Reduce reduce, long index) {
        long length = reduce.length();
        long inner = reduce.inner();
        long outer = index / inner / (reduce.normalizes() ? length : 1);
        long start = outer * length * inner + index % inner;
        double sum = 0;
        double squares = 0;
        for (long i = 0; i < length; i++) {
            double value = x(start + i * inner);
            sum += value;
            squares += value * value;
        }
        return switch (reduce.kind()) {
            case MEAN -> sum / length;
            case LENGTH -> Math.sqrt(squares);
            case NORMALIZE -> x(index) / Math.sqrt(squares);
            case NORMALIZE_SCALED ->
                x(index) / Math.sqrt(squares) * RandomData.at(dtype, second + index / inner % length);
        };
    }

    private double resized(Work.Linear linear, long index) {
        long inner = linear.channelsLast() ? linear.x().size(3) : 1;
        int height = linear.sourceHeight();
        int width = linear.sourceWidth();
        long line = index / inner / linear.width();
        double column = Work.Linear.coordinate(index / inner % linear.width(), width, linear.width());
        double row = Work.Linear.coordinate(line % linear.height(), height, linear.height());
        long plane = line / linear.height();
        return between(row, y -> between(column, at -> x(((plane * height + y) * width + at) * inner + index % inner)));
    }

    private double shrunk(Work.Linear sizes, long index) {
        long inner = sizes.channelsLast() ? sizes.x().size(3) : 1;
        long line = index / inner / sizes.width();
        BicubicTaps across = new BicubicTaps((int) (index / inner % sizes.width()), sizes.sourceWidth(), sizes.width());
        BicubicTaps down = new BicubicTaps((int) (line % sizes.height()), sizes.sourceHeight(), sizes.height());
        long row = sizes.sourceWidth() * inner;
        long start = line / sizes.height() * sizes.sourceHeight() * row + index % inner;
        return dtype == DType.U8
                ? down.blend(y -> across.blend(at -> (int) x(start + y * row + at * inner)))
                : down.mean(y -> across.mean(at -> x(start + y * row + at * inner)));
    }

    private static double between(double position, LongToDoubleFunction values) {
        double low = values.applyAsDouble((long) position);
        return low + position % 1 * (values.applyAsDouble((long) Math.ceil(position)) - low);
    }

    private double pooled(Work.Pool pool, long index) {
        double[] sums = new double[pool.width()];
        long start = index / pool.width() * pool.tokens() * pool.width();
        for (int i = 0; i < pool.tokens() * pool.width(); i++) {
            sums[i % sums.length] += x(start + i);
        }
        return sums[(int) (index % sums.length)]
                / Math.sqrt(Arrays.stream(sums).map(sum -> sum * sum).sum());
    }

    private double ranked(Work.Search search, long index) {
        int width = (int) search.corpus().size(1);
        double[] scores = sortedScores.computeIfAbsent(index / Work.Search.BEST, number -> {
            double[] query = new double[width];
            Arrays.setAll(query, i -> RandomData.at(dtype, second + number * width + i));
            return LongStream.range(0, search.corpus().size(0))
                    .parallel()
                    .mapToDouble(row -> dot(query, row * width))
                    .sorted()
                    .toArray();
        });
        return scores[scores.length - 1 - (int) (index % Work.Search.BEST)];
    }

    private double dot(double[] query, long start) {
        double sum = 0;
        for (int i = 0; i < query.length; i++) {
            sum += query[i] * x(start + i);
        }
        return sum;
    }

    private double winner(Work.Linear linear, long index) {
        long pixels = (long) linear.height() * linear.width();
        long classes = linear.x().size(1);
        long start = index / pixels * classes * pixels + index % pixels;
        return LongStream.range(0, classes)
                .reduce((a, b) -> resized(linear, start + b * pixels) > resized(linear, start + a * pixels) ? b : a)
                .orElseThrow();
    }

    private double preprocessed(long index, boolean nv12) {
        BicubicTaps across = new BicubicTaps(Clip.LEFT + (int) (index % Clip.SIDE), Clip.WIDTH, Clip.RESIZED_WIDTH);
        BicubicTaps down = new BicubicTaps((int) (index / Clip.SIDE % Clip.SIDE), Clip.HEIGHT, Clip.SIDE);
        long plane = index / Clip.SIDE / Clip.SIDE;
        int channel = (int) (plane % 3);
        int level = down.blend(row -> across.blend(column -> level(nv12, plane, row, column)));
        return (level / 255.0 - Clip.MEAN.get(channel)) / Clip.STD.get(channel);
    }

    private double letterboxed(long index, boolean nv12) {
        long row = index / Frames.SIDE % Frames.SIDE - (Frames.SIDE - Frames.ROWS) / 2;
        long plane = index / Frames.SIDE / Frames.SIDE;
        boolean margin = row < 0 || row >= Frames.ROWS;
        return (margin ? 114 : level(nv12, plane, 3 * row + 1, 3 * (index % Frames.SIDE) + 1)) / 255.0;
    }

    /** Of the frame and the colour that a plane of the output has. NV12 is converted with OpenCV's integers. */
    private int level(boolean nv12, long plane, long row, long column) {
        if (!nv12) {
            return (int) x(((plane / 3 * Clip.HEIGHT + row) * Clip.WIDTH + column) * 3 + plane % 3);
        }
        long top = plane / 3 * Clip.HEIGHT * 3 / 2;
        long pair = (top + Clip.HEIGHT + row / 2) * Clip.WIDTH + column / 2 * 2;
        double luma = Math.max(x((top + row) * Clip.WIDTH + column) - 16, 0) * 1220542;
        double u = x(pair) - 128;
        double v = x(pair + 1) - 128;
        double[] chroma = {1673527 * v, -852492 * v - 409993 * u, 2116026 * u};
        return Math.clamp(Math.round((luma + chroma[(int) (plane % 3)]) / (1 << 20)), 0, 255);
    }
}
