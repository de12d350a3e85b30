package io.gatun.internal.memory;

import io.gatun.internal.driver.Buffer;
import io.gatun.internal.driver.Host;
import io.gatun.internal.driver.LaunchEncoder;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The memory that a tensor shares with its views. A call that uses it holds one of its {@link Claims}. */
public final class Storage implements Comparable<Storage> {
    private static final AtomicLong NUMBERS = new AtomicLong();

    final Host host;

    /** Null for wrapped memory and for an empty tensor. */
    public final @Nullable Buffer buffer;

    /** The caller's memory, if it is wrapped. */
    public final @Nullable MemorySegment segment;

    public final boolean image;

    /** Returns the buffer to the pool, once. */
    Ownership.@Nullable TrackedBuffer tracked;

    final Claim claim = new Claim();

    final AtomicInteger mappings = new AtomicInteger();

    private final long number = NUMBERS.incrementAndGet();
    private volatile boolean closed;

    public Storage(Host host, @Nullable Buffer buffer, @Nullable MemorySegment segment, boolean image) {
        this.host = host;
        this.image = image;
        this.buffer = buffer;
        this.segment = segment;
    }

    /** Throws unless this thread may use the memory now, in the context {@code user}. */
    public void requireUsable(Host user, boolean toWrite) {
        if (user != host) {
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

    public static void requireAccessible(MemorySegment segment) {
        if (!segment.scope().isAlive()) {
            throw new IllegalStateException(LaunchEncoder.ARENA_CLOSED);
        }
        if (!segment.isAccessibleBy(Thread.currentThread())) {
            throw new WrongThreadException("the wrapped segment is confined to another thread; use a shared arena");
        }
    }

    /** Returns the buffer to the pool, and ends every view. */
    public void close() {
        closed = true;
        if (tracked != null) {
            tracked.giveBack();
        }
    }

    public boolean isClosed() {
        return closed;
    }

    /** The one order in which claims are taken, so that no two calls wait for each other. */
    @Override
    public int compareTo(Storage other) {
        return Long.compare(number, other.number);
    }
}
