package io.gatun.benchmarks.latency;

import static io.gatun.benchmarks.report.Table.format;

import io.gatun.benchmarks.measure.Processes;
import io.gatun.benchmarks.measure.Samples;
import io.gatun.benchmarks.measure.Scratch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What Gatun adds to the driver's own start-up, when the program cache is warm. */
public final class Startup {
    private static final String LINE = "%-52s %8.1f ms";

    private Startup() {}

    public static void print(CBaseline baseline, boolean quick, Consumer<String> out) throws IOException {
        try (Scratch scratch = new Scratch()) {
            List<List<String>> commands = new ArrayList<>();
            commands.add(Processes.java(FirstResult.class, List.of("-Dgatun.cache=" + scratch.file("cache"))));
            if (baseline.missing().isEmpty()) {
                commands.add(baseline.command(
                        scratch, "--startup", scratch.file("program.bin").toString()));
            }
            // The first run of each builds the program and stores its binary.
            commands.forEach(Processes::output);
            double[][] millis = new double[commands.size()][quick ? 3 : 11];
            for (int run = 0; run < millis[0].length; run++) {
                for (int i = 0; i < millis.length; i++) {
                    millis[i][run] =
                            Double.parseDouble(Processes.output(commands.get(i)).getLast());
                }
            }
            double own = Samples.median(millis[0]);
            out.accept(format(LINE, "Gatun, from main to the first result", own));
            baseline.missing().ifPresentOrElse(why -> out.accept("C is left out: " + why), () -> {
                out.accept(format(LINE, "C, with the same program from its binary", Samples.median(millis[1])));
                out.accept(format(LINE, "Gatun adds", own - Samples.median(millis[1])));
            });
        }
    }
}
