package io.gatun.internal.driver;

import io.gatun.Access;
import io.gatun.DType;
import io.gatun.bindings.gatun_h;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Memory of the host layer. Every method needs the context's lock. */
public final class Buffer {
    /** Staging memory is pinned host memory, through which data crosses the bus. In the order of GATUN_MEMORY_. */
    public enum Kind {
        DEVICE,
        STAGING,
        IMAGE_F32,
        IMAGE_F16
    }

    /** What to allocate; {@code width} is in bytes, or in pixels for an image. */
    public record Form(Kind kind, long width, long height, long bytes) {
        public static Form linear(Kind kind, long bytes) {
            return new Form(kind, bytes, 1, bytes);
        }

        public static Form image(DType type, long width, long height) {
            Kind kind = type == DType.F16 ? Kind.IMAGE_F16 : Kind.IMAGE_F32;
            return new Form(kind, width, height, width * height * 4 * type.byteSize());
        }

        public boolean isImage() {
            return kind != Kind.DEVICE && kind != Kind.STAGING;
        }
    }

    /** Linear memory comes in multiples of this many bytes. */
    public static final int GRAIN = 128;

    final MemorySegment handle;
    public final Form form;
    private final Host host;
    private int references = 1;

    private Buffer(Host host, MemorySegment handle, Form form) {
        this.host = host;
        this.handle = handle;
        this.form = form;
    }

    /** Returns null if the driver is out of memory, and {@link Host#lastError} then has its words. */
    public static @Nullable Buffer create(Host host, Form form) {
        int status = gatun_h.gatun_buffer_create(
                host.handle, form.kind().ordinal(), form.width(), form.height(), host.out.segment, host.error.segment);
        if (status == gatun_h.GATUN_OUT_OF_MEMORY()) {
            return null;
        }
        host.error.check(status);
        return new Buffer(host, host.out.getHandle(), form);
    }

    void retain() {
        references++;
    }

    public void release() {
        if (--references == 0) {
            gatun_h.gatun_buffer_release(handle);
        }
    }

    public boolean isBusy() {
        return gatun_h.gatun_buffer_busy(handle) != 0;
    }

    public void zero(long bytes) {
        host.error.check(gatun_h.gatun_buffer_zero(handle, Math.ceilDiv(bytes, GRAIN) * GRAIN, host.error.segment));
    }

    public void copyTo(long offset, Buffer to, long toOffset, long bytes) {
        host.error.check(gatun_h.gatun_buffer_copy(handle, offset, to.handle, toOffset, bytes, host.error.segment));
    }

    /** Declares the contents unwanted, which makes a buffer that a failure spoiled usable again. */
    public void recycle() {
        gatun_h.gatun_buffer_recycle(handle);
    }

    /** The host address of staging memory. */
    public long address() {
        return gatun_h.gatun_buffer_address(handle);
    }

    /** Returns the host address of a range, which is valid once the work on this buffer is done. */
    public long map(long offset, long bytes, Access access) {
        host.error.check(
                gatun_h.gatun_buffer_map(handle, offset, bytes, bits(access), host.out.segment, host.error.segment));
        return host.out.getLong(0);
    }

    public void unmap(long address, long bytes, Access access) {
        host.error.check(gatun_h.gatun_buffer_unmap(handle, address, bytes, bits(access), host.error.segment));
    }

    static int bits(Access access) {
        return (access == Access.WRITE ? 0 : gatun_h.GATUN_ACCESS_READ())
                | (access == Access.READ ? 0 : gatun_h.GATUN_ACCESS_WRITE());
    }
}
