package io.gatun.internal.memory;

import io.gatun.Access;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** A window that a user holds, with the arena that ends their access to it. */
public final class OpenMapping {
    /** As an arena's cleanup, it keeps the tensor and its context reachable from the segment and any buffer of it. */
    private record Owners(View view, Object context) implements Consumer<MemorySegment> {
        @Override
        public void accept(MemorySegment closed) {}
    }

    final Mappings.Entry entry;

    /** Makes a second thread that closes it wait for the first. */
    final ReentrantLock closing = new ReentrantLock();

    private final Owners owners;
    private final Arena arena;
    private final MemorySegment segment;

    OpenMapping(Mappings.Entry entry, View view, Object context) {
        this.entry = entry;
        owners = new Owners(view, context);
        arena = entry.thread == null ? Arena.ofShared() : Arena.ofConfined();
        // Wrapped memory stays in the caller's scope: in ours, it could be freed under the mapping.
        MemorySegment memory = view.wrapped();
        if (memory == null) {
            memory = MemorySegment.ofAddress(entry.window == null ? 0 : entry.window.address)
                    .reinterpret(view.layout().spanBytes(), arena, owners);
        }
        segment = entry.access == Access.READ ? memory.asReadOnly() : memory;
    }

    public MemorySegment segment() {
        if (!arena.scope().isAlive()) {
            throw new IllegalStateException("the mapping is closed");
        }
        return segment;
    }

    /** Throws, changing nothing, on the wrong thread or while a native call uses the segment. */
    void revoke() {
        if (entry.thread != null && !entry.thread.equals(Thread.currentThread())) {
            throw new WrongThreadException(
                    "the mapping is confined to " + entry.thread + "; use mapShared to share one");
        }
        arena.close();
    }
}
