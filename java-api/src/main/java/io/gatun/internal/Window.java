package io.gatun.internal;

import io.gatun.Access;
import io.gatun.bindings.gatun_h;
import org.jspecify.annotations.Nullable;

/** A range of a buffer at a host address: the buffer itself where memory is shared, else a pinned copy. */
final class Window {
    private final Host host;
    private final Allocator allocator;
    private final Buffer buffer;
    private final @Nullable Buffer staging;
    private final long offset;
    private final long bytes;
    private final Access access;

    /** Valid once the work on {@link #awaited()} is done. */
    final long address;

    Window(Engine engine, Buffer buffer, long offset, long bytes, Access access) {
        host = engine.host;
        allocator = engine.allocator;
        this.buffer = buffer;
        this.offset = offset;
        this.bytes = bytes;
        this.access = access;
        if (engine.settings.zeroCopy()) {
            staging = null;
            host.error.check(gatun_h.gatun_buffer_map(
                    buffer.handle, offset, bytes, accessBits(), host.out.segment, host.error.segment));
            address = host.out.getLong(0);
            return;
        }
        staging = allocator.acquireStaging(bytes);
        address = gatun_h.gatun_buffer_address(staging.handle);
        if (access != Access.WRITE) {
            try {
                buffer.copyTo(offset, staging, 0, bytes);
            } catch (RuntimeException failure) {
                allocator.giveBack(staging);
                throw failure;
            }
        }
    }

    Buffer awaited() {
        return staging == null ? buffer : staging;
    }

    /** Queues the return of what the host wrote. */
    void close() {
        if (staging == null) {
            host.error.check(unmap());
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
        if (staging == null) {
            unmap();
        } else {
            allocator.giveBack(staging);
        }
    }

    private int unmap() {
        return gatun_h.gatun_buffer_unmap(buffer.handle, address, bytes, accessBits(), host.error.segment);
    }

    private int accessBits() {
        return (access == Access.WRITE ? 0 : gatun_h.GATUN_ACCESS_READ())
                | (access == Access.READ ? 0 : gatun_h.GATUN_ACCESS_WRITE());
    }
}
