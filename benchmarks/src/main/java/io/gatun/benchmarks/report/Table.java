package io.gatun.benchmarks.report;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/**
 * The lines of the printed table.
 *
 * @param rivals the peers that are other libraries, among which each row's strongest is found
 */
public record Table(int labelWidth, List<String> peers, List<String> rivals) {
    private static final int COLUMN = 10;

    public String header() {
        return format(ownCells(), "row", "ms", "GB/s", "share of limit", "limit")
                + peerCells(peer -> peer, "strongest peer");
    }

    public String line(Result result) {
        return format(
                        ownCells(),
                        result.row(),
                        format(result.millis() < 0.01 ? "%.6f" : "%.4f", result.millis()),
                        format("%.1f", result.gigabytesPerSecond()),
                        percent(result.shareOfLimit()),
                        result.limit().label())
                + peerCells(
                        peer -> ratio(result.ratio(peer)),
                        ratio(result.ratioToStrongest(rivals))
                                + result.strongest(rivals)
                                        .map(peer -> " " + peer)
                                        .orElse(""));
    }

    public String geometricMeans(List<Result> results) {
        double share = geometricMean(results.stream().mapToDouble(Result::shareOfLimit))
                .orElseThrow();
        return format(ownCells(), "geometric mean of " + results.size(), "", "", percent(share), "")
                + peerCells(
                        peer -> meanRatio(results, result -> result.ratio(peer)),
                        meanRatio(results, result -> result.ratioToStrongest(rivals)));
    }

    public static String worst(List<Result> results) {
        Result worst = Collections.min(results, Comparator.comparingDouble(Result::shareOfLimit));
        return "Worst of " + results.size() + " points: " + worst.row() + ", at " + percent(worst.shareOfLimit())
                + " of its limit";
    }

    public static String percent(double share) {
        return format("%.0f%%", 100 * share);
    }

    /** With a decimal point in every locale. */
    @SuppressWarnings("AnnotateFormatMethod")
    public static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }

    private String ownCells() {
        return "%-" + labelWidth + "s %9s %8s %14s %13s";
    }

    private String peerCells(Function<String, String> cell, String strongest) {
        StringBuilder line = new StringBuilder();
        for (String peer : peers) {
            line.append(format("  %" + Math.max(COLUMN, peer.length()) + "s", cell.apply(peer)));
        }
        return line + (rivals.isEmpty() ? "" : "  " + strongest);
    }

    /** The mean is over the rows that have a ratio; their number follows it unless that is all of them. */
    private static String meanRatio(List<Result> results, Function<Result, OptionalDouble> ratio) {
        double[] ratios = results.stream()
                .map(ratio)
                .flatMapToDouble(OptionalDouble::stream)
                .toArray();
        boolean partial = ratios.length > 0 && ratios.length < results.size();
        return ratio(geometricMean(Arrays.stream(ratios))) + (partial ? " (" + ratios.length + ")" : "");
    }

    private static String ratio(OptionalDouble ratio) {
        return ratio.isPresent() ? format("%.2fx", ratio.getAsDouble()) : "-";
    }

    private static OptionalDouble geometricMean(DoubleStream values) {
        return values.map(Math::log).average().stream().map(Math::exp).findFirst();
    }
}
