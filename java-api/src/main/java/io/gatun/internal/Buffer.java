package io.gatun.internal;

import io.gatun.DType;
import io.gatun.bindings.gatun_h;
import java.lang.foreign.MemorySegment;

/** Memory of the host layer. Every method needs the context's lock. */
final class Buffer {
    /**
     * What to allocate.
     *
     * @param memory a GATUN_MEMORY_ constant
     * @param width in bytes, or in pixels for an image
     */
    record Form(int memory, long width, long height, long bytes) {
        static Form linear(int memory, long bytes) {
            return new Form(memory, bytes, 1, bytes);
        }

        static Form image(DType type, long width, long height) {
            int memory = type == DType.F16 ? gatun_h.GATUN_MEMORY_IMAGE_F16() : gatun_h.GATUN_MEMORY_IMAGE_F32();
            return new Form(memory, width, height, width * height * 4 * type.byteSize());
        }

        boolean isImage() {
            return memory != gatun_h.GATUN_MEMORY_DEVICE() && memory != gatun_h.GATUN_MEMORY_STAGING();
        }
    }

    /** Linear memory comes in multiples of this many bytes. */
    static final int GRAIN = 128;

    final MemorySegment handle;
    final Form form;
    private final Host host;
    private int references = 1;

    Buffer(Host host, MemorySegment handle, Form form) {
        this.host = host;
        this.handle = handle;
        this.form = form;
    }

    void retain() {
        references++;
    }

    void release() {
        if (--references == 0) {
            gatun_h.gatun_buffer_release(handle);
        }
    }

    boolean isBusy() {
        return gatun_h.gatun_buffer_busy(handle) != 0;
    }

    void zero(long bytes) {
        host.error.check(gatun_h.gatun_buffer_zero(handle, Math.ceilDiv(bytes, GRAIN) * GRAIN, host.error.segment));
    }

    void copyTo(long offset, Buffer to, long toOffset, long bytes) {
        host.error.check(gatun_h.gatun_buffer_copy(handle, offset, to.handle, toOffset, bytes, host.error.segment));
    }
}
