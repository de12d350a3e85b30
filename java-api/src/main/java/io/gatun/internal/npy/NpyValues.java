package io.gatun.internal.npy;

import io.gatun.Access;
import io.gatun.internal.memory.Elements;
import io.gatun.internal.memory.OpenMapping;
import io.gatun.internal.memory.View;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.runtime.Engine;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Moves the values of a {@code .npy} file to and from a tensor, a bounded piece at a time. */
public final class NpyValues {
    private static final long PIECE_BYTES = 8 << 20;

    private NpyValues() {}

    /** Fills a dense tensor from the channel's position. */
    public static void read(FileChannel channel, NpyHeader header, Engine engine, View tensor) throws IOException {
        long total = header.dataBytes();
        if (total == 0) {
            return;
        }
        ValueLayout element = Elements.layout(header.dtype());
        ValueLayout stored = element.withOrder(header.order());
        long width = element.byteSize();
        OpenMapping mapping = engine.map(tensor, Access.WRITE, false);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment staging = arena.allocate(Math.min(total, PIECE_BYTES));
            FortranWalk walk = new FortranWalk(header.sizes());
            for (long done = 0; done < total; done += PIECE_BYTES) {
                long bytes = Math.min(total - done, PIECE_BYTES);
                fill(staging.asSlice(0, bytes).asByteBuffer(), channel);
                if (header.fortranOrder()) {
                    for (long at = 0; at < bytes; at += width) {
                        MemorySegment.copy(staging, stored, at, mapping.segment(), element, walk.next() * width, 1);
                    }
                } else {
                    MemorySegment.copy(staging, stored, 0, mapping.segment(), element, done, bytes / width);
                }
            }
        } finally {
            engine.unmap(mapping);
        }
    }

    /** Appends any view's values in C order. */
    public static void write(Engine engine, View view, FileChannel channel) throws IOException {
        Layout layout = view.layout();
        long total = layout.count() * layout.type().byteSize();
        if (total <= PIECE_BYTES) {
            byte[] piece = new byte[(int) total];
            engine.read(view, MemorySegment.ofArray(piece));
            write(ByteBuffer.wrap(piece), channel);
            return;
        }
        int axis = 0;
        while (layout.size(axis) == 1) {
            axis++;
        }
        long size = layout.size(axis);
        write(engine, view.slice(axis, 0, size / 2), channel);
        write(engine, view.slice(axis, size / 2, size), channel);
    }

    public static void write(ByteBuffer bytes, FileChannel channel) throws IOException {
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }

    private static void fill(ByteBuffer bytes, FileChannel channel) throws IOException {
        while (bytes.hasRemaining()) {
            if (channel.read(bytes) < 0) {
                throw new EOFException("truncated while it was being read");
            }
        }
    }

    /** Yields the C-order position of each element in turn, with the first axis running fastest. */
    private static final class FortranWalk {
        private final long[] sizes;
        private final long[] strides;
        private final long[] index;
        private long position;

        FortranWalk(long[] sizes) {
            this.sizes = sizes;
            strides = new long[sizes.length];
            index = new long[sizes.length];
            long stride = 1;
            for (int axis = sizes.length - 1; axis >= 0; axis--) {
                strides[axis] = stride;
                stride *= sizes[axis];
            }
        }

        long next() {
            long current = position;
            for (int axis = 0; axis < sizes.length; axis++) {
                position += strides[axis];
                if (++index[axis] < sizes[axis]) {
                    break;
                }
                position -= sizes[axis] * strides[axis];
                index[axis] = 0;
            }
            return current;
        }
    }
}
