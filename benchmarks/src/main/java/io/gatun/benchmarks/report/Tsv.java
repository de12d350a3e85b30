package io.gatun.benchmarks.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;

/** Results as tab-separated values, under a header. */
public final class Tsv {
    private static final List<String> COLUMNS =
            List.of("row", "ms", "share_of_copy", "gb_per_s", "device", "fastest_copy", "share_of_read");

    /** What a chart needs of one file: the share of a read where a row has one, and otherwise of the copy. */
    public record Shares(String device, Map<String, Double> byRow) {}

    private Tsv() {}

    /** A peer has two columns, which are empty where it cannot do the row's work. */
    public static void write(Path file, String device, Table table, List<Result> results) throws IOException {
        List<String> header = new ArrayList<>(COLUMNS);
        header.addAll(List.of("strongest_peer", "strongest_ratio"));
        for (String peer : table.peers()) {
            String key = peer.toLowerCase(Locale.ROOT).replaceAll("\\W+", "_");
            header.addAll(List.of(key + "_ms", key + "_ratio"));
        }
        List<String> lines = new ArrayList<>(List.of(String.join("\t", header)));
        for (Result result : results) {
            List<String> cells = new ArrayList<>(List.of(
                    result.row(),
                    number(result.millis()),
                    number(result.shareOfCopy()),
                    number(result.gigabytesPerSecond()),
                    device.replaceAll("\\s", " "),
                    result.fastestCopy().getKey().label(),
                    number(result.shareOfRead()),
                    result.strongest(table.rivals()).orElse(""),
                    number(result.ratioToStrongest(table.rivals()))));
            for (String peer : table.peers()) {
                Double millis = result.peerMillis().get(peer);
                cells.add(millis == null ? "" : number(millis));
                cells.add(number(result.ratio(peer)));
            }
            lines.add(String.join("\t", cells));
        }
        Files.write(file, lines);
    }

    public static Shares read(Path file) throws IOException {
        List<List<String>> lines = Files.readString(file)
                .replace("\uFEFF", "")
                .lines()
                .filter(line -> !line.isBlank())
                .map(line -> List.of(line.split("\t", -1)))
                .toList();
        if (lines.size() < 2 || Collections.indexOfSubList(lines.getFirst(), COLUMNS) != 0) {
            throw new IllegalArgumentException(
                    file + " was not written by --tsv; expected rows under a header that starts with " + COLUMNS);
        }
        Map<String, Double> shares = new LinkedHashMap<>();
        for (List<String> cells : lines.subList(1, lines.size())) {
            String share =
                    cells.size() < COLUMNS.size() ? "" : cells.get(cells.get(6).isEmpty() ? 2 : 6);
            if (!share.matches("\\d{1,3}(\\.\\d+)?")) {
                throw new IllegalArgumentException(
                        file + " has the line " + cells + "; expected " + COLUMNS + ", with a number as the share");
            }
            shares.put(cells.getFirst(), Double.parseDouble(share));
        }
        return new Shares(lines.get(1).get(COLUMNS.indexOf("device")), shares);
    }

    private static String number(OptionalDouble value) {
        return value.isPresent() ? number(value.getAsDouble()) : "";
    }

    private static String number(double value) {
        return Table.format("%.6f", value);
    }
}
