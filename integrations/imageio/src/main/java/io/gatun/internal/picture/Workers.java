package io.gatun.internal.picture;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Shares tasks between the caller and threads that end with the call, so that none outlives a class loader. */
final class Workers {
    private Workers() {}

    /** Starts the tasks in order, until one returns false or throws, and waits for those that have started. */
    static void run(int tasks, IntPredicate task) {
        AtomicInteger next = new AtomicInteger();
        AtomicReference<@Nullable Throwable> thrown = new AtomicReference<>();
        Runnable work = () -> {
            try {
                int index = next.getAndIncrement();
                while (index < tasks && task.test(index)) {
                    index = next.getAndIncrement();
                }
            } catch (RuntimeException | Error e) {
                thrown.compareAndSet(null, e);
            }
            next.set(tasks);
        };
        int threads = Integer.getInteger("gatun.threads", Runtime.getRuntime().availableProcessors());
        try (ExecutorService others = Executors.newThreadPerTaskExecutor(
                Thread.ofPlatform().daemon().name("gatun-decoder").factory())) {
            for (int i = 1; i < Math.min(tasks, threads); i++) {
                others.execute(work);
            }
            work.run();
        }
        if (thrown.get() instanceof Error error) {
            throw error;
        }
        if (thrown.get() instanceof RuntimeException exception) {
            throw exception;
        }
    }
}
