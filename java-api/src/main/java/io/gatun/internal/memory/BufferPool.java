package io.gatun.internal.memory;

import io.gatun.internal.driver.Buffer;
import io.gatun.internal.driver.Host;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Creates buffers within a budget, and keeps a bounded number of closed ones for a while, as fresh memory is several
 * times slower to first write. Its monitor guards the books alone: the driver is called outside it.
 */
final class BufferPool {
    private static final int MAX_IDLE_BUFFERS = 128;
    private static final int MAX_IN_FLIGHT = 4;
    private static final int SIZES_PER_DOUBLING = 8;

    /** A buffer is freed once it has been idle from one sweep to the next. */
    private static final long SWEEP_SECONDS = 5;

    /** So little is not worth a thread. */
    private static final long UNSWEPT_BYTES = 16 << 20;

    private record Idle(Buffer buffer, long closer, long sweep) {}

    private final Host host;
    private final long maxBufferBytes;

    /** Oldest first. */
    private final List<Idle> idle = new ArrayList<>();

    /** Released with work still queued, so the driver may hold it until the queue drains. */
    private final AtomicLong lingeringBytes = new AtomicLong();

    private long budget;
    private long maxIdleBytes;
    private long idleBytes;
    private long liveBytes;
    private long sweeps;
    private boolean sweeping;

    /** What has been freed since the C library was last told to give memory back, and in which sweep's time. */
    private long untrimmedBytes;

    private long lastEvictionSweep;

    BufferPool(Host host, long maxBufferBytes) {
        this.host = host;
        this.maxBufferBytes = maxBufferBytes;
    }

    synchronized Usage usage() {
        return new Usage(liveBytes, idleBytes, budget);
    }

    void setLimits(long newBudget, long newMaxIdleBytes) {
        List<Buffer> evicted;
        synchronized (this) {
            budget = newBudget;
            maxIdleBytes = newMaxIdleBytes;
            evicted = evictExcess();
        }
        release(evicted);
    }

    /** Takes the buffer that is likeliest to be in this core's cache: the last that this thread closed, or any did. */
    @Nullable
    Buffer reuse(Buffer.Descriptor descriptor) {
        long thread = Thread.currentThread().threadId();
        Buffer buffer;
        synchronized (this) {
            int best = -1;
            for (int i = idle.size() - 1; i >= 0 && (best < 0 || idle.get(best).closer != thread); i--) {
                if ((best < 0 || idle.get(i).closer == thread) && suits(idle.get(i).buffer.descriptor, descriptor)) {
                    best = i;
                }
            }
            if (best < 0) {
                return null;
            }
            buffer = take(best);
        }
        buffer.recycle();
        return buffer;
    }

    /**
     * Takes a buffer that no queued work touches, so that the host can write it. While only a few are in flight it
     * returns null rather than wait, so that the host can work on one as others cross the bus in both directions.
     */
    @Nullable
    Buffer reuseQuiet(Buffer.Descriptor descriptor) {
        Buffer buffer = takeQuietest(descriptor);
        if (buffer == null) {
            return null;
        }
        try {
            if (buffer.isBusy()) {
                host.await(buffer);
            }
        } catch (RuntimeException failure) {
            giveBack(buffer);
            throw failure;
        }
        buffer.recycle();
        return buffer;
    }

    /** Returns a new buffer, or null if it would pass the budget. */
    @Nullable
    Buffer create(Buffer.Descriptor wanted) {
        Buffer.Descriptor descriptor = wanted;
        List<Buffer> evicted;
        long mayLinger;
        synchronized (this) {
            long room = Math.min(budget - liveBytes, maxBufferBytes) / Buffer.GRAIN * Buffer.GRAIN;
            if (wanted.bytes() > room) {
                return null;
            }
            if (!wanted.isImage()) {
                // Rounding up must not take the last of the room from the work that is to fill this buffer.
                long rounded = sizeClass(wanted.bytes());
                descriptor = Buffer.Descriptor.linear(
                        wanted.kind(),
                        rounded <= room / 2 ? rounded : Math.ceilDiv(wanted.bytes(), Buffer.GRAIN) * Buffer.GRAIN);
            }
            liveBytes += descriptor.bytes();
            evicted = evictExcess();
            mayLinger = Math.min(maxIdleBytes, budget - liveBytes - idleBytes);
        }
        try {
            release(evicted);
            if (lingeringBytes.get() > mayLinger) {
                drain();
            }
            return Buffer.create(host, descriptor);
        } catch (RuntimeException | Error failure) {
            synchronized (this) {
                liveBytes -= descriptor.bytes();
            }
            throw failure;
        }
    }

