package io.gatun.internal.runtime;

import io.gatun.Access;
import io.gatun.internal.driver.Buffer;
import io.gatun.internal.memory.Admission;
import io.gatun.internal.memory.Transfers;
import io.gatun.internal.memory.View;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Planner;
import java.io.InterruptedIOException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One call of many steps on several threads, such as a batch of picture files. Closing the context waits for it as for
 * any other call. Its tensors are its own until it returns one, so its steps skip the checks on users' tensors.
 */
public final class LongCall implements AutoCloseable {
    private final Engine engine;
    private final Thread caller = Thread.currentThread();
    private volatile boolean interrupted;

    public LongCall(Engine engine) {
        this.engine = engine;
        engine.host.enter();
    }

    /** Whether each transfer and launch costs so much that many pictures had better share one. */
    public boolean queuesWork() {
        return !engine.host.builtIn;
    }

    public DeviceDecoding decoding() {
        return engine.decoding;
    }

    public long largestBuffer() {
        return engine.device.maxBufferBytes();
    }

    public int threads() {
        return engine.threads;
    }

    /** The most memory that one piece of work could get. */
    public long budget() {
        return Math.min(engine.allocator.usage().budget(), engine.hostBudget);
    }

    public void requireNotInterrupted() throws InterruptedIOException {
        if (isInterrupted()) {
            throw new InterruptedIOException("interrupted");
        }
    }

    /** Returns null only if it would have to wait and may not. */
    public Admission.@Nullable Reservation reserve(long bytes, Admission.Worker worker, boolean mayWait)
            throws InterruptedIOException {
        Admission.Reservation reservation = engine.admission.tryReserve(bytes, worker);
        if (reservation != null || !mayWait) {
            return reservation;
        }
        reservation = engine.admission.reserve(bytes, worker, this::isInterrupted);
        try {
            engine.allocator.makeRoom(bytes);
            return reservation;
        } catch (RuntimeException | Error failure) {
            reservation.close();
            throw failure;
        }
    }

    /** Frees the idle buffers that the budget cannot hold beside the reservations. */
    public void leaveRoom() {
        engine.allocator.leaveRoom(engine.admission.promised());
    }

    /** Like {@link #allocate}, but waits for reservations that take the room. */
    public View allocateInTurn(Layout layout) throws InterruptedIOException {
        try (Admission.Reservation _ =
                layout.spanBytes() > budget() ? null : reserve(layout.spanBytes(), Admission.Worker.HOST, true)) {
            return allocate(layout);
        }
    }

    /** Returns a tensor with unspecified contents. */
    public View allocate(Layout layout) {
        return engine.allocateUnfilled(layout, false);
    }

    public <E extends Exception> void write(View dense, Transfers.WindowUser<E> writer) throws E {
        Buffer buffer = Objects.requireNonNull(dense.storage.buffer);
        engine.transfers.inWindow(buffer, dense.byteOffset(), dense.layout().spanBytes(), Access.WRITE, writer);
    }

    /** Waits for the work on a view, and copies it. */
    public void read(View dense, MemorySegment to) {
        engine.transfers.download(
                Objects.requireNonNull(dense.storage.buffer), dense.byteOffset(), dense.layout(), to, true);
    }

    /** Like {@link #run}, for a plan that will not come again. */
    public void runOnce(Planner planner, View... operands) {
        engine.launcher.run(engine.plans.once(planner, operands), operands, operands.length - planner.outputs(), true);
    }

    /** Runs an operator into the last operand. */
    public void run(Planner planner, View... operands) {
        engine.launcher.run(engine.plans.get(planner, operands), operands, operands.length - 1, true);
    }

    /** Starts the tasks in order, on this thread and on idle cores, until one throws. It waits for those that started. */
    public void shareOut(int tasks, long mostThreads, Task task) throws InterruptedIOException {
        new Team(engine.host.helpers(), Math.clamp(mostThreads, 1, engine.threads), tasks, index -> {
                    requireNotInterrupted();
                    return task.run(index);
                })
                .run(() -> interrupted = true);
    }

    public interface Task {
        /** Returns whether to start more. */
        boolean run(int index) throws InterruptedIOException;
    }

    /** It remembers, because the caller's flag reads as clear while that thread waits for a lock. */
    private boolean isInterrupted() {
        if (caller.isInterrupted()) {
            interrupted = true;
        }
        return interrupted;
    }

    @Override
    public void close() {
        engine.exitAfterQueueing();
    }
}
