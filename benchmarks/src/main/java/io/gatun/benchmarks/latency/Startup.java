package io.gatun.benchmarks.latency;

import static io.gatun.benchmarks.report.Table.format;

import io.gatun.benchmarks.measure.Devices;
import io.gatun.benchmarks.measure.Processes;
import io.gatun.benchmarks.measure.Samples;
import io.gatun.benchmarks.measure.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** The time to a first result, beside the least that FFM costs, and beside the driver's own start-up. */
public final class Startup {
    private static final String LINE = "%-56s %8.1f ms";

    /** The variables that move the caches of Gatun and of the drivers. */
    private static final List<String> CACHES = List.of("XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH");

    private Startup() {}

    public static void print(CBaseline baseline, boolean quick, Consumer<String> out) throws IOException {
        int runs = quick ? 3 : 21;
        double[] cold = medians(
                runs,
                true,
                List.of(Processes.java(FirstResult.class, List.of()), Processes.java(OneDowncall.class, List.of())));
        out.accept(format(LINE, "Gatun, from main to the first result, nothing cached", cold[0]));
        out.accept(format(LINE, "One FFM downcall, from main", cold[1]));
        out.accept(format("Gatun takes %.2fx as long.", cold[0] / cold[1]));
        if (!Devices.isBuiltIn(baseline.device())) {
            printWarm(baseline, runs, out);
        }
    }

    private static void printWarm(CBaseline baseline, int runs, Consumer<String> out) throws IOException {
        try (Scratch scratch = new Scratch()) {
            List<List<String>> commands = new ArrayList<>();
            commands.add(Processes.java(FirstResult.class, List.of("-Dgatun.cache=" + scratch.file("cache"))));
            if (baseline.missing().isEmpty()) {
                commands.add(baseline.command(
                        scratch, "--startup", scratch.file("program.bin").toString()));
            }
            // The first run of each builds the program and stores its binary.
            commands.forEach(Processes::output);
            double[] warm = medians(runs, false, commands);
            out.accept(format(LINE, "Gatun, with the program's binary cached", warm[0]));
            baseline.missing().ifPresentOrElse(why -> out.accept("C is left out: " + why), () -> {
                out.accept(format(LINE, "C, with the same program from its binary", warm[1]));
                out.accept(format(LINE, "Gatun adds", warm[0] - warm[1]));
            });
        }
    }

    /** Runs the commands in turns. Each prints its own milliseconds. */
    private static double[] medians(int runs, boolean emptyCaches, List<List<String>> commands) throws IOException {
        double[][] millis = new double[commands.size()][runs];
        for (int run = 0; run < runs; run++) {
            for (int i = 0; i < millis.length; i++) {
                try (Scratch scratch = new Scratch()) {
                    ProcessBuilder program = new ProcessBuilder(commands.get(i));
                    for (String cache : emptyCaches ? CACHES : List.<String>of()) {
                        program.environment()
                                .put(
                                        cache,
                                        Files.createDirectory(scratch.file(cache))
                                                .toString());
                    }
                    millis[i][run] =
                            Double.parseDouble(Processes.output(program).getLast());
                }
            }
        }
        return Arrays.stream(millis).mapToDouble(Samples::median).toArray();
    }
}
