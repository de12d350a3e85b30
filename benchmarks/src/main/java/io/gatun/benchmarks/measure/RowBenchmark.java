package io.gatun.benchmarks.measure;

import io.gatun.benchmarks.report.Result;
import io.gatun.benchmarks.work.Row;
import io.gatun.benchmarks.work.Work;
import java.util.Arrays;
import java.util.HashMap;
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

/** A row of the table, and the copy that moves as many bytes. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init")
public class RowBenchmark {
    /** Kept between rounds, so that each goes on where the last stopped in the rotation. */
    private static final Map<Work, Trial> TRIALS = new HashMap<>();

    @Param({
        "HYPOT", "LENGTH_3", "LENGTH_ROWS", "NORMALIZE_ROWS", "NORMALIZE_ROWS_F16", "NORMALIZE_CHANNELS",
        "MEAN_COLUMNS", "MEAN_SPATIAL", "RESIZE_UP", "RESIZE_ODD", "POOL", "PREPROCESS"
    })
    public Row row;

    private Trial operator;
    private Trial copy;

    @Setup
    public void prepare() {
        Work work = row.work(Workbench.shared().isGpu());
        operator = trial(row.label(), work);
        copy = trial("the copy kernel", Work.Copy.moving(work.bytes()));
    }

    @Benchmark
    public void operator() {
        operator.call();
    }

    @Benchmark
    public void copy() {
        copy.call();
    }

    /** Takes the copy and the row in turns, because a machine's speed drifts. */
    public static Result measure(Row row, boolean quick) {
        RowBenchmark checked = new RowBenchmark();
        checked.row = row;
        checked.prepare();
        Work work = row.work(Workbench.shared().isGpu());
        double[] rounds = new double[2 * (quick ? 3 : 7)];
        Arrays.setAll(rounds, i -> round(row, i % 2 == 0 ? "copy" : "operator", quick ? 80 : 150));
        if (row == Row.COPY) {
            return new Result(row.label(), Samples.median(rounds), work.bytes(), 1, Map.of());
        }
        return Result.besideCopy(
                row.label(), work, Samples.alternateMedian(rounds, 1), Samples.alternateMedian(rounds, 0));
    }

    private static double round(Row row, String method, long millis) {
        ChainedOptionsBuilder options =
                Jmh.options(RowBenchmark.class, method, 0, millis).param("row", row.name());
        return Workbench.shared().usesDeviceClock()
                ? Samples.median(DeviceClock.time(() -> Jmh.run(options)))
                : Jmh.median(options);
    }

    private static Trial trial(String name, Work work) {
        return TRIALS.computeIfAbsent(work, _ -> new Trial(Workbench.shared(), name, work, 0));
    }
}
