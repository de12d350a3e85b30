package io.gatun.benchmarks.measure;

import java.util.Arrays;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

/** Medians of repeated measurements. */
public final class Samples {
    private Samples() {}

    public static double median(double... samples) {
        double[] sorted = Arrays.stream(samples).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    public static double median(int count, DoubleSupplier sample) {
        return median(
                IntStream.range(0, count).mapToDouble(_ -> sample.getAsDouble()).toArray());
    }

    /** The wall-clock milliseconds of one run. */
    public static double millis(Runnable body) {
        long start = System.nanoTime();
        body.run();
        return (System.nanoTime() - start) / 1e6;
    }

    /** The median of every {@code step}th sample, from {@code first} on. */
    static double median(double[] samples, int first, int step) {
        return median(IntStream.iterate(first, i -> i < samples.length, i -> i + step)
                .mapToDouble(i -> samples[i])
                .toArray());
    }
}
