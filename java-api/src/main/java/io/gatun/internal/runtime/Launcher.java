package io.gatun.internal.runtime;

import io.gatun.Access;
import io.gatun.GatunException;
import io.gatun.internal.driver.Buffer;
import io.gatun.internal.driver.Host;
import io.gatun.internal.driver.Kernel;
import io.gatun.internal.driver.LaunchEncoder;
import io.gatun.internal.memory.Allocator;
import io.gatun.internal.memory.Mappings;
import io.gatun.internal.memory.Overlap;
import io.gatun.internal.memory.Transfers;
import io.gatun.internal.memory.View;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Step;
import io.gatun.internal.program.KernelCache;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs plans, for operators and users' kernels alike. It needs the context's lock. */
final class Launcher {
    private final Host host;
    private final Allocator allocator;
    private final Mappings mappings;
    private final Transfers transfers;
    private final KernelCache kernels;
    private final LaunchEncoder encoder;
    private final WrappedOperands wrapped;
    private @Nullable Prepared running;

    Launcher(
            Host host,
            Allocator allocator,
            Mappings mappings,
            Transfers transfers,
            KernelCache kernels,
            boolean zeroCopy) {
        this.host = host;
        this.allocator = allocator;
        this.mappings = mappings;
        this.transfers = transfers;
        this.kernels = kernels;
        encoder = new LaunchEncoder(host);
        wrapped = new WrappedOperands(host, allocator, transfers, zeroCopy);
    }

    @Nullable
    Prepared running() {
        return running;
    }

    /** Refuses operands that cannot be used now. Those from {@code firstOutput} on are to be written. */
    void check(View[] operands, int firstOutput) {
        for (int i = 0; i < operands.length; i++) {
            boolean written = i >= firstOutput;
            operands[i].storage.requireUsable(host, written);
            mappings.requireNoConflict(operands[i].storage, written, written ? "write a tensor" : "read a tensor");
        }
    }

    /**
     * Runs a plan on checked operands.
     *
     * @param overwrites whether the plan sets every element of its outputs without reading them
     */
    void run(Prepared prepared, View[] operands, int firstOutput, boolean overwrites) {
        for (int out = firstOutput; out < operands.length; out++) {
            for (int other = 0; other < out; other++) {
                Overlap.require(operands[out], operands[other], prepared.plan.inPlace());
            }
        }
        List<Step> steps = prepared.plan.steps();
        if (steps.isEmpty()) {
            return;
        }
        running = prepared;
        try {
            acquire(prepared);
            View[] bound = wrapped.bind(prepared.plan, operands, firstOutput, overwrites);
            for (int i = 0; i < steps.size(); i++) {
                if (steps.get(i) instanceof Step.Launch launch) {
                    launch(prepared, kernel(prepared, i, launch), launch, bound, firstOutput);
                } else if (steps.get(i) instanceof Step.Copy copy) {
                    View from = bound[copy.operand()];
                    Buffer to = Objects.requireNonNull(prepared.scratch[copy.scratch()]);
                    Objects.requireNonNull(from.storage.buffer)
                            .copyTo(from.byteOffset() + copy.fromByte(), to, copy.toByte(), copy.bytes());
                }
            }
            wrapped.complete(operands, bound, firstOutput);
        } catch (GatunException failure) {
            // The tables may be among what the device has lost.
            Prepared.giveBack(prepared.tables, allocator);
            throw failure;
        } finally {
            running = null;
            wrapped.release();
            Prepared.giveBack(prepared.scratch, allocator);
            Reference.reachabilityFence(operands);
        }
    }

    /** Gets all that the plan needs before its first step, so that a refusal leaves the output as it was. */
    private void acquire(Prepared prepared) {
        Plan plan = prepared.plan;
        if (prepared.failuresSeen != host.failures()) {
            prepared.failuresSeen = host.failures();
            Prepared.giveBack(prepared.tables, allocator);
        }
        for (int i = 0; i < prepared.kernels.length; i++) {
            if (plan.steps().get(i) instanceof Step.Launch launch) {
                kernel(prepared, i, launch);
            }
        }
        for (int i = 0; i < prepared.scratch.length; i++) {
            prepared.scratch[i] = allocator.acquire(Math.max(plan.scratchBytes().get(i), 1));
        }
        for (int i = 0; i < prepared.tables.length; i++) {
            if (prepared.tables[i] == null) {
                MemorySegment contents =
                        MemorySegment.ofArray(plan.tables().get(i).array());
                Buffer table = allocator.acquire(Math.max(contents.byteSize(), 1));
                prepared.tables[i] = table;
                transfers.upload(contents, table);
            }
        }
    }

    private Kernel kernel(Prepared prepared, int step, Step.Launch launch) {
        Kernel kernel = kernels.get(launch.kernel(), prepared.kernels[step]);
        prepared.kernels[step] = kernel;
        return kernel;
    }

    private void launch(Prepared prepared, Kernel kernel, Step.Launch launch, View[] operands, int firstOutput) {
        encoder.begin(kernel, launch.range());
        List<Argument> arguments = launch.arguments();
        // No pattern switch and no iterator: one is slow to link, and the other allocates.
        for (int i = 0; i < arguments.size(); i++) {
            Argument argument = arguments.get(i);
            if (argument instanceof Argument.Value value) {
                encoder.value(value.bytes());
            } else if (argument instanceof Argument.Operand operand) {
                View view = operands[operand.index()];
                pointer(view, operand.index() >= firstOutput, 0);
                encoder.value(view.storage.buffer == null ? 0 : view.offset);
            } else if (argument instanceof Argument.Direct direct) {
                View view = operands[direct.index()];
                pointer(view, direct.index() >= firstOutput, view.byteOffset());
            } else if (argument instanceof Argument.Scratch scratch) {
                encoder.buffer(prepared.scratch[scratch.index()], Access.READ_WRITE, 0, 0);
            } else if (argument instanceof Argument.Table table) {
                encoder.buffer(prepared.tables[table.index()], Access.READ, 0, 0);
            } else if (argument instanceof Argument.Local local) {
                encoder.local(local.bytes());
            }
        }
        encoder.submit(wrapped.slots);
    }

    private void pointer(View view, boolean written, long origin) {
        Access access = written ? Access.READ_WRITE : Access.READ;
        long bytes = view.layout().spanBytes();
        if (bytes == 0) {
            encoder.buffer(null, access, 0, 0);
        } else if (view.storage.segment != null) {
            encoder.hostMemory(wrapped.slotOf(view), access, bytes);
        } else {
            encoder.buffer(view.storage.buffer, access, origin, bytes);
        }
    }
}
