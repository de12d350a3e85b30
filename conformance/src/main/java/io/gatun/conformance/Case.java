package io.gatun.conformance;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** One line of {@code cases.tsv}. A field is judged when the case runs, so that a bad one fails that case alone. */
record Case(int line, String name, String op, String inputs, String params, String expected, String tolerance) {
    private static final List<String> COLUMNS = List.of("name", "op", "inputs", "params", "expected", "tolerance");

    static List<Case> readAll(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new IOException(file + ": no such file");
        }
        List<String> lines = new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                .replace("\uFEFF", "")
                .lines()
                .toList();
        List<String> header = List.of();
        List<Case> cases = new ArrayList<>();
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index);
            if (!header.containsAll(COLUMNS)) {
                header = cells(line.toLowerCase(Locale.ROOT));
                continue;
            }
            List<String> cells = cells(line);
            if (!cells.stream().allMatch(String::isEmpty)) {
                String[] row = COLUMNS.stream()
                        .map(header::indexOf)
                        .map(column -> column < cells.size() ? cells.get(column) : "")
                        .toArray(String[]::new);
                cases.add(new Case(index + 1, row[0], row[1], row[2], row[3], row[4], row[5]));
            }
        }
        if (!header.containsAll(COLUMNS)) {
            throw new IOException(file + ": expected UTF-8 text with a header of tab-separated columns " + COLUMNS);
        }
        return cases;
    }

    List<Path> inputFiles(Path folder) {
        return Arrays.stream(inputs.split(","))
                .map(input -> folder.resolve(input.strip()))
                .toList();
    }

    /** Spreadsheets put quotes round a cell that holds a comma. */
    private static List<String> cells(String line) {
        return Arrays.stream(line.split("\t", -1))
                .map(cell -> cell.replace('\u00a0', ' ').strip())
                .map(cell -> cell.replaceFirst("^\"(.*)\"$", "$1").strip())
                .toList();
    }
}
