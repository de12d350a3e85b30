package io.gatun.internal.driver;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Platform threads that wait in a driver for others. A virtual thread that waited in native code would keep its carrier
 * from all other virtual threads, so it parks while one of these does. They end when they have been idle for a second.
 */
final class Waiters {
    final ThreadPoolExecutor threads;

    Waiters(int most) {
        this(most, most, new LinkedBlockingQueue<>(), "gatun-waiter");
    }

    private Waiters(int core, int most, BlockingQueue<Runnable> queue, String name) {
        ThreadFactory factory = Thread.ofPlatform()
                .daemon()
                .inheritInheritableThreadLocals(false)
                .name(name)
                .factory();
        threads = new ThreadPoolExecutor(core, most, 1, TimeUnit.SECONDS, queue, factory);
        threads.allowCoreThreadTimeOut(true);
    }

    /** Has a thread for each piece of work, which may be any work. */
    static Waiters unbounded() {
        return new Waiters(0, Integer.MAX_VALUE, new SynchronousQueue<>(), "gatun-helper");
    }

    CompletableFuture<Void> start(Runnable wait) {
        return CompletableFuture.runAsync(wait, threads);
    }

    /** Ends each thread as soon as it is idle. */
    void retire() {
        threads.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
    }

    void run(Runnable wait) {
        join(start(wait));
    }

    <T extends @Nullable Object> T get(Supplier<T> wait) {
        return join(CompletableFuture.supplyAsync(wait, threads));
    }

    /** Ignores interrupts, since the waiter is using the caller's memory. */
    private static <T extends @Nullable Object> T join(CompletableFuture<T> wait) {
        try {
            return wait.join();
        } catch (CompletionException failure) {
            if (failure.getCause() instanceof RuntimeException cause) {
                cause.setStackTrace(new Throwable().getStackTrace());
                throw cause;
            }
            throw failure.getCause() instanceof Error cause ? cause : new AssertionError(failure);
        }
    }
}
