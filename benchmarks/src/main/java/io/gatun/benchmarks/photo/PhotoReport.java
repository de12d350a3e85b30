package io.gatun.benchmarks.photo;

import static io.gatun.benchmarks.report.Table.format;

import io.gatun.benchmarks.measure.Processes;
import io.gatun.benchmarks.measure.Samples;
import io.gatun.benchmarks.measure.Scratch;
import io.gatun.benchmarks.measure.Threads;
import io.gatun.benchmarks.peers.Script;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Prints the table of the photo rows. Gatun and the peers take turns, because a machine's speed drifts. */
public final class PhotoReport {
    private static final String GATUN = "Gatun";
    private static final String LINE = "%-22s %9s %9s %20s %20s";

    private final boolean quick;
    private final Consumer<String> print;
    private boolean peers;

    public PhotoReport(boolean quick, boolean peers, Consumer<String> print) {
        this.quick = quick;
        this.peers = peers;
        this.print = print;
    }

    public void print(List<PhotoRow> rows) throws IOException {
        print.accept("From a file's bytes to CLIP's input, on one thread of the built-in device:");
        print.accept(format(LINE, "row", "ms", "bit/pixel", "torchvision", "Pillow"));
        try (Scratch scratch = new Scratch()) {
            // The first imports the second.
            Path script = scratch.extract(Script.class, "photo_rows.py");
            scratch.extract(Script.class, "preprocess_rows.py");
            for (PhotoRow row : rows) {
                Path photo = scratch.file(row.label());
                row.write(photo);
                Map<String, List<Double>> times = measure(
                        script.toString(),
                        photo.toString(),
                        scratch.file("result.npy").toString());
                double own = median(times, GATUN);
                print.accept(format(
                        LINE,
                        row.label(),
                        format("%.2f", own),
                        format("%.2f", 8.0 * Files.size(photo) / row.pixels()),
                        peerCell(median(times, "torchvision"), own),
                        peerCell(median(times, "Pillow"), own)));
            }
        }
    }

    private Map<String, List<Double>> measure(String script, String photo, String result) {
        Map<String, List<Double>> times = new HashMap<>();
        List<String> gatun =
                Processes.java(PhotoRun.class, List.of(Threads.ONE.jvmOption()), photo, result, quick ? "0.3" : "1.5");
        for (int round = 0; round < (quick ? 1 : 3); round++) {
            List<String> lines = new ArrayList<>(
                    List.of(GATUN + "\tphoto\t" + Processes.output(gatun).getLast()));
            try {
                lines.addAll(peers ? Processes.output(List.of(Script.PYTHON, script, photo, result)) : List.of());
            } catch (UncheckedIOException noPython) {
                print.accept("The peers are left out: " + noPython.getMessage());
                peers = false;
            }
            for (String line : lines) {
                String[] cells = line.split("\t", 3);
                if (!cells[1].equals("missing")) {
                    times.computeIfAbsent(cells[0], _ -> new ArrayList<>()).add(Double.valueOf(cells[2]));
                } else if (round == 0) {
                    print.accept(cells[0] + " is left out: " + cells[2]);
                }
            }
        }
        return times;
    }

    private static double median(Map<String, List<Double>> times, String name) {
        return Samples.median(times.getOrDefault(name, List.of(Double.NaN)).stream()
                .mapToDouble(Double::doubleValue)
                .toArray());
    }

    private static String peerCell(double millis, double own) {
        return Double.isNaN(millis) ? "-" : format("%.2fx (%.2f ms)", millis / own, millis);
    }
}
