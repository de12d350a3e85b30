package io.gatun.internal.driver;

import io.gatun.Access;
import io.gatun.bindings.gatun_argument;
import io.gatun.bindings.gatun_h;
import io.gatun.bindings.gatun_launch;
import io.gatun.internal.plan.Range;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Writes one launch into a borrowed struct, and makes it in one downcall. */
public final class LaunchEncoder implements AutoCloseable {
    /** How many segments one launch can use in place. */
    public static final int HOST_SLOTS = gatun_h.GATUN_HOST_SLOTS();

    public static final String ARENA_CLOSED = "the arena of the wrapped segment is closed";

    private static final long ARGUMENT_BYTES = gatun_argument.sizeof();

    private final Host host;
    private final Call call = Call.borrow();
    private final Block launch = call.launch;
    private int arguments;
    private int valueBytes;
    private boolean onHost;

    public LaunchEncoder(Host host, Kernel kernel, Range range) {
        this.host = host;
        launch.putLong(gatun_launch.kernel$offset(), kernel.handle.address());
        launch.putLong(gatun_launch.tag$offset(), kernel.tag);
        launch.putLong(gatun_launch.dimensions$offset(), range.dimensions());
        putSizes(gatun_launch.global$offset(), range.x(), range.y(), range.z());
        putSizes(gatun_launch.local$offset(), range.groupX(), range.groupY(), range.groupZ());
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
        buffer(buffer, access, 0, buffer.form.bytes());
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
        launch.putLong(gatun_launch.argument_count$offset(), arguments);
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
        return (int) gatun_launch.values$offset() + offset;
    }

    private void add(int kind, int access, long buffer, long offset, long bytes) {
        if (arguments == gatun_h.GATUN_MAX_ARGUMENTS()) {
            throw new IllegalArgumentException("a kernel takes at most " + arguments + " arguments");
        }
        long at = gatun_launch.arguments$offset() + arguments++ * ARGUMENT_BYTES;
        launch.bytes.putInt((int) (at + gatun_argument.kind$offset()), kind);
        launch.bytes.putInt((int) (at + gatun_argument.access$offset()), access);
        launch.putLong(at + gatun_argument.buffer$offset(), buffer);
        launch.putLong(at + gatun_argument.offset$offset(), offset);
        launch.putLong(at + gatun_argument.bytes$offset(), bytes);
    }

    private void putSizes(long at, long x, long y, long z) {
        launch.putLong(at, x);
        launch.putLong(at + Long.BYTES, y);
        launch.putLong(at + 2L * Long.BYTES, z);
    }
}
