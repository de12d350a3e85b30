package io.gatun.internal;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import org.jspecify.annotations.Nullable;

/** The memory that a tensor shares with its views. Its state is guarded by the context's lock. */
final class Storage {
    static final String ARENA_CLOSED = "the arena of the wrapped segment is closed";

    final Engine engine;

    /** Null for wrapped memory and for an empty tensor. */
    final @Nullable Buffer buffer;

    /** The caller's memory, if it is wrapped. */
    final @Nullable MemorySegment segment;

    final boolean image;

    /** Returns the buffer to the pool, once. */
    Cleaner.@Nullable Cleanable cleanable;

    boolean closed;
    int mappings;

    Storage(Engine engine, @Nullable Buffer buffer, @Nullable MemorySegment segment, boolean image) {
        this.engine = engine;
        this.image = image;
        this.buffer = buffer;
        this.segment = segment;
    }

    /** Throws unless this thread may use the memory now, in the context {@code user}. */
    void requireUsable(Engine user, boolean toWrite) {
        if (user != engine) {
            throw new IllegalArgumentException("a tensor or image belongs to another context; expected all from one");
        }
        requireOpen();
        if (segment != null) {
            requireAccessible(segment);
            if (toWrite && segment.isReadOnly()) {
                throw new IllegalArgumentException("cannot write to a tensor that wraps a read-only segment");
            }
        }
    }

    void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the tensor or image, or the one that it is a view of, is closed");
        }
    }

    static void requireAccessible(MemorySegment segment) {
        if (!segment.scope().isAlive()) {
            throw new IllegalStateException(ARENA_CLOSED);
        }
        if (!segment.isAccessibleBy(Thread.currentThread())) {
            throw new WrongThreadException("the wrapped segment is confined to another thread; use a shared arena");
        }
    }
}
