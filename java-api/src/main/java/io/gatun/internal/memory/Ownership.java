package io.gatun.internal.memory;

import io.gatun.internal.driver.Buffer;
import io.gatun.internal.driver.Host;
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** Returns each tensor's buffer to the pool exactly once: when it is closed, or when it has been forgotten. */
final class Ownership {
    private static final Cleaner CLEANER = Cleaner.create();

    /** How far live memory may grow, at least, before a garbage collection looks for forgotten tensors in it. */
    private static final long UNCOLLECTED_BYTES = 256 << 20;

    private final Host host;
    private final BufferPool pool;

    /** In no order. It guards itself and each deed's index. */
    private final List<Deed> deeds = new ArrayList<>();

    /**
     * The live bytes past which to collect. Only a forgotten tensor lowers it, so a program that closes its tensors
     * pays for a few collections as it first grows, and for none after.
     */
    private final AtomicLong collectAt = new AtomicLong(UNCOLLECTED_BYTES);

    Ownership(Host host, BufferPool pool) {
        this.host = host;
        this.pool = pool;
    }

    void track(Storage storage, Buffer buffer) {
        Deed deed = new Deed(storage, buffer);
        synchronized (deeds) {
            deed.index = deeds.size();
            deeds.add(deed);
        }
        storage.cleanable = CLEANER.register(storage, deed);
    }

    /** A tensor is tiny on the heap, so the JVM sees no reason of its own to collect. Returns whether this did. */
    boolean reclaimForgottenIfGrown() {
        long mark = collectAt.get();
        if (pool.usage().live() <= mark || !collectAt.compareAndSet(mark, nextMark())) {
            return false;
        }
        // What is idle now has suited no request while all that memory was taken.
        pool.dropIdle();
        reclaimForgotten();
        return true;
    }

    /** Asks for one collection, and does the cleaning itself rather than wait for the cleaner's thread. */
    void reclaimForgotten() {
        System.gc();
        List<Deed> all;
        synchronized (deeds) {
            all = List.copyOf(deeds);
        }
        for (Deed deed : all) {
            if (deed.refersTo(null)) {
                deed.run();
            }
        }
    }

    private long nextMark() {
        long live = pool.usage().live();
        return live + Math.max(UNCOLLECTED_BYTES, live / 2);
    }

    private void forget(Deed deed) {
        synchronized (deeds) {
            Deed last = deeds.removeLast();
            if (last != deed) {
                last.index = deed.index;
                deeds.set(deed.index, last);
            }
        }
    }

    private final class Deed extends PhantomReference<Storage> implements Runnable {
        /** Held until the buffer is in the pool, so that whoever reclaims finds it there if the cleaner came first. */
        private final ReentrantLock returning = new ReentrantLock();

        private final Buffer buffer;
        private boolean returned;
        private int index;

        Deed(Storage storage, Buffer buffer) {
            super(storage, null);
            this.buffer = buffer;
        }

        @Override
        public void run() {
            if (!host.enterIfOpen()) {
                return;
            }
            returning.lock();
            try {
                if (!returned) {
                    returned = true;
                    pool.giveBack(buffer);
                    forget(this);
                    if (refersTo(null)) {
                        collectAt.accumulateAndGet(nextMark(), Math::min);
                    }
                }
            } finally {
                returning.unlock();
                host.exit();
            }
        }
    }
}
