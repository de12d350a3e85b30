package io.gatun.internal.memory;

import io.gatun.internal.driver.Buffer;
import io.gatun.internal.driver.Host;
import io.gatun.internal.plan.Layout;
import java.lang.ref.PhantomReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Frees a context and each of its tensors exactly once: when it is closed, or when it has been forgotten. */
public final class Ownership {
    final BufferPool pool;

    private final Host host;
    private final Mappings mappings;
    private final Reaper reaper = Reaper.open();

    /** In no order. It guards itself and each entry's index. */
    private final List<TrackedBuffer> tracked = new ArrayList<>();

    /** Null once it is closed. */
    private volatile @Nullable TrackedContext context;

    Ownership(Host host, BufferPool pool, Mappings mappings) {
        this.host = host;
        this.pool = pool;
        this.mappings = mappings;
    }

    /** Has {@code close}, which must not refer to the context, run if that is forgotten. */
    public void trackContext(Object opened, Runnable close) {
        context = new TrackedContext(opened, close);
        LeakSearch.OPEN.add(this);
        LeakSearch.beforeGrowth(this, LeakSearch.CONTEXT_BYTES);
    }

    /** Comes once, after the context has been freed. */
    public void close() {
        LeakSearch.OPEN.remove(this);
        context = null;
        reaper.close();
    }

    /** Gives a tensor's buffer back when it is closed, or has been forgotten. */
    public void track(Storage storage, Buffer buffer, Layout layout) {
        TrackedBuffer entry = new TrackedBuffer(storage, buffer, layout);
        synchronized (tracked) {
            entry.index = tracked.size();
            tracked.add(entry);
        }
        storage.tracked = entry;
    }

    int tensors() {
        synchronized (tracked) {
            return tracked.size();
        }
    }

    /** Does the reaper's work at once, for what collections have found so far. */
    void reclaimCollected() {
        TrackedContext whole = context;
        if (whole != null && whole.refersTo(null)) {
            whole.run();
            return;
        }
        List<TrackedBuffer> all;
        synchronized (tracked) {
            all = List.copyOf(tracked);
        }
        for (TrackedBuffer entry : all) {
            if (entry.refersTo(null)) {
                entry.run();
            }
        }
    }

    private void untrack(TrackedBuffer entry) {
        synchronized (tracked) {
            TrackedBuffer last = tracked.removeLast();
            if (last != entry) {
                last.index = entry.index;
                tracked.set(entry.index, last);
            }
        }
    }

    private final class TrackedContext extends PhantomReference<Object> implements Runnable {
        private final Runnable close;

        TrackedContext(Object opened, Runnable close) {
            super(opened, reaper.queue);
            this.close = close;
        }

        @Override
        public void run() {
            if (context != null) {
                close.run();
                LeakSearch.foundContext();
            }
        }
    }

    final class TrackedBuffer extends PhantomReference<Storage> implements Runnable {
        /** Held until the buffer is in the pool, so that whoever reclaims finds it there if the reaper came first. */
        private final ReentrantLock returning = new ReentrantLock();

        private final Buffer buffer;
        private final Layout layout;
        private boolean returned;
        private int index;

        private TrackedBuffer(Storage storage, Buffer buffer, Layout layout) {
            super(storage, reaper.queue);
            this.buffer = buffer;
            this.layout = layout;
        }

        /** From inside the context. */
        void giveBack() {
            returning.lock();
            try {
                if (!returned) {
                    returned = true;
                    pool.giveBack(buffer);
                    if (refersTo(null)) {
                        LeakSearch.foundTensor(layout);
                    }
                    untrack(this);
                }
            } finally {
                returning.unlock();
            }
        }

        /** The tensor is unreachable. */
        @Override
        public void run() {
            if (!host.enterIfOpen()) {
                return;
            }
            try {
                mappings.reclaimAbandoned();
                giveBack();
            } finally {
                host.exit();
            }
        }
    }
}
