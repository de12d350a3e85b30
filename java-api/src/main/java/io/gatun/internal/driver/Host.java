package io.gatun.internal.driver;

import io.gatun.bindings.gatun_h;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A context of the host layer, and the lock that guards everything in it. No handle reaches C unless its thread holds
 * the lock or is counted as a waiter, so nothing is freed under a call.
 */
public final class Host {
    final MemorySegment handle;

    /** For the errors and out-parameters of calls made under the lock. */
    final Block error = Block.forError();

    final Block out = new Block(Long.BYTES);

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition noWaiters = lock.newCondition();
    private final ArrayDeque<Block> spareErrors = new ArrayDeque<>();
    private final @Nullable Profiler profiler;
    private final CompletableFuture<@Nullable Void> released = new CompletableFuture<>();
    private int waiters;
    private int failures;
    private boolean closed;

    public Host(DeviceInfo device, boolean profile) {
        profiler = profile ? new Profiler() : null;
        long flags = profile ? gatun_h.GATUN_CONTEXT_PROFILE() : 0;
        error.check(gatun_h.gatun_context_create(device.index(), flags, 1, out.segment, error.segment));
        handle = out.getHandle();
    }

    /** Takes the lock, or throws if the context is closed. */
    public void enter() {
        if (!enterIfOpen()) {
            throw closedException();
        }
    }

    public boolean enterIfOpen() {
        lock.lock();
        if (closed) {
            lock.unlock();
            return false;
        }
        return true;
    }

    public void exit() {
        try {
            if (profiler != null && !closed) {
                profiler.collect(handle);
            }
        } finally {
            lock.unlock();
        }
    }

    long launchTag(String kernelName) {
        return profiler == null ? 0 : profiler.tag(kernelName);
    }

    /** Waits, keeping the lock, for the work on {@code buffer}, or for all work if it is null. */
    public void await(@Nullable Buffer buffer) {
        checkWait(waitFor(buffer, error), error);
    }

    /** Waits likewise, but lets other threads in meanwhile: the caller must check its objects again. */
    public void awaitUnlocked(@Nullable Buffer buffer) {
        Block ownError = spareErrors.isEmpty() ? Block.forError() : spareErrors.pop();
        waiters++;
        if (buffer != null) {
            buffer.retain();
        }
        int status;
        lock.unlock();
        try {
            status = waitFor(buffer, ownError);
        } finally {
            lock.lock();
            if (buffer != null) {
                buffer.release();
            }
            spareErrors.push(ownError);
            if (--waiters == 0) {
                noWaiters.signalAll();
            }
        }
        checkWait(status, ownError);
    }

    /** How many waits have failed. Any of them may have lost a buffer that was written earlier. */
    public int failures() {
        return failures;
    }

    public void requireOpen() {
        if (closed) {
            throw closedException();
        }
    }

    /** Frees the context with everything in it, once the threads that wait on it have returned. */
    public void close() {
        closed = true;
        while (waiters > 0) {
            noWaiters.awaitUninterruptibly();
        }
        try {
            if (profiler != null) {
                waitFor(null, error);
                profiler.collect(handle);
            }
        } finally {
            gatun_h.gatun_context_release(handle);
            released.complete(null);
        }
    }

    /** Waits, without the lock, until a context that is closing has finished its work and is freed. */
    public void awaitRelease() {
        released.join();
    }

    private void checkWait(int status, Block from) {
        failures += status == gatun_h.GATUN_OK() ? 0 : 1;
        from.check(status);
    }

    private int waitFor(@Nullable Buffer buffer, Block into) {
        return buffer == null
                ? gatun_h.gatun_context_finish(handle, into.segment)
                : gatun_h.gatun_buffer_wait(buffer.handle, into.segment);
    }

    private static IllegalStateException closedException() {
        return new IllegalStateException("the context is closed");
    }

    public String lastError() {
        return error.getString(0);
    }
}
