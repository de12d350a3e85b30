package io.gatun.internal.memory;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The thread that frees what the collector finds unreachable. Unlike a {@code Cleaner}'s, it ends when the last context
 * closes, so it keeps no class loader alive.
 */
final class Reaper implements Runnable {
    private static final ReentrantLock LOCK = new ReentrantLock();
    private static @Nullable Reaper running;

    /** Takes references that are also {@code Runnable}. Any other ends the thread. */
    final ReferenceQueue<Object> queue = new ReferenceQueue<>();

    private final Thread thread = new Thread(null, this, "gatun-reaper", 0, false);
    private int users;

    private Reaper() {}

    static Reaper open() {
        LOCK.lock();
        try {
            Reaper reaper = running;
            if (reaper == null) {
                reaper = new Reaper();
                reaper.thread.setDaemon(true);
                reaper.thread.setContextClassLoader(null);
                reaper.thread.start();
                running = reaper;
            }
            reaper.users++;
            return reaper;
        } finally {
            LOCK.unlock();
        }
    }

    void close() {
        LOCK.lock();
        try {
            if (--users > 0) {
                return;
            }
            running = null;
        } finally {
            LOCK.unlock();
        }
        new PhantomReference<>(this, queue).enqueue();
        try {
            if (!thread.equals(Thread.currentThread())) {
                thread.join();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void run() {
        while (true) {
            try {
                Reference<?> found = queue.remove();
                if (!(found instanceof Runnable reclaim)) {
                    return;
                }
                reclaim.run();
            } catch (InterruptedException | RuntimeException ignored) {
                // Nobody waits for this, and the other contexts still need the thread.
            }
        }
    }
}
