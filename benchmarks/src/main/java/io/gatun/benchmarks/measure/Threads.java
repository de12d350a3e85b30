package io.gatun.benchmarks.measure;

import io.gatun.benchmarks.work.Row;
import java.util.stream.IntStream;

/** Shares a loop among the caller and the common pool. */
public record Threads(int count) {
    public static final Threads ONE = new Threads(1);

    /** As many as Gatun has on a CPU. */
    public static final Threads ALL =
            new Threads(Integer.getInteger("gatun.threads", Runtime.getRuntime().availableProcessors()));

    /** The iterations {@code first} up to but not including {@code end}. */
    public interface Part {
        void run(long first, long end);
    }

    public static Threads of(Row row) {
        return row.isOnOneThread() ? ONE : ALL;
    }

    /** The option that gives another JVM this many threads. */
    public String jvmOption() {
        return "-Dgatun.threads=" + count;
    }

    public void split(long iterations, Part part) {
        if (count == 1) {
            part.run(0, iterations);
        } else {
            IntStream.range(0, count)
                    .parallel()
                    .forEach(i -> part.run(iterations * i / count, iterations * (i + 1) / count));
        }
    }
}
