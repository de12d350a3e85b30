package io.gatun.internal.memory;

import io.gatun.Access;
import io.gatun.internal.driver.Buffer;
import io.gatun.internal.driver.Host;
import io.gatun.internal.plan.Layout;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A context's open mappings. */
public final class Mappings {
    /** What is known of a mapping. It does not keep the tensor reachable; the mapping and its segment do. */
    static final class Entry extends WeakReference<Storage> {
        final Access access;

        /** Null for wrapped memory and for an empty tensor. */
        final @Nullable Window window;

        /** Null if the mapping is shared. */
        final @Nullable Thread thread;

        private final long byteOffset;
        private final Layout layout;
        private final AtomicInteger count;
        private volatile boolean ended;

        private Entry(View view, Access access, @Nullable Window window, boolean shared) {
            super(view.storage);
            this.access = access;
            this.window = window;
            thread = shared ? null : Thread.currentThread();
            byteOffset = view.byteOffset();
            layout = view.layout();
            count = view.storage.mappings;
        }
    }

    private final Host host;
    private final Transfers transfers;

    /** Guards the list. Only the ending of an abandoned mapping calls the driver under it. */
    private final ReentrantLock lock = new ReentrantLock();

    private final List<Entry> open = new ArrayList<>();

    public Mappings(Host host, Transfers transfers) {
        this.host = host;
        this.transfers = transfers;
    }

    /** Needs the view's claim, for writing unless the access is to read. The segment keeps {@code context} reachable. */
    public OpenMapping open(View view, Access access, boolean shared, Object context) {
        requireNoOverlappingMapping(view, access != Access.READ);
        Buffer buffer = view.storage.buffer;
        long bytes = view.layout().spanBytes();
        Window window = buffer == null || bytes == 0 ? null : transfers.open(buffer, view.byteOffset(), bytes, access);
        lock.lock();
        try {
            host.requireOpen();
            OpenMapping mapping = new OpenMapping(new Entry(view, access, window, shared), view, context);
            open.add(mapping.entry);
            view.storage.mappings.incrementAndGet();
            return mapping;
        } catch (RuntimeException failure) {
            if (window != null) {
                window.abandon();
            }
            throw failure;
        } finally {
            lock.unlock();
        }
    }

    public void close(OpenMapping mapping) {
        mapping.closing.lock();
        try {
            if (!mapping.entry.ended) {
                mapping.revoke();
                end(mapping.entry);
            }
        } finally {
            mapping.closing.unlock();
            Reference.reachabilityFence(mapping);
        }
    }

    /** Refuses device work on a buffer that is mapped anywhere, which OpenCL leaves undefined unless both read. */
    public void requireNoConflict(Storage storage, boolean toWrite, String action) {
        requireNone(storage, -1, Long.MAX_VALUE, toWrite, action);
    }

    /** Refuses host access to bytes that a mapping covers, unless both only read. */
    public void requireNoOverlappingMapping(View view, boolean toWrite) {
        long from = view.byteOffset();
        String action = toWrite ? "write a tensor" : "read a tensor";
        requireNone(view.storage, from, from + view.layout().spanBytes(), toWrite, action);
    }

    /** Does {@link Host#shut}, unless a mapping is open. */
    public boolean shutHost() {
        lock.lock();
        try {
            reclaimAbandoned();
            if (!open.isEmpty()) {
                throw conflict("close the context", open.getFirst());
            }
            return host.shut();
        } finally {
            lock.unlock();
        }
    }

    /** Ends the mappings whose segments nobody can reach any more: those of dead threads and of forgotten tensors. */
    public void reclaimAbandoned() {
        lock.lock();
        try {
            for (int i = open.size() - 1; i >= 0; i--) {
                Entry entry = open.get(i);
                if (entry.refersTo(null) || (entry.thread != null && !entry.thread.isAlive())) {
                    end(entry);
                }
            }
        } finally {
            lock.unlock();
        }
    }

    private void requireNone(Storage storage, long from, long to, boolean toWrite, String action) {
        if (storage.mappings.get() == 0) {
            return;
        }
        lock.lock();
        try {
            reclaimAbandoned();
            for (Entry mapping : open) {
                boolean meets = from < mapping.byteOffset + mapping.layout.spanBytes() && mapping.byteOffset < to;
                if (mapping.refersTo(storage) && meets && (toWrite || mapping.access != Access.READ)) {
                    throw conflict(action, mapping);
                }
            }
        } finally {
            lock.unlock();
        }
    }

    /** The mapping counts until what it wrote has been queued, so that other threads' work comes after that. */
    private void end(Entry mapping) {
        try {
            if (mapping.window != null) {
                mapping.window.close();
            }
        } finally {
            remove(mapping);
        }
    }

    private void remove(Entry mapping) {
        lock.lock();
        try {
            mapping.ended = true;
            open.remove(mapping);
            mapping.count.decrementAndGet();
        } finally {
            lock.unlock();
        }
    }

    private static IllegalStateException conflict(String action, Entry mapping) {
        return new IllegalStateException("cannot " + action + " while a " + mapping.access + " mapping of "
                + mapping.layout + " is open; close the mapping first");
    }
}
