package io.gatun.internal.driver;

import io.gatun.bindings.gatun_h;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A context of the host layer. Any number of threads may be inside it, between {@link #enter} and {@link #exit}, and no
 * handle reaches C from outside, so nothing is freed under a call.
 */
public final class Host {
    public static final int CORES = Runtime.getRuntime().availableProcessors();

    private static final int MAX_WAITERS = 16;

    /** Half of the commands that a queue holds, after which a call would wait for room in native code. */
    private static final int MAX_COMMANDS_AHEAD = 512;

    /** Whether this is the built-in device, on which every call is finished when it returns. */
    public final boolean builtIn;

    final MemorySegment handle;
    final @Nullable Profiler profiler;

    private final Gate gate = new Gate();
    private final CountDownLatch released = new CountDownLatch(1);
    private final AtomicInteger failures = new AtomicInteger();
    private final AtomicLong commands = new AtomicLong();

    /** So many of the commands are known to have finished. */
    private volatile long finished;

    /** Made on demand. */
    private final Map<Wait, Waiters> waiters = new HashMap<>();

    /** Each kind has threads of its own, so that it cannot use up another's. */
    enum Wait {
        DEVICE,
        MEMORY,
        BUILD,
        FUTURE,
        HELP
    }

    public Host(DeviceInfo device, int threads, boolean profile) {
        builtIn = device.isBuiltIn();
        if (!builtIn) {
            Warmup.OPENCL.start();
        }
        if (threads < CORES) {
            occupyCores(0);
        }
        profiler = profile ? new Profiler() : null;
        long flags = profile ? gatun_h.GATUN_CONTEXT_PROFILE() : 0;
        try (Call call = Call.borrow()) {
            call.check(
                    gatun_h.gatun_context_create(device.index(), flags, threads, call.out.segment, call.error.segment));
            handle = call.out.getHandle();
        }
    }

    /** A kernel's binary is only for contexts of the device that have the same key. */
    public long binaryKey() {
        return gatun_h.gatun_context_binary_key(handle);
    }

    public void enter() {
        if (!enterIfOpen()) {
            throw closedException();
        }
    }

    public boolean enterIfOpen() {
        return gate.enter();
    }

    public void exit() {
        try {
            if (profiler != null) {
                profiler.collect(handle);
            }
        } finally {
            gate.exit();
        }
    }

    public void requireOpen() {
        if (gate.isShut()) {
            throw closedException();
        }
    }

    /** Waits for the work on {@code buffer}, or for all work if it is null. */
    public void await(@Nullable Buffer buffer) {
        if (builtIn) {
            return;
        }
        if (shouldPark() && (buffer == null || buffer.isBusy())) {
            waiters(Wait.DEVICE).run(() -> await(buffer));
            return;
        }
        try (Call call = Call.borrow()) {
            int status = buffer == null
                    ? gatun_h.gatun_context_finish(handle, call.error.segment)
                    : gatun_h.gatun_buffer_wait(buffer.handle, call.error.segment);
            if (status != gatun_h.GATUN_OK()) {
                failures.incrementAndGet();
            }
            call.check(status);
        }
    }

    /** Parks a virtual thread that is far ahead of the device, before a full queue can block its carrier. */
    public void awaitRoom() {
        if (!shouldPark() || commands.get() - finished <= MAX_COMMANDS_AHEAD) {
            return;
        }
        long submitted = commands.get();
        long backlog = gatun_h.gatun_context_backlog(handle);
        finished = submitted - backlog;
        if (backlog > MAX_COMMANDS_AHEAD) {
            await(null);
        }
    }

    /** Changes the count of the process's threads that are busy with long work of Gatun's, and returns it. */
    public static long occupyCores(int change) {
        return gatun_h.gatun_cores_occupy(CORES, change);
    }

    /** Threads that start work at once, and end with the context. */
    public Executor helpers() {
        return waiters(Wait.HELP).threads;
    }

    /** Gives the system the freed memory that the C library has kept. */
    public static void trimHeap() {
        gatun_h.gatun_trim_heap();
    }

    /** Waits for all work from outside the context, which may be closing. */
    public void finishOrAwaitRelease() {
        if (!enterIfOpen()) {
            awaitRelease(Long.MAX_VALUE);
            return;
        }
        try {
            await(null);
        } finally {
            exit();
        }
    }

    public CompletableFuture<Void> whenDone() {
        requireOpen();
        if (builtIn) {
            return CompletableFuture.completedFuture(null);
        }
        // Callers' actions run elsewhere, so one that blocks holds up no other future.
        return waiters(Wait.FUTURE).start(this::finishOrAwaitRelease).whenCompleteAsync((result, failure) -> {});
    }

    /** How many waits have failed. Any of them may have lost a buffer that was written earlier. */
    public int failures() {
        return failures.get();
    }

    /** Lets no more calls in. Whoever gets true must then call {@link #release}, from outside. */
    public boolean shut() {
        return gate.shut();
    }

    /** Frees the context with everything in it, once the calls inside have returned and its work is done. */
    public void release() {
        gate.awaitEmpty();
        if (shouldPark()) {
            waiters(Wait.DEVICE).run(this::release);
            return;
        }
        try (Call call = Call.borrow()) {
            if (profiler != null) {
                gatun_h.gatun_context_finish(handle, call.error.segment);
                profiler.collect(handle);
            }
        } finally {
            gatun_h.gatun_context_release(handle);
            released.countDown();
            retireWaiters();
        }
    }

    private synchronized void retireWaiters() {
        for (Waiters threads : waiters.values()) {
            threads.retire();
        }
    }

    /** Returns when the context has been freed, or the time is up. It is for Gatun's own threads. */
    public void awaitRelease(long seconds) {
        try {
            boolean unused = released.await(seconds, TimeUnit.SECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    void countCommand() {
        if (!builtIn) {
            commands.incrementAndGet();
        }
    }

    /** Whether this thread should leave a call that waits to {@link #waiters}. */
    boolean shouldPark() {
        return !builtIn && Thread.currentThread().isVirtual();
    }

    synchronized Waiters waiters(Wait kind) {
        Waiters threads = waiters.get(kind);
        if (threads == null) {
            threads = kind == Wait.HELP ? Waiters.unbounded() : new Waiters(kind == Wait.FUTURE ? 1 : MAX_WAITERS);
            waiters.put(kind, threads);
        }
        return threads;
    }

    private static IllegalStateException closedException() {
        return new IllegalStateException("the context is closed");
    }
}
