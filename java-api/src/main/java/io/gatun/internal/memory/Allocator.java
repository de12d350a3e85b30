package io.gatun.internal.memory;

import io.gatun.GatunException;
import io.gatun.GatunException.Reason;
import io.gatun.internal.driver.Buffer;
import io.gatun.internal.driver.Host;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Hands out a context's memory within its budget, reclaiming what it can before it refuses. */
public final class Allocator {
    public final Transfers transfers;
    public final Mappings mappings;
    public final Ownership ownership;

    private final long maxBufferBytes;
    private @Nullable Runnable reclaimer;
    private final BufferPool device;

    /** Pinned host memory, which is not the device's and so is outside the budget. */
    private final BufferPool staging;

    public Allocator(Host host, long maxBufferBytes, long budget, boolean zeroCopy) {
        this.maxBufferBytes = maxBufferBytes / Buffer.GRAIN * Buffer.GRAIN;

        device = new BufferPool(host, maxBufferBytes);
        staging = new BufferPool(host, maxBufferBytes);
        transfers = new Transfers(host, this, zeroCopy);
        mappings = new Mappings(host, transfers);
        ownership = new Ownership(host, device, mappings);
        setBudget(budget);
    }

    /** Takes what gives back memory that is held but not needed. */
    public void setReclaimer(Runnable giveBack) {
        reclaimer = giveBack;
    }

    public Usage usage() {
        return device.usage();
    }

    public void setBudget(long bytes) {
        device.setLimits(bytes, bytes / 4);
        staging.setLimits(Long.MAX_VALUE, bytes / 8);
    }

    public Buffer acquire(long bytes) {
        return acquire(Buffer.Form.linear(Buffer.Kind.DEVICE, bytes));
    }

    public Buffer acquire(Buffer.Form form) {
        if (form.bytes() > maxBufferBytes) {
            throw new GatunException(
                    Reason.OUT_OF_MEMORY,
                    "cannot allocate " + form.bytes() + " bytes: the device's limit for one allocation is "
                            + maxBufferBytes + " bytes");
        }
        Buffer buffer = device.reuse(form);
        if (buffer == null && LeakSearch.beforeGrowth(ownership, form.bytes())) {
            buffer = device.reuse(form);
        }
        if (buffer == null) {
            buffer = createIfThereIsRoom(device, form);
        }
        if (buffer == null && form.bytes() <= usage().budget()) {
            Objects.requireNonNull(reclaimer).run();
            System.gc();
            mappings.reclaimAbandoned();
            ownership.reclaimCollected();
            buffer = device.reuse(form);
            if (buffer == null) {
                buffer = createAfterEmptying(device, form, "the device is out of memory");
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

    /** Takes a size that some buffer of the device has. */
    Buffer acquireStaging(long bytes) {
        Buffer.Form form = Buffer.Form.linear(Buffer.Kind.STAGING, bytes);
        Buffer buffer = staging.reuseQuiet(form);
        if (buffer == null) {
            buffer = createIfThereIsRoom(staging, form);
        }
        if (buffer == null) {
            buffer = createAfterEmptying(staging, form, "the host cannot pin it for a transfer; map smaller slices");
        }
        return Objects.requireNonNull(buffer);
    }

    public void giveBack(Buffer buffer) {
        (buffer.form.kind() == Buffer.Kind.STAGING ? staging : device).giveBack(buffer);
    }

    /** Gives back those that are not null. */
    public void giveBack(@Nullable Buffer[] buffers) {
        for (Buffer buffer : buffers) {
            if (buffer != null) {
                giveBack(buffer);
            }
        }
    }

    private static @Nullable Buffer createIfThereIsRoom(BufferPool pool, Buffer.Form form) {
        try {
            return pool.create(form);
        } catch (GatunException failure) {
            if (failure.reason() != Reason.OUT_OF_MEMORY) {
                throw failure;
            }
            return null;
        }
    }

    private @Nullable Buffer createAfterEmptying(BufferPool pool, Buffer.Form form, String shortage) {
        pool.empty();
        try {
            return pool.create(form);
        } catch (GatunException failure) {
            throw failure.reason() == Reason.OUT_OF_MEMORY
                    ? refusal(form, shortage + " (" + failure.getMessage() + ")")
                    : failure;
        }
    }

    private GatunException refusal(Buffer.Form form, String why) {
        Usage usage = usage();
        return new GatunException(
                Reason.OUT_OF_MEMORY,
                "cannot allocate " + form.bytes() + " bytes, with " + usage.live() + " in use of a budget of "
                        + usage.budget() + ": " + why);
    }
}
