package io.gatun.internal.runtime;

import io.gatun.internal.driver.Buffer;
import io.gatun.internal.driver.Kernel;
import io.gatun.internal.memory.Allocator;
import io.gatun.internal.plan.Plan;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A plan with what it needs on one context: its built kernels, and its tables once they have been uploaded. */
final class Prepared {
    /** The tables on the device. They go back to the pool when neither the plan nor any run of it holds them. */
    static final class Upload {
        final @Nullable Buffer[] tables;

        /** {@link Host#failures} at the upload: any later one may have lost them. */
        final int failures;

        private final AtomicInteger holders = new AtomicInteger(1);

        Upload(int count, int failures) {
            tables = new Buffer[count];
            this.failures = failures;
        }

        void release(Allocator allocator) {
            if (holders.decrementAndGet() == 0) {
                allocator.giveBack(tables);
            }
        }
    }

    final Plan plan;

    /** One for each launch. */
    final Kernel[] kernels;

    /** Whether it has been used since the cache last looked. A lost update costs only a new plan. */
    boolean used;

    private @Nullable Upload kept;
    private boolean retired;

    Prepared(Plan plan, Kernel[] kernels) {
        this.plan = plan;
        this.kernels = kernels;
    }

    long tableBytes() {
        long bytes = 0;
        for (ByteBuffer table : plan.tables()) {
            bytes += table.capacity();
        }
        return bytes;
    }

    /** The device memory that the tables hold. */
    synchronized long uploadedBytes() {
        long bytes = 0;
        for (int i = 0; kept != null && i < kept.tables.length; i++) {
            bytes += Objects.requireNonNull(kept.tables[i]).descriptor.bytes();
        }
        return bytes;
    }

    /** Returns the tables for the caller to release, if they are uploaded and no failure has come since. */
    synchronized @Nullable Upload hold(int failures) {
        if (kept == null || kept.failures != failures) {
            return null;
        }
        kept.holders.incrementAndGet();
        return kept;
    }

    /** Keeps {@code upload} for later runs, or with null keeps none. */
    void keep(@Nullable Upload upload, Allocator allocator) {
        Upload replaced;
        synchronized (this) {
            replaced = kept;
            kept = retired ? null : upload;
            if (kept != null) {
                kept.holders.incrementAndGet();
            }
        }
        if (replaced != null) {
            replaced.release(allocator);
        }
    }

    /** Keeps no tables from now on, though another thread may still be about to run the plan. */
    void retire(Allocator allocator) {
        synchronized (this) {
            retired = true;
        }
        keep(null, allocator);
    }
}
