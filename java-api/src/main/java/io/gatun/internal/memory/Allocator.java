package io.gatun.internal.memory;

import io.gatun.GatunException;
import io.gatun.GatunException.Reason;
import io.gatun.internal.driver.Buffer;
import io.gatun.internal.driver.Host;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Hands out a context's memory within its budget, reclaiming what it can before it refuses. */
public final class Allocator {
    private static final String OVER_BUDGET = "it would pass the memory budget. Close tensors, or raise the budget with"
            + " Context.setMemoryBudget or the property gatun.memoryBudget";

    /** Pinning is slow, so up to this size there are only powers of two. */
    private static final long FEW_SIZES_BYTES = 64 << 20;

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

    /** Gives back what is held but not needed, unless the budget already has that many bytes free. */
    public void makeRoom(long bytes) {
        if (usage().free() < bytes) {
            Objects.requireNonNull(reclaimer).run();
        }
        if (usage().free() < bytes) {
            collect();
        }
        if (usage().free() < bytes) {
            throw refusal(bytes, OVER_BUDGET);
        }
    }

    /** Leaves room for memory that is not the pool's, by freeing idle buffers. */
    public void leaveRoom(long bytes) {
        device.leaveRoom(bytes);
    }

    private void collect() {
        System.gc();
        mappings.reclaimAbandoned();
        ownership.reclaimCollected();
    }

    public Buffer acquire(long bytes) {
        return acquire(Buffer.Descriptor.linear(Buffer.Kind.DEVICE, bytes));
    }

    public Buffer acquire(Buffer.Descriptor descriptor) {
        if (descriptor.bytes() > maxBufferBytes) {
            throw new GatunException(
                    Reason.OUT_OF_MEMORY,
                    "cannot allocate " + descriptor.bytes() + " bytes: the device's limit for one allocation is "
                            + maxBufferBytes + " bytes");
        }
        Buffer buffer = device.reuse(descriptor);
        if (buffer == null && LeakSearch.beforeGrowth(ownership, descriptor.bytes())) {
            buffer = device.reuse(descriptor);
        }
        if (buffer == null) {
            buffer = createIfThereIsRoom(device, descriptor);
        }
        if (buffer == null && descriptor.bytes() <= usage().budget()) {
            boolean deviceFull = usage().free() >= descriptor.bytes();
            Objects.requireNonNull(reclaimer).run();
            if (usage().free() < descriptor.bytes() || deviceFull) {
                collect();
            }
            buffer = device.reuse(descriptor);
            if (buffer == null) {
                buffer = createAfterEmptying(device, descriptor, "the device is out of memory");
            }
        }
        if (buffer == null) {
            throw refusal(descriptor.bytes(), OVER_BUDGET);
        }
        return buffer;
    }

    /** Takes a size that some buffer of the device has. */
    Buffer acquireStaging(long bytes) {
        Buffer.Descriptor descriptor = Buffer.Descriptor.linear(
                Buffer.Kind.STAGING, bytes > FEW_SIZES_BYTES ? bytes : Math.max(2 * Long.highestOneBit(bytes - 1), 1));
        Buffer buffer = staging.reuseQuiet(descriptor);
        if (buffer == null) {
            buffer = createIfThereIsRoom(staging, descriptor);
        }
        if (buffer == null) {
            buffer = createAfterEmptying(
                    staging, descriptor, "the host cannot pin it for a transfer; map smaller slices");
        }
        return Objects.requireNonNull(buffer);
    }

    public void giveBack(Buffer buffer) {
        (buffer.descriptor.kind() == Buffer.Kind.STAGING ? staging : device).giveBack(buffer);
    }

    /** Gives back those that are not null. */
    public void giveBack(@Nullable Buffer[] buffers) {
        for (Buffer buffer : buffers) {
            if (buffer != null) {
                giveBack(buffer);
            }
        }
    }

    private static @Nullable Buffer createIfThereIsRoom(BufferPool pool, Buffer.Descriptor descriptor) {
        try {
            return pool.create(descriptor);
        } catch (GatunException failure) {
            if (failure.reason() != Reason.OUT_OF_MEMORY) {
                throw failure;
            }
            return null;
        }
    }

    private @Nullable Buffer createAfterEmptying(BufferPool pool, Buffer.Descriptor descriptor, String shortage) {
        pool.empty();
        try {
            return pool.create(descriptor);
        } catch (GatunException failure) {
            throw failure.reason() == Reason.OUT_OF_MEMORY
                    ? refusal(descriptor.bytes(), shortage + " (" + failure.getMessage() + ")")
                    : failure;
        }
    }

    private GatunException refusal(long bytes, String why) {
        Usage usage = usage();
        return new GatunException(
                Reason.OUT_OF_MEMORY,
                "cannot allocate " + bytes + " bytes, with " + usage.live() + " in use of a budget of " + usage.budget()
                        + ": " + why);
    }
}
