package io.gatun.internal.picture;

import java.util.concurrent.Semaphore;

/** A bound on the bytes that all threads hold for one purpose. A request above the bound waits until it is alone. */
public final class Allowance {
    /** Bytes that are held until it is closed, which is done once. */
    public interface Share extends AutoCloseable {
        @Override
        void close();
    }

    private final int limit;
    private final Semaphore free;

    public Allowance(int limit) {
        this.limit = limit;
        this.free = new Semaphore(limit, true);
    }

    public Share take(long bytes) {
        int taken = Math.clamp(bytes, 0, limit);
        free.acquireUninterruptibly(taken);
        return () -> free.release(taken);
    }
}
