package io.gatun.benchmarks.photo;

import static io.gatun.benchmarks.report.Table.format;

import io.gatun.benchmarks.measure.Processes;
import io.gatun.benchmarks.measure.Samples;
import io.gatun.benchmarks.measure.Scratch;
import io.gatun.benchmarks.measure.Threads;
import io.gatun.benchmarks.peers.Script;
import io.gatun.benchmarks.photo.PhotoRun.Load;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Prints the tables of the photo rows. Gatun and the peers take turns, because a machine's speed drifts. */
public final class PhotoReport {
    private static final int CORES = Threads.ALL.count();
    private static final int BATCH = 64;
    private static final double BRIEF_SECONDS = 0.4;
    private static final Load ONE_THREAD = new Load(1, 1, 1, false);
    private static final List<Load> ALL_CORES =
            List.of(new Load(0, 1, BATCH, false), new Load(0, CORES, 1, false), new Load(0, 1, BATCH, true));

    private final boolean quick;
    private final Consumer<String> print;
    private boolean peers;

    public PhotoReport(boolean quick, boolean peers, Consumer<String> print) {
        this.quick = quick;
        this.peers = peers;
        this.print = print;
    }

    public void print(List<PhotoRow> rows) throws IOException {
        String line = "%-14s %9s | %8s %17s %17s | %11s %17s %17s %17s";
        print.accept("Pictures a second from files' bytes to CLIP's input, on one thread and on " + CORES + " cores.");
        print.accept("In brackets is Gatun's speed over the peer's.");
        print.accept(format(
                line,
                "row",
                "bit/pixel",
                "Gatun",
                "torchvision",
                "Pillow",
                "torchvision",
                "batches of " + BATCH,
                CORES + " callers",
                "stream"));
        List<Load> loads = new ArrayList<>(List.of(ONE_THREAD));
        loads.addAll(ALL_CORES);
        for (PhotoRow row : rows) {
            Map<String, Double> rates = measure(row, loads, peers, quick ? BRIEF_SECONDS : 1);
            double one = rate(rates, ONE_THREAD);
            List<Object> cells =
                    new ArrayList<>(List.of(row.label(), format("%.2f", rate(rates, "bits")), format("%.1f", one)));
            for (String peer : List.of("torchvision", "Pillow")) {
                cells.add(cell(rate(rates, peer), one / rate(rates, peer)));
            }
            cells.add(cell(rate(rates, "processes"), Double.NaN));
            ALL_CORES.forEach(load -> cells.add(cell(rate(rates, load), rate(rates, load) / rate(rates, "processes"))));
            print.accept(format(line, cells.toArray()));
        }
    }

    /** Shows whether any number of threads would beat the default. */
    public void printThreads(List<PhotoRow> rows) throws IOException {
        List<Integer> settings = IntStream.of(0, 1, CORES / 8, CORES / 4, CORES / 2, 2 * CORES)
                .distinct()
                .boxed()
                .toList();
        List<Load> callers = List.of(
                new Load(0, 1, BATCH, false),
                new Load(0, 4, BATCH, false),
                new Load(0, 1, 1, false),
                new Load(0, 4, 1, false),
                new Load(0, 16, 1, false),
                new Load(0, 200, 1, false));
        List<Load> loads = callers.stream()
                .flatMap(load ->
                        settings.stream().map(threads -> new Load(threads, load.callers(), load.batch(), false)))
                .toList();
        print.accept("Pictures a second by default, and each other setting of gatun.threads over that:");
        for (PhotoRow row : rows) {
            Map<String, Double> rates = measure(row, loads, false, BRIEF_SECONDS);
            for (Load usual : callers) {
                StringBuilder line = new StringBuilder(format(
                        "%-14s %3d callers of %2d: %8.1f",
                        row.label(), usual.callers(), usual.batch(), rate(rates, usual)));
                for (int threads : settings.subList(1, settings.size())) {
                    line.append(format(
                            "  %3d: %.2f",
                            threads,
                            rate(rates, new Load(threads, usual.callers(), usual.batch(), false))
                                    / rate(rates, usual)));
                }
                print.accept(line.toString());
            }
        }
    }

    /** Returns the median rate of each load and each peer. */
    private Map<String, Double> measure(PhotoRow row, List<Load> loads, boolean withPeers, double seconds)
            throws IOException {
        Map<String, List<Double>> samples = new HashMap<>();
        try (Scratch scratch = new Scratch()) {
            String folder = Files.createDirectory(scratch.file("photos")).toString();
            Path writer = scratch.extract(Script.class, "photo_files.py");
            List<String> lines = new ArrayList<>(List.of("bits\t"
                    + Processes.output(List.of(Script.PYTHON, writer.toString(), row.label(), folder))
                            .getLast()));
            // The first imports the second.
            Path peer = scratch.extract(Script.class, "photo_rows.py");
            scratch.extract(Script.class, "preprocess_rows.py");
            List<String> arguments = List.of(folder, scratch.file("result.npy").toString(), Double.toString(seconds));
            List<Load> order = new ArrayList<>(loads);
            List<String> python = new ArrayList<>(List.of(Script.PYTHON, peer.toString()));
            python.addAll(arguments);
            python.add(Integer.toString(CORES));
            for (int round = 0; round < (quick ? 1 : 3); round++) {
                List<String> gatun = Processes.java(PhotoRun.class, List.of(), arguments.toArray(new String[0]));
                order.forEach(load -> gatun.add(load.toString()));
                lines.addAll(Processes.output(gatun));
                // The first load of a process may meet a JIT that is still at work, so each round has another.
                Collections.rotate(order, Math.ceilDiv(order.size(), 3));
                try {
                    lines.addAll(withPeers && peers ? Processes.output(python) : List.of());
                } catch (UncheckedIOException | IllegalStateException failure) {
                    print.accept("The peers are left out: " + failure.getMessage());
                    peers = false;
                }
            }
            for (String each : lines) {
                String[] cells = each.split("\t", 2);
                samples.computeIfAbsent(cells[0], _ -> new ArrayList<>()).add(Double.valueOf(cells[1]));
            }
        }
        Map<String, Double> medians = new HashMap<>();
        samples.forEach((name, values) -> medians.put(
                name,
                Samples.median(values.stream().mapToDouble(Double::doubleValue).toArray())));
        return medians;
    }

    private static double rate(Map<String, Double> rates, Object name) {
        return rates.getOrDefault(name.toString(), Double.NaN);
    }

    private static String cell(double rate, double ratio) {
        return Double.isNaN(rate) ? "-" : format("%.1f", rate) + (Double.isNaN(ratio) ? "" : format(" (%.2fx)", ratio));
    }
}
