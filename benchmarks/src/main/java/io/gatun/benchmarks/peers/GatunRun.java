package io.gatun.benchmarks.peers;

import io.gatun.benchmarks.latency.LatencyBenchmark;
import io.gatun.benchmarks.measure.Jmh;
import io.gatun.benchmarks.measure.Processes;
import io.gatun.benchmarks.measure.RowBenchmark;
import io.gatun.benchmarks.measure.Threads;
import io.gatun.benchmarks.report.Result;
import io.gatun.benchmarks.work.Baseline;
import io.gatun.benchmarks.work.Row;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Measures Gatun on a row. A process keeps its device and its number of threads, so another needs a JVM of its own. */
public final class GatunRun {
    private GatunRun() {}

    public static Result measure(Row row, boolean quick) {
        return row.isOnOneThread() ? inChild(row, quick, List.of()) : here(row, quick);
    }

    static Result inChild(Row row, boolean quick, List<String> jvmOptions) {
        List<String> options = new ArrayList<>(jvmOptions);
        options.addAll(Jmh.QUIET);
        options.add(Threads.of(row).jvmOption());
        ProcessBuilder child =
                new ProcessBuilder(Processes.java(GatunRun.class, options, row.name(), String.valueOf(quick)));
        // PoCL renamed its setting in version 4.
        for (String name : List.of("POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT")) {
            child.environment().put(name, String.valueOf(Threads.of(row).count()));
        }
        String[] cells = Processes.output(child).getLast().split(" ", -1);
        Map<Baseline, Double> baselines = new EnumMap<>(Baseline.class);
        for (int i = 1; i < cells.length; i += 2) {
            baselines.put(Baseline.valueOf(cells[i]), Double.valueOf(cells[i + 1]));
        }
        return new Result(
                row.label(), Double.parseDouble(cells[0]), row.work(false).bytes(), baselines, Map.of());
    }

    /** Takes a row and whether to be quick. Prints the row's time, then each baseline's name and time. */
    public static void main(String[] arguments) {
        Result result = here(Row.valueOf(arguments[0]), Boolean.parseBoolean(arguments[1]));
        StringBuilder line = new StringBuilder().append(result.millis());
        result.baselineMillis().forEach((baseline, millis) -> line.append(" " + baseline + " " + millis));
        System.out.println(line);
    }

    private static Result here(Row row, boolean quick) {
        return row == Row.LATENCY ? LatencyBenchmark.measure(quick) : RowBenchmark.measure(row, quick);
    }
}
