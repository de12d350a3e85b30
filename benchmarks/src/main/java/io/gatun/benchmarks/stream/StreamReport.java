package io.gatun.benchmarks.stream;

import static io.gatun.benchmarks.report.Table.format;

import io.gatun.Context;
import io.gatun.Device;
import io.gatun.benchmarks.measure.Jmh;
import io.gatun.benchmarks.measure.JoclProgram;
import io.gatun.benchmarks.measure.Processes;
import io.gatun.benchmarks.measure.Samples;
import io.gatun.benchmarks.report.Table;
import io.gatun.benchmarks.work.Operand;
import io.gatun.benchmarks.work.Work;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/** Prints the rate of a stream of batches beside the link's, that of video frames, and then the break-even size. */
public final class StreamReport {
    private static final Operand BATCH = Operand.f32(16384, 768);
    private static final int DEPTH = 3;
    private static final String LINE = "%-44s %9s %9s %14s";

    private StreamReport() {}

    public static void print(Device device, boolean quick, Consumer<String> out) throws IOException {
        int rounds = quick ? 1 : 7;
        int batches = quick ? 6 : 48;
        Optional<Link> link = JoclProgram.missing(device).isEmpty()
                ? Optional.of(Link.measure(BATCH.bytes(), rounds))
                : Optional.empty();
        out.accept(link.map(rates -> format(
                        "Pinned link, in GB/s: %.1f up, %.1f down, %.1f each way at once",
                        rates.up(), rates.down(), rates.eachWayAtOnce()))
                .orElseGet(() -> "The link is left out, as JOCL cannot run: "
                        + JoclProgram.missing(device).orElseThrow()));
        if (device.sharesHostMemory()) {
            out.accept("This device shares the host's memory, so its mappings move nothing over that link.");
        }
        out.accept(format(LINE, batches + " batches of " + BATCH.dimensions(), "ms/batch", "GB/s up", "share of link"));
        try (Context context = Context.open(device)) {
            for (Work.Kind kind : List.of(Work.Kind.NORMALIZE, Work.Kind.LENGTH)) {
                try (Pipeline pipeline = new Pipeline(context, new Work.Reduce(kind, BATCH, 1, 2), DEPTH)) {
                    for (Pipeline.Handling handling : Pipeline.Handling.values()) {
                        double millis =
                                Samples.median(rounds, () -> Samples.millis(() -> pipeline.run(batches, handling)));
                        out.accept(line(kind, handling, millis / batches, link));
                    }
                }
            }
            out.accept("");
            FrameStream.print(context, rounds, quick ? 2 : batches, out);
        }
        out.accept("");
        if (Jmh.missingVectorApi().isPresent()) {
            out.accept(
                    "The break-even size is left out: " + Jmh.missingVectorApi().orElseThrow());
        } else {
            Processes.output(Processes.java(BreakEven.class, List.of(Jmh.VECTOR_API), quick ? "20" : "200"))
                    .forEach(out);
        }
    }

    private static String line(Work.Kind kind, Pipeline.Handling handling, double millis, Optional<Link> link) {
        double rate = BATCH.bytes() / millis / 1e6;
        String mappings = handling == Pipeline.Handling.TOUCH ? "touched" : "filled and read";
        return format(
                LINE,
                kind.name().toLowerCase(Locale.ROOT) + ", mappings " + mappings,
                format("%.3f", millis),
                format("%.1f", rate),
                link.map(rates -> Table.percent(rate / rates.up())).orElse("-"));
    }
}
