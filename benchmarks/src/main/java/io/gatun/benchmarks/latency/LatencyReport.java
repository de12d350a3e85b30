package io.gatun.benchmarks.latency;

import static io.gatun.benchmarks.report.Table.format;

import io.gatun.benchmarks.latency.CBaseline.Percentiles;
import io.gatun.benchmarks.measure.Jmh;
import io.gatun.benchmarks.measure.JoclProgram;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.util.Statistics;

/** Prints the latency of a small call, of its parts, and of the same work without Gatun; then the rate of calls. */
public record LatencyReport(boolean quick, Consumer<String> out) {
    private static final String LINE = "%-44s %9s %9s %9s %11s";

    public void print(CBaseline baseline) throws IOException {
        out.accept(format(LINE, "microseconds", "p50", "p99", "p99.9", "bytes/call"));
        double own = sampled("normalizeInto 1x768 and finish", LatencyBenchmark.class, "normalizeAndWait");
        baseline.missing().ifPresentOrElse(why -> out.accept("C is left out: " + why), () -> {
            CBaseline.Launches launches = baseline.launches(quick ? 2000 : 50_000);
            line("the same launch from C", launches.normalize(), "");
            out.accept(format(
                    LINE,
                    "Gatun less C",
                    format("%.2f", own - launches.normalize().p50()),
                    "",
                    "",
                    ""));
            line("an empty launch from C", launches.empty(), "");
        });
        Optional<String> noJocl = JoclProgram.missing(baseline.device());
        out.accept(
                noJocl.isPresent()
                        ? "JOCL is left out: " + noJocl.get()
                        : JoclProgram.run(JoclBenchmark.class, String.valueOf(quick)));
        sampled("the clock alone, which each sample includes", LatencyBenchmark.class, "nothing");
        averaged("downcall of a trivial C function (mean)", "downcall");
        sampled("enqueue, without the wait", LatencyBenchmark.class, "enqueue");
        sampled("map to read, and unmap", LatencyBenchmark.class, "mapToRead");
        sampled("map to write, and unmap", LatencyBenchmark.class, "mapToWrite");
        averaged("wrap a segment, and close (mean)", "wrap");
        sampled("normalizeInto on wrapped segments", LatencyBenchmark.class, "normalizeWrapped");
        out.accept("Context.memory() did not change during the calls of normalizeInto and finish.");
        printRequests();
    }

    private void printRequests() {
        out.accept("");
        double own = sampled("pool-request: arrays in and out, 1x32x384", RequestBenchmark.class, "pool");
        double plain = sampled("the same as a plain Java loop", RequestBenchmark.class, "poolInPlainJava");
        out.accept(format("Gatun takes %.2fx as long.%n", own / plain));
        out.accept(format(LINE, "calls a millisecond, on one context", "1 thread", "2 threads", "ratio", ""));
        throughput("normalizeInto 1x768 and finish", "normalize");
        throughput("pool-request", "pool");
        throughput("the plain Java loop, which shares nothing", "poolInPlainJava");
    }

    private void throughput(String label, String method) {
        double[] rates = IntStream.of(1, 2)
                .mapToObj(threads -> options(RequestBenchmark.class, method)
                        .mode(Mode.Throughput)
                        .timeUnit(TimeUnit.MILLISECONDS)
                        .threads(threads))
                .mapToDouble(options -> Jmh.run(options).getPrimaryResult().getScore())
                .toArray();
        out.accept(format("%-44s %9.1f %9.1f %8.2fx", label, rates[0], rates[1], rates[1] / rates[0]));
    }

    double sampled(String label, Class<?> type, String method) {
        RunResult result = run(type, method);
        Statistics times = result.getPrimaryResult().getStatistics();
        line(
                label,
                new Percentiles(times.getPercentile(50), times.getPercentile(99), times.getPercentile(99.9)),
                allocated(result));
        return times.getPercentile(50);
    }

    private void averaged(String label, String method) {
        RunResult result = run(LatencyBenchmark.class, method);
        out.accept(
                format(LINE, label, format("%.3f", result.getPrimaryResult().getScore()), "", "", allocated(result)));
    }

    private void line(String label, Percentiles times, String bytes) {
        out.accept(format("%-44s %9.3f %9.3f %9.3f %11s", label, times.p50(), times.p99(), times.p999(), bytes));
    }

    private RunResult run(Class<?> type, String method) {
        return Jmh.run(options(type, method).addProfiler(GCProfiler.class));
    }

    private ChainedOptionsBuilder options(Class<?> type, String method) {
        long millis = quick ? 200 : 2000;
        return Jmh.forked(Jmh.options(type, method, millis, millis));
    }

    private static String allocated(RunResult result) {
        var bytes = result.getSecondaryResults().get("gc.alloc.rate.norm");
        return bytes == null ? "unknown" : format("%.0f", bytes.getScore());
    }
}
