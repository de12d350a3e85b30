package io.gatun.internal.memory;

import io.gatun.Access;
import io.gatun.GatunException;
import io.gatun.internal.driver.Buffer;
import org.jspecify.annotations.Nullable;

/** A range of a buffer at a host address: the buffer itself where memory is shared, else a pinned copy. */
final class Window {
    private final Allocator allocator;
    private final Buffer buffer;
    private final @Nullable Buffer staging;
    private final long offset;
    private final long bytes;
    private final Access access;

    final long address;

    Window(Allocator allocator, Buffer buffer, @Nullable Buffer staging, long offset, long bytes, Access access) {
        this.allocator = allocator;
        this.buffer = buffer;
        this.staging = staging;
        this.offset = offset;
        this.bytes = bytes;
        this.access = access;
        address = staging == null ? buffer.map(offset, bytes, access) : staging.address;
        if (staging != null && access != Access.WRITE) {
            try {
                buffer.copyTo(offset, staging, 0, bytes);
            } catch (RuntimeException failure) {
                allocator.giveBack(staging);
                throw failure;
            }
        }
    }

    /** Queues the return of what the host wrote. */
    void close() {
        if (staging == null) {
            buffer.unmap(address, bytes, access);
            return;
        }
        try {
            if (access != Access.READ) {
                staging.copyTo(0, buffer, offset, bytes);
            }
        } finally {
            allocator.giveBack(staging);
        }
    }

    /** Ends a window after a failure, which is the one to report: nothing is written back. */
    void abandon() {
        if (staging != null) {
            allocator.giveBack(staging);
            return;
        }
        try {
            close();
        } catch (GatunException second) {
            // The first failure is on its way to the caller.
        }
    }
}
