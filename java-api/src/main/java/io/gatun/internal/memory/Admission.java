package io.gatun.internal.memory;

import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Lets pieces of work start when there is memory for them. One waits only for others of about its size, or for room. */
public final class Admission {
    /** What does a piece of work. */
    public enum Worker {
        HOST(Math.max(512, 96L * Runtime.getRuntime().availableProcessors()) << 20),
        DEVICE(16L << 30);

        /** More work of one size than this at once would use memory and gain nothing. */
        private final long enoughBytes;

        Worker(long enoughBytes) {
            this.enoughBytes = enoughBytes;
        }
    }

    private static final int SIMILAR_FACTOR = 4;

    /** Room also comes from tensors that are closed, which tell nobody. */
    private static final long POLL_MILLIS = 10;

    private final LongSupplier room;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();

    /** Those that wait and those that were admitted, oldest first. */
    private final List<Reservation> queue = new ArrayList<>();

    /** Takes the bytes that are free, apart from those that reservations have yet to allocate. */
    public Admission(LongSupplier room) {
        this.room = room;
    }

    /** Memory that one piece of work may use until it closes this. */
    public final class Reservation implements AutoCloseable {
        private final Worker worker;
        private long bytes;

        /** What the room already shows as taken. */
        private volatile long allocated;

        private boolean admitted;

        private Reservation(long bytes, Worker worker) {
            this.worker = worker;
            this.bytes = bytes;
        }

        /** Changes its size, unless that would mean waiting. */
        public boolean tryResize(long wanted) {
            lock.lock();
            try {
                long before = bytes;
                bytes = Math.max(before, wanted);
                boolean granted = wanted <= before || fits(this);
                bytes = granted ? wanted : before;
                return granted;
            } finally {
                lock.unlock();
            }
        }

        /** Notes that a part has been allocated, and so must not be counted twice. */
        public void allocated(long part) {
            allocated = part;
        }

        @Override
        public void close() {
            lock.lock();
            try {
                queue.remove(this);
                changed.signalAll();
            } finally {
                lock.unlock();
            }
        }
    }

    /** Returns null rather than wait. */
    public @Nullable Reservation tryReserve(long bytes, Worker worker) {
        Reservation reservation = new Reservation(bytes, worker);
        lock.lock();
        try {
            queue.add(reservation);
            reservation.admitted = fits(reservation);
            if (!reservation.admitted) {
                queue.removeLast();
            }
            return reservation.admitted ? reservation : null;
        } finally {
            lock.unlock();
        }
    }

    /** Waits for the memory, or until nobody else has any, in which case the room may still be too small. */
    public Reservation reserve(long bytes, Worker worker, BooleanSupplier cancelled) throws InterruptedIOException {
        Reservation reservation = new Reservation(bytes, worker);
        lock.lock();
        try {
            queue.add(reservation);
            while (!fits(reservation)
                    && (queue.getFirst() != reservation || queue.stream().anyMatch(other -> other.admitted))) {
                if (cancelled.getAsBoolean()) {
                    throw new InterruptedIOException("interrupted");
                }
                boolean unused = changed.await(POLL_MILLIS, TimeUnit.MILLISECONDS);
            }
            reservation.admitted = true;
            return reservation;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        } finally {
            if (!reservation.admitted) {
                reservation.close();
            }
            lock.unlock();
        }
    }

    /** What the admitted reservations have yet to allocate, or take outside the room's books. */
    public long promised() {
        lock.lock();
        try {
            long bytes = 0;
            for (Reservation each : queue) {
                bytes += each.admitted ? each.bytes - each.allocated : 0;
            }
            return bytes;
        } finally {
            lock.unlock();
        }
    }

    private boolean fits(Reservation asking) {
        long promised = 0;
        long similar = 0;
        long olderBytes = 0;
        Reservation longestWaiting = null;
        boolean older = true;
        for (Reservation other : queue) {
            older &= other != asking;
            if (other != asking
                    && other.worker == asking.worker
                    && (older || other.admitted)
                    && Math.max(other.bytes, asking.bytes) <= SIMILAR_FACTOR * Math.min(other.bytes, asking.bytes)) {
                similar += other.bytes;
            }
            if (other != asking && other.admitted) {
                promised += other.bytes - other.allocated;
                olderBytes += longestWaiting == null ? other.bytes : 0;
            } else if (older && longestWaiting == null) {
                longestWaiting = other;
            }
        }
        // Buffers are rounded up by an eighth.
        long left =
                room.getAsLong() - (promised + asking.bytes) - (queue.size() == 1 ? 0 : (promised + asking.bytes) / 8);
        // Passing the one that has waited longest must not keep it out once those before it have ended.
        return left >= (longestWaiting == null ? 0 : Math.max(longestWaiting.bytes - olderBytes, 0))
                && (similar == 0 || similar + asking.bytes <= asking.worker.enoughBytes);
    }
}
