package io.gatun.internal;

import io.gatun.GatunException;
import io.gatun.bindings.gatun_h;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Step;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs plans, for operators and users' kernels alike. It needs the context's lock. */
final class Launcher {
    private static final int READ = gatun_h.GATUN_ACCESS_READ();
    private static final int READ_WRITE = READ | gatun_h.GATUN_ACCESS_WRITE();

    private final Engine engine;
    private final LaunchEncoder encoder;
    private final WrappedOperands wrapped;
    private @Nullable Prepared running;

    Launcher(Engine engine) {
        this.engine = engine;
        encoder = new LaunchEncoder(engine.host);
        wrapped = new WrappedOperands(engine);
    }

    @Nullable
    Prepared running() {
        return running;
    }

    /** Refuses operands that cannot be used now. Those from {@code firstOutput} on are to be written. */
    void check(View[] operands, int firstOutput) {
        for (int i = 0; i < operands.length; i++) {
            boolean written = i >= firstOutput;
            operands[i].storage.requireUsable(engine, written);
            engine.mappings.requireNoConflict(
                    operands[i].storage, written, written ? "write a tensor" : "read a tensor");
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
            Prepared.giveBack(prepared.tables, engine.allocator);
            throw failure;
        } finally {
            running = null;
            wrapped.release();
            Prepared.giveBack(prepared.scratch, engine.allocator);
            Reference.reachabilityFence(operands);
        }
    }

    /** Gets all that the plan needs before its first step, so that a refusal leaves the output as it was. */
    private void acquire(Prepared prepared) {
        Plan plan = prepared.plan;
        if (prepared.failuresSeen != engine.host.failures()) {
            prepared.failuresSeen = engine.host.failures();
            Prepared.giveBack(prepared.tables, engine.allocator);
        }
        for (int i = 0; i < prepared.kernels.length; i++) {
            if (plan.steps().get(i) instanceof Step.Launch launch) {
                kernel(prepared, i, launch);
            }
        }
        for (int i = 0; i < prepared.scratch.length; i++) {
            prepared.scratch[i] =
                    engine.allocator.acquire(Math.max(plan.scratchBytes().get(i), 1));
        }
        for (int i = 0; i < prepared.tables.length; i++) {
            if (prepared.tables[i] == null) {
                MemorySegment contents =
                        MemorySegment.ofArray(plan.tables().get(i).array());
                Buffer table = engine.allocator.acquire(Math.max(contents.byteSize(), 1));
                prepared.tables[i] = table;
                engine.transfers.upload(contents, table);
            }
        }
    }

    private Kernel kernel(Prepared prepared, int step, Step.Launch launch) {
        Kernel kernel = engine.kernels.get(launch.kernel(), prepared.kernels[step]);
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
                encoder.buffer(prepared.scratch[scratch.index()], READ_WRITE, 0, 0);
            } else if (argument instanceof Argument.Table table) {
                encoder.buffer(prepared.tables[table.index()], READ, 0, 0);
            } else if (argument instanceof Argument.Local local) {
                encoder.local(local.bytes());
            }
        }
        encoder.submit(wrapped.slots);
    }

    private void pointer(View view, boolean written, long origin) {
        int access = written ? READ_WRITE : READ;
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
