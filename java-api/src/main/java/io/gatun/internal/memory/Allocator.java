package io.gatun.internal.memory;

import io.gatun.GatunException;
import io.gatun.internal.driver.Buffer;
import io.gatun.internal.driver.Host;
import org.jspecify.annotations.Nullable;

/** Hands out a context's memory within its budget, reclaiming what it can before it refuses. */
public final class Allocator {
    /** Gives back device memory that is held but not needed. */
    public interface Reclaimer {
        void reclaim();
    }

    private final Host host;
    private final long maxBufferBytes;
    private final Reclaimer reclaimer;
    private final BufferPool device;

    /** Pinned host memory, which is not the device's and so is outside the budget. */
    private final BufferPool staging;

    private long budget;

    public Allocator(Host host, long maxBufferBytes, long budget, Reclaimer reclaimer) {
        this.host = host;
        this.maxBufferBytes = maxBufferBytes / Buffer.GRAIN * Buffer.GRAIN;
        this.reclaimer = reclaimer;
        device = new BufferPool(host);
        staging = new BufferPool(host);
        setBudget(budget);
    }

    public long budget() {
        return budget;
    }

    public long liveBytes() {
        return device.liveBytes();
    }

    public long idleBytes() {
        return device.idleBytes();
    }

    public void setBudget(long bytes) {
        budget = bytes;
        device.setMaxIdleBytes(bytes / 4);
        device.trim(bytes - device.liveBytes());
        staging.setMaxIdleBytes(bytes / 8);
    }

    public Buffer acquire(long bytes) {
        return acquire(Buffer.Form.linear(Buffer.Kind.DEVICE, bytes));
    }

    public Buffer acquire(Buffer.Form form) {
        if (form.bytes() > maxBufferBytes) {
            throw new GatunException("cannot allocate " + form.bytes()
                    + " bytes: the device's limit for one allocation is " + maxBufferBytes + " bytes");
        }
        Buffer buffer = device.reuse(form);
        if (buffer == null && fits(form)) {
            buffer = create(form);
        }
        if (buffer == null && form.bytes() <= budget) {
            reclaimer.reclaim();
            buffer = device.reuse(form);
            if (buffer == null && fits(form)) {
                device.trim(0);
                device.drain();
                buffer = create(form);
                if (buffer == null) {
                    throw refusal(form, "the device is out of memory (" + host.lastError() + ")");
                }
            }
        }
        if (buffer == null) {
            throw refusal(
                    form,
                    "it would pass the memory budget. Close tensors, or raise the budget with"
                            + " Context.setMemoryBudget or the property gatun.memoryBudget");
        }
        return buffer;
    }

    Buffer acquireStaging(long bytes) {
        Buffer.Kind kind = Buffer.Kind.STAGING;
        Buffer buffer = staging.reuseQuiet(Buffer.Form.linear(kind, bytes));
        Buffer.Form form = Buffer.Form.linear(kind, Math.min(BufferPool.sizeClass(bytes), maxBufferBytes));
        if (buffer == null) {
            buffer = staging.create(form);
        }
        if (buffer == null) {
            staging.trim(0);
            staging.drain();
            buffer = staging.create(form);
        }
        if (buffer == null) {
            throw new GatunException("cannot pin " + bytes
                    + " bytes of host memory for a transfer; map smaller slices (" + host.lastError() + ")");
        }
        return buffer;
    }

    public void giveBack(Buffer buffer) {
        (buffer.form.kind() == Buffer.Kind.STAGING ? staging : device).giveBack(buffer);
    }

    private boolean fits(Buffer.Form form) {
        return Math.ceilDiv(form.bytes(), Buffer.GRAIN) * Buffer.GRAIN <= budget - device.liveBytes();
    }

    private @Nullable Buffer create(Buffer.Form wanted) {
        long room = budget - device.liveBytes();
        Buffer.Form form = wanted;
        if (!wanted.isImage()) {
            long most = Math.min(room / Buffer.GRAIN * Buffer.GRAIN, maxBufferBytes);
            form = Buffer.Form.linear(wanted.kind(), Math.min(BufferPool.sizeClass(wanted.bytes()), most));
        }
        device.trim(room - form.bytes());
        if (device.idleBytes() + device.lingeringBytes() > room - form.bytes()) {
            device.drain();
        }
        return device.create(form);
    }

    private GatunException refusal(Buffer.Form form, String reason) {
        return new GatunException("cannot allocate " + form.bytes() + " bytes, with " + device.liveBytes()
                + " in use of a budget of " + budget + ": " + reason);
    }
}
