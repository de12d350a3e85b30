package io.gatun.benchmarks.report;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/** The lines of the printed table. */
public record Table(int labelWidth, List<String> peers) {
    private static final int COLUMN = 10;

    public String header() {
        return line("row", "ms", "GB/s", "share of copy", peer -> peer);
    }

    public String line(Result result) {
        return line(
                result.row(),
                format("%.4f", result.millis()),
                format("%.1f", result.gigabytesPerSecond()),
                percent(result.shareOfCopy()),
                peer -> ratio(result.ratio(peer)));
    }

    /** A peer's mean is over the rows that it has; their number follows it unless that is all of them. */
    public String geometricMeans(List<Result> results) {
        double share =
                geometricMean(results.stream().mapToDouble(Result::shareOfCopy)).orElseThrow();
        return line("geometric mean of " + results.size(), "", "", percent(share), peer -> {
            double[] ratios = results.stream()
                    .flatMapToDouble(result -> result.ratio(peer).stream())
                    .toArray();
            boolean partial = ratios.length > 0 && ratios.length < results.size();
            return ratio(geometricMean(Arrays.stream(ratios))) + (partial ? " (" + ratios.length + ")" : "");
        });
    }

    public static String worst(List<Result> results) {
        Result worst = Collections.min(results, Comparator.comparingDouble(Result::shareOfCopy));
        return "Worst of " + results.size() + " points: " + worst.row() + ", at " + percent(worst.shareOfCopy())
                + " of copy";
    }

    public static String percent(double share) {
        return format("%.0f%%", 100 * share);
    }

    /** With a decimal point in every locale. */
    @SuppressWarnings("AnnotateFormatMethod")
    public static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }

    private String line(String label, String millis, String rate, String share, Function<String, String> peerCell) {
        StringBuilder line =
                new StringBuilder(format("%-" + labelWidth + "s %9s %8s %14s", label, millis, rate, share));
        for (String peer : peers) {
            line.append(format("  %" + Math.max(COLUMN, peer.length()) + "s", peerCell.apply(peer)));
        }
        return line.toString();
    }

    private static String ratio(OptionalDouble ratio) {
        return ratio.isPresent() ? format("%.2fx", ratio.getAsDouble()) : "-";
    }

    private static OptionalDouble geometricMean(DoubleStream values) {
        return values.map(Math::log).average().stream().map(Math::exp).findFirst();
    }
}
