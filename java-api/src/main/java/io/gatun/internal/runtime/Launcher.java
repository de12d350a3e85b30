package io.gatun.internal.runtime;

import io.gatun.Access;
import io.gatun.GatunException;
import io.gatun.internal.driver.Buffer;
import io.gatun.internal.driver.Host;
import io.gatun.internal.driver.Kernel;
import io.gatun.internal.driver.LaunchEncoder;
import io.gatun.internal.memory.Allocator;
import io.gatun.internal.memory.Claims;
import io.gatun.internal.memory.Mappings;
import io.gatun.internal.memory.Overlap;
import io.gatun.internal.memory.Storage;
import io.gatun.internal.memory.Transfers;
import io.gatun.internal.memory.View;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Launch;
import io.gatun.internal.plan.Plan;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs plans, for operators and users' kernels alike, on any number of threads at once. */
final class Launcher {
    private static final @Nullable Buffer[] NO_BUFFERS = {};

    private final Host host;
    private final Allocator allocator;
    private final Mappings mappings;
    private final Transfers transfers;

    Launcher(Host host, Allocator allocator, Mappings mappings, Transfers transfers) {
        this.host = host;
        this.allocator = allocator;
        this.mappings = mappings;
        this.transfers = transfers;
    }

    /** Refuses operands that cannot be used now. Those from {@code firstOutput} on are to be written. */
    void check(View[] operands, int firstOutput) {
        for (int i = 0; i < operands.length; i++) {
            boolean written = i >= firstOutput;
            operands[i].storage.requireUsable(host, written);
            mappings.requireNoConflict(operands[i].storage, written, written ? "write a tensor" : "read a tensor");
        }
    }

    /** Runs a plan; {@code overwrites} says that it sets every element of its outputs without reading them. */
    void run(Prepared prepared, View[] operands, int firstOutput, boolean overwrites) {
        host.awaitRoom();
        Storage[] claims = Claims.take(operands, firstOutput);
        try {
            check(operands, firstOutput);
            for (int out = firstOutput; out < operands.length; out++) {
                for (int other = 0; other < out; other++) {
                    Overlap.require(operands[out], operands[other], prepared.plan.inPlace());
                }
            }
            if (!prepared.plan.steps().isEmpty()) {
                runClaimed(prepared, operands, firstOutput, overwrites);
            }
        } finally {
            Claims.release(claims);
        }
    }

    /** Gets all that the plan needs before its first step, so that a refusal leaves the output as it was. */
    private void runClaimed(Prepared prepared, View[] operands, int firstOutput, boolean overwrites) {
        Plan plan = prepared.plan;
        @Nullable
        Buffer[] scratch = plan.scratchBytes().isEmpty()
                ? NO_BUFFERS
                : new Buffer[plan.scratchBytes().size()];
        Prepared.Upload upload = null;
        WrappedOperands wrapped =
                WrappedOperands.isAny(operands) ? new WrappedOperands(host, allocator, transfers) : null;
        try {
            for (int i = 0; i < scratch.length; i++) {
                scratch[i] = allocator.acquire(Math.max(plan.scratchBytes().get(i), 1));
            }
            upload = plan.tables().isEmpty() ? null : holdTables(prepared);
            @Nullable Buffer[] tables = upload == null ? NO_BUFFERS : upload.tables;
            View[] bound = wrapped == null ? operands : wrapped.bind(plan, operands, firstOutput, overwrites);
            for (int i = 0; i < plan.steps().size(); i++) {
                launch(prepared.kernels[i], plan.steps().get(i), bound, firstOutput, scratch, tables, wrapped);
            }
            if (wrapped != null) {
                wrapped.complete(operands, bound, firstOutput);
            }
        } catch (GatunException failure) {
            // The tables may be among what the device has lost.
            prepared.keep(null, allocator);
            throw failure;
        } finally {
            if (wrapped != null) {
                wrapped.release();
            }
            if (upload != null) {
                upload.release(allocator);
            }
            allocator.giveBack(scratch);
        }
    }

    private Prepared.Upload holdTables(Prepared prepared) {
        int failures = host.failures();
        Prepared.Upload upload = prepared.hold(failures);
        if (upload != null) {
            return upload;
        }
        upload = new Prepared.Upload(prepared.plan.tables().size(), failures);
        try {
            for (int i = 0; i < upload.tables.length; i++) {
                MemorySegment contents =
                        MemorySegment.ofArray(prepared.plan.tables().get(i).array());
                Buffer table = allocator.acquire(Math.max(contents.byteSize(), 1));
                upload.tables[i] = table;
                transfers.upload(contents, table);
            }
        } catch (RuntimeException | Error failure) {
            upload.release(allocator);
            throw failure;
        }
        prepared.keep(upload, allocator);
        return upload;
    }

    private void launch(
            Kernel kernel,
            Launch launch,
            View[] operands,
            int firstOutput,
            @Nullable Buffer[] scratch,
            @Nullable Buffer[] tables,
            @Nullable WrappedOperands wrapped) {
        try (LaunchEncoder encoder = new LaunchEncoder(host, kernel, launch.range())) {
            List<Argument> arguments = launch.arguments();
            // No pattern switch and no iterator: one is slow to link, and the other allocates.
            for (int i = 0; i < arguments.size(); i++) {
                Argument argument = arguments.get(i);
                if (argument instanceof Argument.Value value) {
                    encoder.value(value.bytes());
                } else if (argument instanceof Argument.Operand operand) {
                    View view = operands[operand.index()];
                    pointer(encoder, view, operand.index() >= firstOutput, 0, wrapped);
                    encoder.value(operand.skipped()
                            + (wrapped == null || view.storage.segment == null ? view.offset : wrapped.offsetOf(view)));
                } else if (argument instanceof Argument.Direct direct) {
                    View view = operands[direct.index()];
                    pointer(encoder, view, direct.index() >= firstOutput, view.byteOffset(), wrapped);
                } else if (argument instanceof Argument.Scratch which) {
                    encoder.wholeBuffer(Objects.requireNonNull(scratch[which.index()]), Access.READ_WRITE);
                } else if (argument instanceof Argument.Table which) {
                    encoder.wholeBuffer(Objects.requireNonNull(tables[which.index()]), Access.READ);
                } else if (argument instanceof Argument.Local local) {
                    encoder.local(local.bytes());
                }
            }
            encoder.submit(wrapped == null ? null : wrapped.slots);
        }
    }

    private static void pointer(
            LaunchEncoder encoder, View view, boolean written, long origin, @Nullable WrappedOperands wrapped) {
        Access access = written ? Access.READ_WRITE : Access.READ;
        long bytes = view.layout().spanBytes();
        if (bytes == 0) {
            encoder.buffer(null, access, 0, 0);
        } else if (wrapped != null && view.storage.segment != null) {
            int slot = wrapped.slotOf(view);
            encoder.hostMemory(slot, access, wrapped.slots[slot].byteSize());
        } else {
            encoder.buffer(view.storage.buffer, access, origin, bytes);
        }
    }
}
