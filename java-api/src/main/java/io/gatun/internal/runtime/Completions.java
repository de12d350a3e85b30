package io.gatun.internal.runtime;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Waits for a context's work on one thread of its own, which ends when it has been idle for a second. */
final class Completions {
    private final ThreadPoolExecutor waiter = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().daemon().name("gatun-waiter").factory());

    CompletableFuture<Void> after(Runnable wait) {
        // Callers' actions run elsewhere, so one that blocks holds up no other future.
        return CompletableFuture.runAsync(wait, waiter).whenCompleteAsync((result, failure) -> {});
    }
}
