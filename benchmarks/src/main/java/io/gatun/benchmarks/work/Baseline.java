package io.gatun.benchmarks.work;

import java.util.List;
import java.util.Locale;

/** The plain ways to move a row's bytes, by which its speed is judged. */
public enum Baseline {
    /** A copy by the device itself. */
    KERNEL,
    MEMCPY,
    NON_TEMPORAL,
    /** Reads all the bytes and writes none, so it is no copy. */
    READ;

    /** A row counts as one that only reads if it reads this many times what it writes. */
    private static final int READS_PER_WRITE = 20;

    public static List<Baseline> of(Work work) {
        boolean onlyReads = work.bytes() > (READS_PER_WRITE + 1) * work.output().bytes();
        return onlyReads ? List.of(values()) : List.of(KERNEL, MEMCPY, NON_TEMPORAL);
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The operands for about {@code bytes} of traffic. A read leaves their output alone. */
    public Work.Copy operands(long bytes) {
        return Work.Copy.moving(this == READ ? 2 * bytes : bytes);
    }

    /** Scales a time on {@link #operands}, which are whole pieces, to exactly {@code bytes}. */
    public double millisFor(long bytes, double measured) {
        Work.Copy operands = operands(bytes);
        return measured * bytes / (this == READ ? operands.output().bytes() : operands.bytes());
    }
}
