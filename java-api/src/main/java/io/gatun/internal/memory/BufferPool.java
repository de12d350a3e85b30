package io.gatun.internal.memory;

import io.gatun.internal.driver.Buffer;
import io.gatun.internal.driver.Host;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates buffers and keeps a bounded number of closed ones, as fresh memory is several times slower to first write. */
final class BufferPool {
    private static final int MAX_IDLE_BUFFERS = 128;
    private static final int MAX_IN_FLIGHT = 4;
    private static final int SIZES_PER_DOUBLING = 8;

    private final Host host;

    /** Oldest first. */
    private final List<Buffer> idle = new ArrayList<>();

    private long maxIdleBytes;
    private long idleBytes;
    private long liveBytes;

    /** Released with work still queued, so the driver may hold it until the queue drains. */
    private long lingeringBytes;

    BufferPool(Host host) {
        this.host = host;
    }

    /** Rounds a size up, by at most an eighth, so that buffers suit later requests of nearly the same size. */
    static long sizeClass(long bytes) {
        long step = Math.max(Long.highestOneBit(bytes) / SIZES_PER_DOUBLING, Buffer.GRAIN);
        return Math.ceilDiv(bytes, step) * step;
    }

    long liveBytes() {
        return liveBytes;
    }

    long idleBytes() {
        return idleBytes;
    }

    long lingeringBytes() {
        return lingeringBytes;
    }

    void setMaxIdleBytes(long bytes) {
        maxIdleBytes = bytes;
        trim(bytes);
    }

    /** Takes the most recently closed buffer that suits, which is the likeliest to be in a cache. */
    @Nullable
    Buffer reuse(Buffer.Form form) {
        for (int i = idle.size() - 1; i >= 0; i--) {
            if (suits(idle.get(i).form, form)) {
                return take(i);
            }
        }
        return null;
    }

    /**
     * Takes a buffer that no queued work touches, so that the host can write it. While only a few are in flight it
     * returns null rather than wait, so that the host can work on one as others cross the bus in both directions.
     */
    @Nullable
    Buffer reuseQuiet(Buffer.Form form) {
        int oldestBusy = -1;
        int busy = 0;
        for (int i = idle.size() - 1; i >= 0; i--) {
            if (suits(idle.get(i).form, form)) {
                if (!idle.get(i).isBusy()) {
                    return take(i);
                }
                oldestBusy = i;
                busy++;
            }
        }
        if (busy < MAX_IN_FLIGHT) {
            return null;
        }
        host.await(idle.get(oldestBusy));
        return take(oldestBusy);
    }

    /** Returns a new buffer, or null if the driver is out of memory, as {@link Buffer#create} does. */
    @Nullable
    Buffer create(Buffer.Form form) {
        if (lingeringBytes > maxIdleBytes) {
            drain();
        }
        Buffer buffer = Buffer.create(host, form);
        liveBytes += buffer == null ? 0 : form.bytes();
        return buffer;
    }

    void giveBack(Buffer buffer) {
        liveBytes -= buffer.form.bytes();
        if (buffer.form.bytes() > maxIdleBytes) {
            release(buffer);
            return;
        }
        idle.add(buffer);
        idleBytes += buffer.form.bytes();
        trim(maxIdleBytes);
    }

    /** Frees the oldest idle buffers until at most {@code bytes} are left. */
    void trim(long bytes) {
        while (!idle.isEmpty() && (idleBytes > bytes || idle.size() > MAX_IDLE_BUFFERS)) {
            Buffer oldest = idle.removeFirst();
            idleBytes -= oldest.form.bytes();
            release(oldest);
        }
    }

    /** Waits until the driver has really freed what was released. */
    void drain() {
        host.await(null);
        lingeringBytes = 0;
    }

    private void release(Buffer buffer) {
        if (buffer.isBusy()) {
            lingeringBytes += buffer.form.bytes();
        }
        buffer.release();
    }

    private Buffer take(int index) {
        Buffer buffer = idle.remove(index);
        idleBytes -= buffer.form.bytes();
        liveBytes += buffer.form.bytes();
        buffer.recycle();
        return buffer;
    }

    private static boolean suits(Buffer.Form have, Buffer.Form want) {
        if (have.kind() != want.kind() || have.height() != want.height()) {
            return false;
        }
        return want.isImage()
                ? have.width() == want.width()
                : have.bytes() >= want.bytes() && have.bytes() <= sizeClass(want.bytes());
    }
}
