package io.gatun.benchmarks.photo;

import static io.gatun.benchmarks.report.Table.format;

import io.gatun.Context;
import io.gatun.Device;
import io.gatun.Npy;
import io.gatun.Tensor;
import io.gatun.benchmarks.measure.Processes;
import io.gatun.benchmarks.measure.Samples;
import io.gatun.benchmarks.measure.Scratch;
import io.gatun.benchmarks.peers.Script;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Region;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Times 64 regions of a frame, from a detector's numbers to a model's input, on a GPU or on one thread, in turns with a peer. */
public final class RegionReport {
    public static final List<String> ROWS = List.of("regions-faces", "regions-boxes");

    private static final int REGIONS = 64;
    private static final int ROUNDS = 3;
    private static final double SECONDS = 0.7;

    private final Context context;
    private final Tensor frame;
    private final Preprocess recipe;
    private final double[] numbers;
    private final double[] template;
    private final int each;
    private int calls;

    private RegionReport(Context context, Path folder) throws IOException {
        this.context = context;
        frame = Npy.read(context, folder.resolve("frame.npy"));
        try (Tensor found = Npy.read(context, folder.resolve("found.npy"));
                Tensor places = Npy.read(context, folder.resolve("template.npy"))) {
            numbers = found.toDoubleArray();
            each = (int) found.size(2);
            template = places.toDoubleArray();
        }
        int side = each == template.length ? 112 : 224;
        recipe = Preprocess.stretch(side, side).mean(0.5, 0.5, 0.5).std(0.5, 0.5, 0.5);
    }

    public static void print(List<String> rows, Consumer<String> print) throws IOException {
        Device device = Device.preferred();
        print.accept("Milliseconds for 64 regions of a 1080p frame on "
                + (device.isGpu() ? device.name() : "one thread") + ". In brackets is Gatun's speed over the peer's.");
        for (String row : rows) {
            try (Scratch scratch = new Scratch();
                    Context context = Context.open(device, 1)) {
                // The second imports the first.
                scratch.extract(Script.class, "photo_files.py");
                Path script = scratch.extract(Script.class, "photo_regions.py");
                Processes.output(List.of(Script.PYTHON, script.toString(), row));
                RegionReport gatun = new RegionReport(context, script.resolveSibling(""));
                try (Tensor first = gatun.call()) {
                    Npy.write(first, script.resolveSibling("result.npy"));
                }
                gatun.millis(3 * SECONDS);
                double[] own = new double[ROUNDS];
                double[] peer = new double[ROUNDS];
                String name = "";
                for (int round = 0; round < ROUNDS; round++) {
                    own[round] = gatun.millis(SECONDS);
                    List<String> answer = Processes.output(List.of(
                            Script.PYTHON,
                            script.toString(),
                            row,
                            device.isGpu() ? "gpu" : "cpu",
                            Double.toString(SECONDS)));
                    name = answer.getFirst();
                    peer[round] = Double.parseDouble(answer.getLast());
                }
                print.accept(format(
                        "%-20s Gatun %7.3f  %s %7.3f (%.2fx)",
                        row,
                        Samples.median(own),
                        name,
                        Samples.median(peer),
                        Samples.median(peer) / Samples.median(own)));
            }
        }
    }

    private Tensor call() {
        int first = calls++ * REGIONS * each % numbers.length;
        List<Region> regions = IntStream.range(0, REGIONS)
                .mapToObj(i -> Arrays.copyOfRange(numbers, first + i * each, first + (i + 1) * each))
                .map(one -> each == template.length
                        ? Region.landmarks(one, template)
                        : Region.box(one[0], one[1], one[2], one[3]))
                .toList();
        return Ops.preprocess(frame, regions, recipe);
    }

    private double millis(double seconds) {
        int count = 0;
        long start = System.nanoTime();
        for (; System.nanoTime() - start < seconds * 1e9; count++) {
            try (Tensor _ = call()) {
                context.finish();
            }
        }
        return (System.nanoTime() - start) / 1e6 / count;
    }
}
