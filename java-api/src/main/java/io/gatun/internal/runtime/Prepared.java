package io.gatun.internal.runtime;

import io.gatun.internal.driver.Buffer;
import io.gatun.internal.driver.Kernel;
import io.gatun.internal.memory.Allocator;
import io.gatun.internal.plan.Plan;
import org.jspecify.annotations.Nullable;

/** A plan with what it needs on one context: built kernels, uploaded tables and, while it runs, scratch memory. */
final class Prepared {
    final Plan plan;

    /** By step; null for a step that is no launch, or before its first run. */
    final @Nullable Kernel[] kernels;

    final @Nullable Buffer[] tables;
    final @Nullable Buffer[] scratch;

    /** {@link Host#failures} when the tables were last known to be good. */
    int failuresSeen;

    Prepared(Plan plan) {
        this.plan = plan;
        kernels = new Kernel[plan.steps().size()];
        tables = new Buffer[plan.tables().size()];
        scratch = new Buffer[plan.scratchBytes().size()];
    }

    long tableBytes() {
        long bytes = 0;
        for (int i = 0; i < tables.length; i++) {
            bytes += plan.tables().get(i).capacity();
        }
        return bytes;
    }

    static void giveBack(@Nullable Buffer[] buffers, Allocator allocator) {
        for (int i = 0; i < buffers.length; i++) {
            Buffer buffer = buffers[i];
            if (buffer != null) {
                buffers[i] = null;
                allocator.giveBack(buffer);
            }
        }
    }
}
