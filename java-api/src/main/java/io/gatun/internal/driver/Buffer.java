package io.gatun.internal.driver;

import io.gatun.Access;
import io.gatun.DType;
import io.gatun.bindings.gatun_h;
import java.lang.foreign.MemorySegment;

/** Memory of the host layer. One owner at a time uses it, from inside its {@link Host}. */
public final class Buffer {
    /** Staging memory is pinned host memory, through which data crosses the bus. */
    public enum Kind {
        DEVICE(gatun_h.GATUN_MEMORY_DEVICE()),
        STAGING(gatun_h.GATUN_MEMORY_STAGING()),
        IMAGE_F32(gatun_h.GATUN_MEMORY_IMAGE_F32()),
        IMAGE_F16(gatun_h.GATUN_MEMORY_IMAGE_F16());

        private final int code;

        Kind(int code) {
            this.code = code;
        }
    }

    /** What to allocate; {@code width} is in bytes, or in pixels for an image. */
    public record Descriptor(Kind kind, long width, long height, long bytes) {
        public static Descriptor linear(Kind kind, long bytes) {
            return new Descriptor(kind, bytes, 1, bytes);
        }

        public static Descriptor image(DType type, long width, long height) {
            Kind kind = type == DType.F16 ? Kind.IMAGE_F16 : Kind.IMAGE_F32;
            return new Descriptor(kind, width, height, width * height * 4 * type.byteSize());
        }

        public boolean isImage() {
            return kind != Kind.DEVICE && kind != Kind.STAGING;
        }
    }

    /** Linear memory comes in multiples of this many bytes. */
    public static final int GRAIN = 128;

    final MemorySegment handle;
    public final Descriptor descriptor;
    private final Host host;

    /** Where the host can reach it without a mapping: staging memory, and all memory of the built-in device. Else 0. */
    public final long address;

    private Buffer(Host host, MemorySegment handle, Descriptor descriptor) {
        this.host = host;
        this.handle = handle;
        this.descriptor = descriptor;
        address = host.builtIn || descriptor.kind() == Kind.STAGING ? gatun_h.gatun_buffer_address(handle) : 0;
    }

    public static Buffer create(Host host, Descriptor descriptor) {
        if (host.shouldPark()) {
            return host.waiters(Host.Wait.MEMORY).get(() -> create(host, descriptor));
        }
        try (Call call = Call.borrow()) {
            int kind = descriptor.kind().code;
            call.check(gatun_h.gatun_buffer_create(
                    host.handle, kind, descriptor.width(), descriptor.height(), call.out.segment, call.error.segment));
            return new Buffer(host, call.out.getHandle(), descriptor);
        }
    }

    /** On a GPU this can wait for the device. */
    public void release() {
        if (host.shouldPark()) {
            host.waiters(Host.Wait.MEMORY).run(this::release);
        } else {
            gatun_h.gatun_buffer_release(handle);
        }
    }

    public boolean isBusy() {
        return !host.builtIn && gatun_h.gatun_buffer_busy(handle) != 0;
    }

    /** Declares the contents unwanted, which makes a buffer that a failure spoiled usable again. */
    public void recycle() {
        if (!host.builtIn) {
            gatun_h.gatun_buffer_recycle(handle);
        }
    }

    public void zero(long bytes) {
        try (Call call = command()) {
            call.check(gatun_h.gatun_buffer_zero(handle, Math.ceilDiv(bytes, GRAIN) * GRAIN, call.error.segment));
        }
    }

    public void copyTo(long offset, Buffer to, long toOffset, long bytes) {
        try (Call call = command()) {
            call.check(gatun_h.gatun_buffer_copy(handle, offset, to.handle, toOffset, bytes, call.error.segment));
        }
    }

    /** Returns the host address of a range, which is valid once the work on this buffer is done. */
    public long map(long offset, long bytes, Access access) {
        if (!needsMapping()) {
            return address + offset;
        }
        try (Call call = command()) {
            call.check(gatun_h.gatun_buffer_map(
                    handle, offset, bytes, bits(access), call.out.segment, call.error.segment));
            return call.out.getLong(0);
        }
    }

    public void unmap(long mapped, long bytes, Access access) {
        if (needsMapping()) {
            try (Call call = command()) {
                call.check(gatun_h.gatun_buffer_unmap(handle, mapped, bytes, bits(access), call.error.segment));
            }
        }
    }

    /** On the built-in device a mapping does nothing but show in a profile. */
    private boolean needsMapping() {
        return !host.builtIn || host.profiler != null;
    }

    private Call command() {
        host.countCommand();
        return Call.borrow();
    }

    static int bits(Access access) {
        return (access == Access.WRITE ? 0 : gatun_h.GATUN_ACCESS_READ())
                | (access == Access.READ ? 0 : gatun_h.GATUN_ACCESS_WRITE());
    }
}
