package io.gatun.internal.picture.codec;

import io.gatun.bindings.decoders.decoders_h;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Memory for one thread at a time, off the heap. An arena's would be zeroed, and on some JDKs limited to the heap's size. */
public record NativeBytes(MemorySegment segment) implements AutoCloseable {
    public static NativeBytes allocate(long bytes) throws IOException {
        NativeDecoders.load();
        MemorySegment memory = decoders_h.gatun_bytes_allocate(bytes);
        if (memory.address() == 0) {
            throw new Refusal("its " + bytes + " bytes do not fit in memory");
        }
        return new NativeBytes(memory.asSlice(0, bytes));
    }

    public ByteBuffer buffer() {
        return segment.asByteBuffer();
    }

    /** It must be called only once. */
    @Override
    public void close() {
        decoders_h.gatun_bytes_free(segment);
    }
}
