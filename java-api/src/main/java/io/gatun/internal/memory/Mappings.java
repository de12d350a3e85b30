package io.gatun.internal.memory;

import io.gatun.Access;
import io.gatun.internal.driver.Buffer;
import io.gatun.internal.driver.Host;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A context's open mappings. Holding them keeps their tensors from the cleaner. */
public final class Mappings {
    private final Host host;
    private final Transfers transfers;

    /** Guards the list. Only the ending of an abandoned mapping calls the driver under it. */
    private final ReentrantLock lock = new ReentrantLock();

    private final List<OpenMapping> open = new ArrayList<>();

    public Mappings(Host host, Transfers transfers) {
        this.host = host;
        this.transfers = transfers;
    }

    /** Needs the view's claim, for writing unless the access is to read. */
    public OpenMapping open(View view, Access access, boolean shared) {
        requireNoOverlappingMapping(view, access != Access.READ);
        Buffer buffer = view.storage.buffer;
        long bytes = view.layout().spanBytes();
        Window window = buffer == null || bytes == 0 ? null : transfers.open(buffer, view.byteOffset(), bytes, access);
        lock.lock();
        try {
            host.requireOpen();
            OpenMapping mapping = new OpenMapping(view, access, window, shared);
            open.add(mapping);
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
            if (!mapping.ended) {
                mapping.revoke();
                end(mapping);
            }
        } finally {
            mapping.closing.unlock();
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

    /** Ends the mappings of dead threads, whose segments nobody can reach any more. */
    public void reclaimAbandoned() {
        lock.lock();
        try {
            for (int i = open.size() - 1; i >= 0; i--) {
                @Nullable Thread owner = open.get(i).owner;
                if (owner != null && !owner.isAlive()) {
                    end(open.get(i));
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
            for (OpenMapping mapping : open) {
                View mapped = mapping.view;
                long start = mapped.byteOffset();
                boolean meets = from < start + mapped.layout().spanBytes() && start < to;
                if (mapped.storage == storage && meets && (toWrite || mapping.access != Access.READ)) {
                    throw conflict(action, mapping);
                }
            }
        } finally {
            lock.unlock();
        }
    }

    /** The mapping counts until what it wrote has been queued, so that other threads' work comes after that. */
    private void end(OpenMapping mapping) {
        try {
            if (mapping.window != null) {
                mapping.window.close();
            }
        } finally {
            remove(mapping);
        }
    }

    private void remove(OpenMapping mapping) {
        lock.lock();
        try {
            mapping.ended = true;
            open.remove(mapping);
            mapping.view.storage.mappings.decrementAndGet();
        } finally {
            lock.unlock();
        }
    }

    private static IllegalStateException conflict(String action, OpenMapping mapping) {
        return new IllegalStateException("cannot " + action + " while a " + mapping.access + " mapping of "
                + mapping.view.layout() + " is open; close the mapping first");
    }
}