    void giveBack(Buffer buffer) {
        List<Buffer> evicted;
        boolean startSweeping;
        synchronized (this) {
            liveBytes -= buffer.descriptor.bytes();
            if (buffer.descriptor.bytes() > maxIdleBytes) {
                evicted = List.of(buffer);
            } else {
                idle.add(new Idle(buffer, Thread.currentThread().threadId(), sweeps));
                idleBytes += buffer.descriptor.bytes();
                evicted = evictExcess();
            }
            startSweeping = !sweeping && isLarge();
            sweeping |= startSweeping;
        }
        release(evicted);
        if (startSweeping) {
            Thread.ofPlatform().daemon().name("gatun-pool").start(this::sweepWhileLarge);
        }
    }

    /** Frees every idle buffer, and waits until the driver really has. */
    void empty() {
        dropIdle();
        drain();
    }

    void leaveRoom(long bytes) {
        release(evict(usage().free() - bytes, Long.MIN_VALUE));
    }

    void dropIdle() {
        release(evict(0, Long.MIN_VALUE));
    }

    private boolean isLarge() {
        return idleBytes + untrimmedBytes > UNSWEPT_BYTES;
    }

    private void sweepWhileLarge() {
        for (boolean large = true; large; ) {
            host.awaitRelease(SWEEP_SECONDS);
            if (!host.enterIfOpen()) {
                return;
            }
            try {
                List<Buffer> stale;
                boolean trim;
                synchronized (this) {
                    // A pool that is still overflowing is about to reuse what it has freed.
                    boolean quiet = lastEvictionSweep < sweeps;
                    stale = evict(idleBytes, sweeps);
                    sweeps++;
                    trim = quiet && untrimmedBytes > UNSWEPT_BYTES;
                    untrimmedBytes = trim ? 0 : untrimmedBytes;
                    sweeping = isLarge();
                    large = sweeping;
                }
                release(stale);
                if (trim) {
                    Host.trimHeap();
                }
            } finally {
                host.exit();
            }
        }
    }

    private synchronized @Nullable Buffer takeQuietest(Buffer.Descriptor descriptor) {
        int oldestBusy = -1;
        int busy = 0;
        for (int i = idle.size() - 1; i >= 0; i--) {
            if (suits(idle.get(i).buffer.descriptor, descriptor)) {
                if (!idle.get(i).buffer.isBusy()) {
                    return take(i);
                }
                oldestBusy = i;
                busy++;
            }
        }
        return busy < MAX_IN_FLIGHT ? null : take(oldestBusy);
    }

    private Buffer take(int index) {
        Buffer buffer = idle.remove(index).buffer;
        idleBytes -= buffer.descriptor.bytes();
        liveBytes += buffer.descriptor.bytes();
        return buffer;
    }

    private List<Buffer> evictExcess() {
        return evict(Math.min(maxIdleBytes, budget - liveBytes), Long.MIN_VALUE);
    }

    /** Takes the oldest buffers off the books until at most {@code bytes} are left, none from before {@code sweep}. */
    private synchronized List<Buffer> evict(long bytes, long sweep) {
        List<Buffer> evicted = List.of();
        while (!idle.isEmpty()
                && (idleBytes > bytes || idle.size() > MAX_IDLE_BUFFERS || idle.getFirst().sweep < sweep)) {
            evicted = evicted.isEmpty() ? new ArrayList<>() : evicted;
            evicted.add(idle.removeFirst().buffer);
            idleBytes -= evicted.getLast().descriptor.bytes();
            untrimmedBytes += evicted.getLast().descriptor.bytes();
            lastEvictionSweep = sweeps;
        }
        return evicted;
    }

    private void release(List<Buffer> buffers) {
        for (int i = 0; i < buffers.size(); i++) {
            if (buffers.get(i).isBusy()) {
                lingeringBytes.addAndGet(buffers.get(i).descriptor.bytes());
            }
            buffers.get(i).release();
        }
    }

    private void drain() {
        lingeringBytes.set(0);
        host.await(null);
    }

    /** Rounds a size up, by at most an eighth, so that buffers suit later requests of nearly the same size. */
    private static long sizeClass(long bytes) {
        long step = Math.max(Long.highestOneBit(bytes) / SIZES_PER_DOUBLING, Buffer.GRAIN);
        return Math.ceilDiv(bytes, step) * step;
    }

    private static boolean suits(Buffer.Descriptor have, Buffer.Descriptor want) {
        if (have.kind() != want.kind() || have.height() != want.height()) {
            return false;
        }
        return want.isImage()
                ? have.width() == want.width()
                : have.bytes() >= want.bytes() && have.bytes() <= sizeClass(want.bytes());
    }
}
