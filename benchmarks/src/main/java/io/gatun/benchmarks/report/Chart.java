package io.gatun.benchmarks.report;

import static io.gatun.benchmarks.report.Table.format;

import io.gatun.benchmarks.work.Row;
import java.util.Arrays;
import java.util.List;

/** An SVG bar chart of each row's share of its limit, with one colour for each device. */
public final class Chart {
    private static final List<String> COLOURS = List.of("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9");
    private static final int PLOT_WIDTH = 520;
    private static final int BAR = 13;
    private static final int GAP = 9;
    private static final int LINE = 18;

    private final StringBuilder shapes = new StringBuilder();

    private Chart() {}

    public static String svg(List<Tsv.Shares> series) {
        return new Chart().draw(series);
    }

    private String draw(List<Tsv.Shares> series) {
        List<String> rows = series.stream()
                .flatMap(shares -> shares.byRow().keySet().stream())
                .distinct()
                .filter(row -> Arrays.stream(Row.values())
                        .noneMatch(
                                other -> !other.isMemoryBound() && other.label().equals(row)))
                .toList();
        double largest = series.stream()
                .flatMap(shares -> rows.stream().map(row -> shares.byRow().getOrDefault(row, 0.0)))
                .reduce(1.0, Math::max);
        int quarters = (int) Math.ceil(largest * 4);
        double scale = PLOT_WIDTH * 4.0 / quarters;
        int left = 20 + 7 * rows.stream().mapToInt(String::length).max().orElse(0);
        int top = LINE * (series.size() + 2);
        int pitch = BAR * series.size() + GAP;
        int bottom = top + pitch * rows.size();

        text(left, LINE, "start", "Speed as a share of a bare copy or read of the same bytes");
        for (int quarter = 0; quarter <= quarters; quarter += Math.ceilDiv(quarters, 12)) {
            box(left + scale * quarter / 4, top - GAP, 1, bottom - top + GAP, quarter == 4 ? "#555" : "#ddd");
            text(left + scale * quarter / 4, bottom + BAR, "middle", Table.percent(quarter / 4.0));
        }
        for (int row = 0; row < rows.size(); row++) {
            text(left - 8, top + pitch * row + (pitch - GAP) / 2 + 4, "end", rows.get(row));
        }
        for (int index = 0; index < series.size(); index++) {
            String colour = COLOURS.get(index % COLOURS.size());
            box(left, LINE * (index + 2) - 10, 11, 11, colour);
            text(left + 16, LINE * (index + 2), "start", series.get(index).device());
            for (int row = 0; row < rows.size(); row++) {
                Double share = series.get(index).byRow().get(rows.get(row));
                if (share != null) {
                    int y = top + pitch * row + BAR * index;
                    box(left, y, scale * share, BAR - 1, colour);
                    text(left + scale * share + 4, y + BAR - 3, "start", Table.percent(share));
                }
            }
        }
        return format("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">
                <rect width="100%%" height="100%%" fill="#fff"/>
                %s</svg>
                """, left + PLOT_WIDTH + 50, bottom + LINE + GAP, shapes);
    }

    private void box(double x, int y, double width, int height, String colour) {
        shapes.append(format(
                "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n", x, y, width, height, colour));
    }

    private void text(double x, int y, String anchor, String text) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        shapes.append(format("<text x=\"%.1f\" y=\"%d\" text-anchor=\"%s\">%s</text>\n", x, y, anchor, escaped));
    }
}
