package io.gatun.benchmarks;

import io.gatun.Device;
import io.gatun.GatunException;
import io.gatun.benchmarks.latency.CBaseline;
import io.gatun.benchmarks.latency.LatencyReport;
import io.gatun.benchmarks.latency.Startup;
import io.gatun.benchmarks.measure.Devices;
import io.gatun.benchmarks.measure.Processes;
import io.gatun.benchmarks.measure.Sweep;
import io.gatun.benchmarks.measure.Threads;
import io.gatun.benchmarks.peers.GatunRun;
import io.gatun.benchmarks.peers.Peer;
import io.gatun.benchmarks.peers.Script;
import io.gatun.benchmarks.photo.DecodeReport;
import io.gatun.benchmarks.photo.ModelReport;
import io.gatun.benchmarks.photo.PhotoReport;
import io.gatun.benchmarks.photo.PhotoRow;
import io.gatun.benchmarks.photo.RegionReport;
import io.gatun.benchmarks.report.Chart;
import io.gatun.benchmarks.report.Result;
import io.gatun.benchmarks.report.Table;
import io.gatun.benchmarks.report.Tsv;
import io.gatun.benchmarks.stream.StreamReport;
import io.gatun.benchmarks.work.Row;
import io.gatun.benchmarks.work.SweepPoint;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command line of the benchmarks. */
@Command(
        name = "./dev bench",
        sortOptions = false,
        usageHelpWidth = 110,
        description = "Times Gatun's operators beside the fastest copy and their peers.")
@SuppressWarnings("NullAway.Init")
public final class Bench implements Callable<Integer> {
    @Parameters(
            paramLabel = "ROW",
            description =
                    "The rows to run; all by default. With --sweep, parts of the points' names. With --chart, TSV files.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--quick",
            description = "Take fewer samples, and leave out the peers and the rows that compare threads.")
    private boolean quick;

    @Option(names = "--no-peers", description = "Leave the peers out.")
    private boolean noPeers;

    @Option(names = "--tsv", paramLabel = "FILE", description = "Also write the table or the sweep to this file.")
    private @Nullable Path tsv;

    @Option(
            names = "--c-baseline",
            paramLabel = "FILE",
            description = "The program gatun_launch_latency, if it is not in bindings/target/native.")
    private Path baselineProgram =
            Path.of(System.getProperty("gatun.root", "."), "bindings/target/native/gatun_launch_latency");

    @CommandLine.ArgGroup
    private Instead instead = new Instead();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    private CommandSpec spec;

    /** What to do instead of the table. */
    static final class Instead {
        @Option(names = "--sweep", description = "Look for slow shapes, types and views, at equal bytes.")
        boolean sweep;

        @Option(
                names = "--stream",
                description = "Stream batches from host to host, and find the size at which the device pays.")
        boolean stream;

        @Option(names = "--latency", description = "Time small calls and their parts, on one thread and on two.")
        boolean latency;

        @Option(names = "--startup", description = "Time a fresh process to its first result, beside FFM and C.")
        boolean startup;

        @Option(names = "--threads", description = "Time the photo rows under each setting of gatun.threads.")
        boolean threads;

        @Option(
                names = "--decoders",
                description = "On a GPU, compare its JPEG decoder with the host's, for each size of batch.")
        boolean decoders;

