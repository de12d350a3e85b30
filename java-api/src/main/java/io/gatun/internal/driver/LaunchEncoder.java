package io.gatun.internal.driver;

import io.gatun.Access;
import io.gatun.bindings.gatun_h;
import io.gatun.internal.plan.Range;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Writes one launch into a borrowed struct, and makes it in one downcall. */
public final class LaunchEncoder implements AutoCloseable {
    /** How many segments one launch can use in place. */
    public static final int HOST_SLOTS = gatun_h.GATUN_HOST_SLOTS();

    public static final String ARENA_CLOSED = "the arena of the wrapped segment is closed";

    private static final long ARGUMENT_BYTES = gatun_h.sizeof_gatun_argument();

    private final Host host;
    private final Call call = Call.borrow();
    private final Block launch = call.launch;
    private int arguments;
    private int valueBytes;
    private boolean onHost;

    public LaunchEncoder(Host host, Kernel kernel, Range range) {
        this.host = host;
        launch.putLong(gatun_h.offsetof_gatun_launch_kernel(), kernel.handle.address());
        launch.putLong(gatun_h.offsetof_gatun_launch_tag(), kernel.tag);
        launch.putLong(gatun_h.offsetof_gatun_launch_dimensions(), range.dimensions());
        putSizes(gatun_h.offsetof_gatun_launch_global(), range.x(), range.y(), range.z());
        putSizes(gatun_h.offsetof_gatun_launch_local(), range.groupX(), range.groupY(), range.groupZ());
    }

    public void buffer(@Nullable Buffer buffer, Access access, long offset, long bytes) {
        add(
                gatun_h.GATUN_ARGUMENT_BUFFER(),
                Buffer.bits(access),
                buffer == null ? 0 : buffer.handle.address(),
                offset,
                bytes);
    }

    public void wholeBuffer(Buffer buffer, Access access) {
        buffer(buffer, access, 0, buffer.descriptor.bytes());
    }

    public void hostMemory(int slot, Access access, long bytes) {
        onHost = true;
        add(gatun_h.GATUN_ARGUMENT_HOST(), Buffer.bits(access), 0, slot, bytes);
    }

    public void local(long bytes) {
        add(gatun_h.GATUN_ARGUMENT_LOCAL(), 0, 0, 0, bytes);
    }

    public void value(byte[] value) {
        launch.bytes.put(addValue(value.length), value);
    }

    public void value(long value) {
        launch.bytes.putLong(addValue(Long.BYTES), value);
    }

    /** Queues the launch; or, if it has host memory, runs it while the downcall holds the scopes of {@code slots}. */
    public void submit(MemorySegment @Nullable [] slots) {
        launch.putLong(gatun_h.offsetof_gatun_launch_argument_count(), arguments);
        host.countCommand();
        if (slots == null || !onHost) {
            call.check(gatun_h.gatun_launch_queued(launch.segment, call.error.segment));
        } else if (host.shouldPark()) {
            host.waiters(Host.Wait.DEVICE).run(() -> runOnHost(slots));
        } else {
            runOnHost(slots);
        }
    }

    @Override
    public void close() {
        call.close();
    }

    private void runOnHost(MemorySegment[] slots) {
        try {
            call.check(gatun_h.gatun_launch_on_host(
                    launch.segment,
                    held(slots[0]),
                    held(slots[1]),
                    held(slots[2]),
                    held(slots[3]),
                    call.error.segment));
        } catch (AssertionError fromBindings) {
            // This is how the generated code reports an arena that was closed just before the downcall.
            if (fromBindings.getCause() instanceof IllegalStateException closed) {
                throw new IllegalStateException(ARENA_CLOSED, closed);
            }
            throw fromBindings;
        }
    }

    /** A segment that is confined to the parked caller needs no holding: only that thread could free it. */
    private static MemorySegment held(MemorySegment slot) {
        return slot.isAccessibleBy(Thread.currentThread()) ? slot : MemorySegment.ofAddress(slot.address());
    }

    private int addValue(int bytes) {
        int offset = valueBytes;
        add(gatun_h.GATUN_ARGUMENT_VALUE(), 0, 0, offset, bytes);
        valueBytes += (bytes + 15) & -16;
        return (int) gatun_h.offsetof_gatun_launch_values() + offset;
    }

    private void add(int kind, int access, long buffer, long offset, long bytes) {
        if (arguments == gatun_h.GATUN_MAX_ARGUMENTS()) {
            throw new IllegalArgumentException("a kernel takes at most " + arguments + " arguments");
        }
        long at = gatun_h.offsetof_gatun_launch_arguments() + arguments++ * ARGUMENT_BYTES;
        launch.bytes.putInt((int) (at + gatun_h.offsetof_gatun_argument_kind()), kind);
        launch.bytes.putInt((int) (at + gatun_h.offsetof_gatun_argument_access()), access);
        launch.putLong(at + gatun_h.offsetof_gatun_argument_buffer(), buffer);
        launch.putLong(at + gatun_h.offsetof_gatun_argument_offset(), offset);
        launch.putLong(at + gatun_h.offsetof_gatun_argument_bytes(), bytes);
    }

    private void putSizes(long at, long x, long y, long z) {
        launch.putLong(at, x);
        launch.putLong(at + Long.BYTES, y);
        launch.putLong(at + 2L * Long.BYTES, z);
    }
}
