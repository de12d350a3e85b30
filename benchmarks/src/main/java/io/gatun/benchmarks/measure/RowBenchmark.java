package io.gatun.benchmarks.measure;

import io.gatun.benchmarks.report.Result;
import io.gatun.benchmarks.work.Row;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;

/** A row of the table, or one of the baselines that move as many bytes. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init")
public class RowBenchmark {
    /** Kept between rounds, so that each goes on where the last stopped in the rotation. */
    private static final Map<Row, Contest> CONTESTS = new EnumMap<>(Row.class);

    @Param("HYPOT")
    public Row row;

    /** A position among {@link Contest#trials}. */
    @Param("0")
    public int turn;

    private Trial trial;

    @Setup
    public void prepare() {
        trial = contest(row).trials.get(turn);
    }

    @Benchmark
    public void call() {
        trial.call();
    }

    public static Result measure(Row row, boolean quick) {
        int turns = contest(row).trials.size();
        double[] rounds = new double[turns * (quick ? 3 : Workbench.shared().isGpu() ? 7 : 15)];
        Arrays.setAll(rounds, i -> round(row, i % turns, quick ? 50 : 150));
        return contest(row).result(rounds);
    }

    private static double round(Row row, int turn, long millis) {
        ChainedOptionsBuilder options = Jmh.options(RowBenchmark.class, "call", 0, millis)
                .param("row", row.name())
                .param("turn", String.valueOf(turn));
        return Workbench.shared().usesDeviceClock()
                ? Samples.median(DeviceClock.time(() -> Jmh.run(options)))
                : Jmh.median(options);
    }

    private static Contest contest(Row row) {
        return CONTESTS.computeIfAbsent(
                row, _ -> new Contest(row.label(), row.work(Workbench.shared().isGpu()), 0));
    }
}