        @Option(
                names = "--chart",
                paramLabel = "FILE.svg",
                description = "Draw each row's share of its limit, from TSV files.")
        @Nullable
        Path chart;
    }

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Bench())
                .setParameterExceptionHandler((failure, _) -> {
                    CommandLine command = failure.getCommandLine();
                    command.getErr().println(failure.getMessage());
                    command.usage(command.getErr());
                    return CommandLine.ExitCode.USAGE;
                })
                .setExecutionExceptionHandler((failure, command, _) -> {
                    boolean usage = failure instanceof IllegalArgumentException;
                    boolean explained =
                            usage || failure instanceof IllegalStateException || failure instanceof GatunException;
                    command.getErr().println("bench: " + (explained ? failure.getMessage() : failure));
                    return usage ? CommandLine.ExitCode.USAGE : CommandLine.ExitCode.SOFTWARE;
                });
    }

    @Override
    public Integer call() throws IOException {
        if (tsv != null
                && (Files.isDirectory(tsv)
                        || !Files.isWritable(tsv.toAbsolutePath().resolveSibling(".")))) {
            throw new IllegalArgumentException("cannot write " + tsv + "; expected a file in a writable folder");
        }
        if (instead.chart != null) {
            chart(instead.chart);
        } else if (instead.sweep) {
            sweep();
        } else if (instead.stream || instead.latency || instead.startup) {
            report();
        } else {
            tables();
        }
        return CommandLine.ExitCode.OK;
    }

    private void tables() throws IOException {
        List<PhotoRow> photos = Arrays.stream(PhotoRow.values())
                .filter(row -> names.isEmpty()
                        ? (instead.decoders ? row.isJpeg() : !quick && row.isUsual())
                        : names.contains(row.label()))
                .toList();
        boolean usual = names.isEmpty() && !instead.threads && !instead.decoders;
        Predicate<String> wanted = row -> names.contains(row) || (usual && !quick && !noPeers);
        List<String> reads = DecodeReport.ROWS.stream().filter(wanted).toList();
        List<String> regions = RegionReport.ROWS.stream().filter(wanted).toList();
        List<Row> named = names.stream()
                .filter(name -> !reads.contains(name) && !regions.contains(name) && !name.equals(ModelReport.ROW))
                .filter(name -> photos.stream().noneMatch(row -> row.label().equals(name)))
                .map(Row::named)
                .distinct()
                .sorted()
                .toList();
        if (usual || !named.isEmpty()) {
            table(named);
        } else if (tsv != null) {
            throw new IllegalArgumentException("the photo rows have no share of a limit, and are not saved by --tsv");
        }
        if (names.contains(ModelReport.ROW)) {
            ModelReport.print(this::print);
        }
        if (photos.isEmpty() && reads.isEmpty() && regions.isEmpty()) {
            return;
        }
        if (!pythonHas("numpy, PIL")) {
            print(
                    "The photo rows are left out, as Python with Pillow and NumPy makes their files; PYTHON names the interpreter.");
            return;
        }
        if (!photos.isEmpty()) {
            photoTable(photos);
        }
        if (!reads.isEmpty()) {
            DecodeReport.print(reads, this::print);
        }
        if (regions.isEmpty()) {
            return;
        }
        String peer = Device.preferred().isGpu() ? "torchvision" : "cv2";
        if (pythonHas(peer)) {
            RegionReport.print(regions, this::print);
        } else {
            print("The regions are left out, as their peer needs " + peer + "; PYTHON names the interpreter.");
        }
    }

    private static boolean pythonHas(String modules) {
        try {
            Processes.output(List.of(Script.PYTHON, "-c", "import " + modules));
            return true;
        } catch (UncheckedIOException | IllegalStateException missing) {
            return false;
        }
    }

    private void photoTable(List<PhotoRow> photos) throws IOException {
        print(Device.preferred().toString());
        PhotoReport report = new PhotoReport(quick, !quick && !noPeers, this::print);
        if (instead.threads) {
            report.printThreads(photos);
        } else if (instead.decoders) {
            report.printDecoders(photos);
        } else if (Device.preferred().isGpu()) {
            report.printOnGpu(photos);
        } else {
            report.print(photos);
        }
    }

    private void table(List<Row> named) throws IOException {
        Device device = announceDevice();
        List<Row> rows = rows(device, named);
        List<Peer> peers = new ArrayList<>();
        for (Peer peer : quick || noPeers ? List.<Peer>of() : Peer.all(device, rows, baseline(device))) {
            peer.missing().ifPresentOrElse(why -> print(peer.title() + " is left out: " + why), () -> peers.add(peer));
        }
        Table table = new Table(
                22,
                peers.stream().map(Peer::title).toList(),
                peers.stream().filter(Peer::isRival).map(Peer::title).toList());
        if (!peers.isEmpty()) {
            print("A peer's column is its time over Gatun's: above 1, Gatun is faster.");
        }
        print(table.header());
        List<Row> memoryBound = rows.stream().filter(Row::isMemoryBound).toList();
        Map<Row, Result> results = new EnumMap<>(Row.class);
        for (Row row : rows) {
            Result own = GatunRun.measure(row, quick);
            Map<String, Double> times = new HashMap<>();
            peers.stream()
                    .filter(peer -> peer.offers(row))
                    .forEach(peer -> peer.millis(row).ifPresent(millis -> times.put(peer.title(), millis)));
            results.put(row, own.withPeers(times));
            print(table.line(own.withPeers(times)));
            save(device, table, List.copyOf(results.values()));
            if (memoryBound.size() > 1 && row == memoryBound.getLast()) {
                print(table.geometricMeans(
                        memoryBound.stream().map(results::get).toList()));
                print("");
            }
        }
        Result all = results.get(Row.PREPROCESS_32);
        Result one = results.get(Row.PREPROCESS_32_1_THREAD);
        if (all != null && one != null) {
            print(Table.format(
                    "A batch of 32 preprocesses runs %.2fx as fast on %d threads as on one.",
                    one.millis() / all.millis(), Threads.ALL.count()));
        }
    }

    private List<Row> rows(Device device, List<Row> named) {
        boolean threadsCanBeSet = Devices.isBuiltIn(device) || Devices.isPocl(device);
        if (!threadsCanBeSet && named.stream().anyMatch(Row::comparesThreads)) {
            throw new IllegalArgumentException(
                    "the rows that compare threads need the built-in device or PoCL, not " + device);
        }
        return !named.isEmpty()
                ? named
                : Arrays.stream(Row.values())
                        .filter(row -> !row.comparesThreads() || (threadsCanBeSet && !quick))
                        .toList();
    }

    private void sweep() throws IOException {
        List<SweepPoint> points = Sweep.points(Device.preferred(), names);
        Device device = announceDevice();
        Table table = new Table(44, List.of(), List.of());
        print(table.header());
        List<Result> results = new ArrayList<>();
        for (SweepPoint point : points) {
            results.add(Sweep.measure(point, quick));
            print(table.line(results.getLast()));
            save(device, table, results);
        }
        print(Table.worst(results));
    }

    private void report() throws IOException {
        if (!names.isEmpty() || tsv != null) {
            throw new IllegalArgumentException("--stream, --latency and --startup take no rows and no --tsv");
        }
        Device device = announceDevice();
        if (instead.stream) {
            StreamReport.print(device, quick, this::print);
        } else if (instead.latency) {
            new LatencyReport(quick, this::print).print(baseline(device));
        } else {
            Startup.print(baseline(device), quick, this::print);
        }
    }

    private CBaseline baseline(Device device) {
        return new CBaseline(baselineProgram, device);
    }

    private void chart(Path file) throws IOException {
        if (names.isEmpty() || tsv != null) {
            throw new IllegalArgumentException("--chart reads TSV files, as in: --chart shares.svg gpu.tsv cpu.tsv");
        }
        List<Tsv.Shares> series = new ArrayList<>();
        for (String name : names) {
            series.add(Tsv.read(Path.of(name)));
        }
        Files.writeString(file, Chart.svg(series));
    }

    /** After each result, so that a run that is cut short keeps what it measured. */
    private void save(Device device, Table table, List<Result> results) throws IOException {
        if (tsv != null) {
            Tsv.write(tsv, device.name(), table, results);
        }
    }

    private Device announceDevice() {
        Device device = Device.preferred();
        if (System.getProperty("gatun.threads") != null && !Devices.isBuiltIn(device)) {
            throw new IllegalArgumentException(
                    "gatun.threads would hold back the peers, and not " + device + "; use taskset");
        }
        print(device.name() + " (" + device.platform() + "), "
                + Runtime.getRuntime().availableProcessors() + " host cores, Java "
                + Runtime.version().feature());
        print("Driver: " + device.driver());
        return device;
    }

    private void print(String line) {
        spec.commandLine().getOut().println(line);
    }
}
