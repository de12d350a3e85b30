package io.gatun;

import io.gatun.internal.memory.OpenMapping;
import io.gatun.internal.runtime.Engine;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A tensor's elements in host memory, in row-major and native byte order. Where the device shares the host's memory,
 * this is the tensor itself. On a discrete GPU it is pinned memory, which crosses the bus when a mapping for reading
 * opens and when a mapping for writing closes.
 *
 * <p>While it is open, work that would write the tensor or any view of it throws {@link IllegalStateException}, and so
 * does work that would read it, unless the mapping is for {@link Access#READ}.
 */
public final class Mapping implements AutoCloseable {
    private final Engine engine;
    private final OpenMapping mapping;

    Mapping(Engine engine, OpenMapping mapping) {
        this.engine = engine;
        this.mapping = mapping;
    }

    /**
     * Returns the memory. Using it after {@link #close()} throws, but native code that was given its address must have
     * finished by then. For a wrapped tensor it is the caller's own segment, and lives as long as that does.
     *
     * @return the segment, read-only under {@link Access#READ}
     */
    public MemorySegment segment() {
        return mapping.segment();
    }

    /**
     * {@return the {@linkplain #segment() segment} as a direct buffer in native byte order}
     *
     * @throws IllegalStateException if it is larger than the 2 GB that a buffer can hold
     */
    public ByteBuffer asByteBuffer() {
        MemorySegment segment = segment();
        if (segment.byteSize() > Integer.MAX_VALUE - 8) {
            throw new IllegalStateException("the mapping has " + segment.byteSize()
                    + " bytes, which is more than a ByteBuffer can hold; use segment(), or map slices");
        }
        return segment.asByteBuffer().order(ByteOrder.nativeOrder());
    }

    /**
     * Ends the access, and queues what was written for the device. Closing it again does nothing.
     *
     * @throws WrongThreadException if another thread opened it with {@link Tensor#map}
     * @throws IllegalStateException if a native call on another thread is using the segment
     */
    @Override
    public void close() {
        engine.unmap(mapping);
    }
}
