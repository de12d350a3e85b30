package io.gatun.internal.memory;

import io.gatun.Access;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A window that a user holds, with the arena that ends their access to it. */
public final class OpenMapping {
    final View view;
    final Access access;

    /** Null for wrapped memory and for an empty tensor. */
    final @Nullable Window window;

    /** Null if the mapping is shared. */
    final @Nullable Thread owner;

    /** Makes a second thread that closes it wait for the first. */
    final ReentrantLock closing = new ReentrantLock();

    volatile boolean ended;

    private final Arena arena;
    private final MemorySegment segment;

    OpenMapping(View view, Access access, @Nullable Window window, boolean shared) {
        this.view = view;
        this.access = access;
        this.window = window;
        owner = shared ? null : Thread.currentThread();
        arena = shared ? Arena.ofShared() : Arena.ofConfined();
        // Wrapped memory stays in the caller's scope: in ours, it could be freed under the mapping.
        MemorySegment memory = view.wrapped();
        if (memory == null) {
            memory = MemorySegment.ofAddress(window == null ? 0 : window.address)
                    .reinterpret(view.layout().spanBytes(), arena, null);
        }
        segment = access == Access.READ ? memory.asReadOnly() : memory;
    }

    public MemorySegment segment() {
        if (!arena.scope().isAlive()) {
            throw new IllegalStateException("the mapping is closed");
        }
        return segment;
    }

    /** Throws, changing nothing, on the wrong thread or while a native call uses the segment. */
    void revoke() {
        if (owner != null && !owner.equals(Thread.currentThread())) {
            throw new WrongThreadException("the mapping is confined to " + owner + "; use mapShared to share one");
        }
        arena.close();
    }
}
