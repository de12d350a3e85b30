package io.gatun.benchmarks.photo;

import static io.gatun.benchmarks.report.Table.format;

import io.gatun.Device;
import io.gatun.benchmarks.measure.Processes;
import io.gatun.benchmarks.measure.Samples;
import io.gatun.benchmarks.measure.Scratch;
import io.gatun.benchmarks.measure.Threads;
import io.gatun.benchmarks.peers.Script;
import io.gatun.benchmarks.photo.Load.Place;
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
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Prints the tables of the photo rows. Gatun and the peers take turns, because a machine's speed drifts. */
public final class PhotoReport {
    private static final int CORES = Threads.ALL.count();
    static final int BATCH = 64;
    private static final double BRIEF_SECONDS = 0.4;
    private static final Load ONE_THREAD = Load.of(1, 1).withThreads(1);
    private static final Load BATCHES = Load.of(1, BATCH);
    private static final Load CALLERS = Load.of(CORES, 1);
    private static final List<Load> ALL_CORES = List.of(BATCHES, CALLERS, BATCHES.streamed());
    private static final List<String> STAGES = List.of(
            "upload",
            "jpeg_tables",
            "jpeg_count",
            "jpeg_unstuff",
            "jpeg_guess",
            "jpeg_settle",
            "jpeg_index",
            "jpeg_blocks",
            "jpeg_colour",
            "fixed_across",
            "fixed_down");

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

    public void printOnGpu(List<PhotoRow> rows) throws IOException {
        String line = "%-14s %9s | %11s %17s %17s %6s | %10s %10s";
        print.accept(
                "Pictures a second from files' bytes to CLIP's input on the GPU. In brackets is Gatun's speed over torchvision's,");
        print.accept("which decodes with nvJPEG. CPU is the microseconds of all cores for each picture of the stream.");
        print.accept(format(
                line,
                "row",
                "bit/pixel",
                "torchvision",
                "batches of " + BATCH,
                "stream",
                "CPU",
                CORES + " callers",
                "built-in"));
        List<Load> loads = new ArrayList<>(ALL_CORES);
        loads.add(CALLERS.on(Place.BUILT_IN));
        List<String> stages =
                new ArrayList<>(List.of("Microseconds on the device for a batch: " + String.join(", ", STAGES)));
        for (PhotoRow row : rows) {
            Map<String, Double> rates = measure(row, loads, peers && row.isJpeg(), quick ? BRIEF_SECONDS : 1);
            double peer = rate(rates, "nvJPEG");
            print.accept(format(
                    line,
                    row.label(),
                    format("%.2f", rate(rates, "bits")),
                    cell(peer, Double.NaN),
                    cell(rate(rates, BATCHES), rate(rates, BATCHES) / peer),
                    cell(rate(rates, BATCHES.streamed()), rate(rates, BATCHES.streamed()) / peer),
                    format("%.0f", rate(rates, BATCHES.streamed() + " cpu")),
                    cell(rate(rates, CALLERS), Double.NaN),
                    cell(rate(rates, CALLERS.on(Place.BUILT_IN)), Double.NaN)));
            stages.add(format("%-14s", row.label())
                    + STAGES.stream()
                            .map(stage -> format(" %7.0f", rates.getOrDefault("stage " + stage, 0.0)))
                            .collect(Collectors.joining()));
        }
        stages.forEach(print);
    }

    /** Shows whether the host would decode any batch faster than a GPU does by default. */
    public void printDecoders(List<PhotoRow> rows) throws IOException {
        List<Load> batches = IntStream.of(1, 2, 4, 16, BATCH)
                .mapToObj(size -> Load.of(1, size))
                .toList();
        List<Load> loads = batches.stream()
                .flatMap(load -> Stream.of(load, load.on(Place.HOST)))
                .toList();
        print.accept(
                "Pictures a second for each size of batch. In brackets is that speed over the speed when the host decodes.");
        for (PhotoRow row : rows) {
            Map<String, Double> rates = measure(row, loads, false, BRIEF_SECONDS);
            print.accept(format("%-14s", row.label())
                    + batches.stream()
                            .map(load -> format(
                                    " %3d: %-16s",
                                    load.batch(),
                                    cell(rate(rates, load), rate(rates, load) / rate(rates, load.on(Place.HOST)))))
                            .collect(Collectors.joining()));
        }
    }

    /** Shows whether any number of threads would beat the default. */
    public void printThreads(List<PhotoRow> rows) throws IOException {
        List<Integer> settings = IntStream.of(0, 1, CORES / 8, CORES / 4, CORES / 2, 2 * CORES)
                .distinct()
                .boxed()
                .toList();
        List<Load> callers =
                List.of(BATCHES, Load.of(4, BATCH), Load.of(1, 1), Load.of(4, 1), Load.of(16, 1), Load.of(200, 1));
        List<Load> loads = callers.stream()
                .flatMap(load -> settings.stream().map(load::withThreads))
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
                            "  %3d: %.2f", threads, rate(rates, usual.withThreads(threads)) / rate(rates, usual)));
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
            python.add(Device.preferred().isGpu() ? "gpu" : Integer.toString(CORES));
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
