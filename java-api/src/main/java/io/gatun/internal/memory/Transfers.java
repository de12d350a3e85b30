package io.gatun.internal.memory;

import io.gatun.Access;
import io.gatun.internal.driver.Buffer;
import io.gatun.internal.driver.Host;
import io.gatun.internal.plan.Layout;
import java.lang.foreign.MemorySegment;

/** Copies between host segments and buffers, and returns when the segment is no longer needed. */
public final class Transfers {
    /** Pinned memory is slow to allocate, so a long transfer goes through it in pieces. */
    private static final long STAGED_PIECE_BYTES = 16 << 20;

    private final Host host;
    private final Allocator allocator;

    /** Whether kernels work on host memory directly, rather than on copies staged through pinned memory. */
    public final boolean zeroCopy;

    public Transfers(Host host, Allocator allocator, boolean zeroCopy) {
        this.host = host;
        this.allocator = allocator;
        this.zeroCopy = zeroCopy;
    }

    /** Waits until a range can be used at a host address. */
    Window open(Buffer buffer, long offset, long bytes, Access access) {
        Buffer staging = zeroCopy ? null : allocator.acquireStaging(bytes);
        Window window = new Window(allocator, buffer, staging, offset, bytes, access);
        try {
            host.await(staging == null ? buffer : staging);
        } catch (RuntimeException | Error failure) {
            window.abandon();
            throw failure;
        }
        return window;
    }

    public void upload(MemorySegment from, Buffer to) {
        moveBytes(from, to, 0, Access.WRITE);
    }

    /**
     * Copies the elements of {@code layout}, which start {@code offset} bytes into {@code from}. In {@code to} they are
     * dense if {@code compact}; otherwise they keep their strides, and the bytes between them are not touched.
     */
    public void download(Buffer from, long offset, Layout layout, MemorySegment to, boolean compact) {
        if (layout.isDense()) {
            moveBytes(to, from, offset, Access.READ);
        } else {
            inWindow(
                    from,
                    offset,
                    layout.spanBytes(),
                    Access.READ,
                    window -> Elements.copy(layout, window, to, compact));
        }
    }

    private void moveBytes(MemorySegment memory, Buffer buffer, long offset, Access access) {
        long piece = zeroCopy ? memory.byteSize() : STAGED_PIECE_BYTES;
        for (long done = 0; done < memory.byteSize(); done += piece) {
            MemorySegment part = memory.asSlice(done, Math.min(piece, memory.byteSize() - done));
            inWindow(buffer, offset + done, part.byteSize(), access, new ByteMove(part, access == Access.WRITE));
        }
    }

    /** Lets the host use a range of a buffer, with no mapping that a user could meet. */
    public <E extends Exception> void inWindow(
            Buffer buffer, long offset, long bytes, Access access, WindowUser<E> user) throws E {
        Window window = open(buffer, offset, bytes, access);
        try {
            user.use(MemorySegment.ofAddress(window.address).reinterpret(bytes));
        } catch (Throwable failure) {
            window.abandon();
            throw failure;
        }
        window.close();
    }

    public interface WindowUser<E extends Exception> {
        void use(MemorySegment window) throws E;
    }

    /** A class, as linking a lambda would add milliseconds to the first result. */
    private record ByteMove(MemorySegment memory, boolean toWindow) implements WindowUser<RuntimeException> {
        @Override
        public void use(MemorySegment window) {
            MemorySegment.copy(toWindow ? memory : window, 0, toWindow ? window : memory, 0, memory.byteSize());
        }
    }
}
