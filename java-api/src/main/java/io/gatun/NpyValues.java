package io.gatun;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Moves the values of a {@code .npy} file to and from a tensor, a bounded piece at a time. */
final class NpyValues {
    private static final long PIECE_BYTES = 8 << 20;

    private NpyValues() {}

    /** Fills a dense tensor from the channel's position. */
    static void read(FileChannel channel, NpyHeader header, Tensor tensor) throws IOException {
        long total = tensor.byteSize();
        if (total == 0) {
            return;
        }
        ValueLayout element = layout(header.dtype());
        ValueLayout stored = element.withOrder(header.order());
        long width = element.byteSize();
        try (Mapping mapping = tensor.map(Access.WRITE);
                Arena arena = Arena.ofConfined()) {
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
        }
    }

    /** Appends any view's values in C order. */
    static void write(Tensor tensor, FileChannel channel) throws IOException {
        long total = tensor.byteSize();
        if (total == 0) {
            return;
        }
        if (tensor.isDense()) {
            try (Mapping mapping = tensor.map(Access.READ)) {
                for (long done = 0; done < total; done += PIECE_BYTES) {
                    long bytes = Math.min(total - done, PIECE_BYTES);
                    write(mapping.segment().asSlice(done, bytes).asByteBuffer(), channel);
                }
            }
        } else if (total <= PIECE_BYTES) {
            write(ByteBuffer.wrap(gather(tensor).toArray(ValueLayout.JAVA_BYTE)), channel);
        } else {
            int axis = 0;
            while (tensor.size(axis) == 1) {
                axis++;
            }
            long size = tensor.size(axis);
            write(tensor.slice(axis, 0, size / 2), channel);
            write(tensor.slice(axis, size / 2, size), channel);
        }
    }

    static void write(ByteBuffer bytes, FileChannel channel) throws IOException {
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

    private static MemorySegment gather(Tensor view) {
        return switch (view.dtype()) {
            case F16 -> MemorySegment.ofArray(halves(view.toFloatArray()));
            case F32 -> MemorySegment.ofArray(view.toFloatArray());
            case F64 -> MemorySegment.ofArray(view.toDoubleArray());
            case U8 -> MemorySegment.ofArray(view.toByteArray());
            case I32 -> MemorySegment.ofArray(view.toIntArray());
            case I64 -> MemorySegment.ofArray(view.toLongArray());
        };
    }

    private static short[] halves(float[] values) {
        short[] bits = new short[values.length];
        for (int i = 0; i < bits.length; i++) {
            bits[i] = Float.floatToFloat16(values[i]);
        }
        return bits;
    }

    private static ValueLayout layout(DType dtype) {
        return switch (dtype) {
            case U8 -> ValueLayout.JAVA_BYTE;
            case F16 -> ValueLayout.JAVA_SHORT_UNALIGNED;
            case F32, I32 -> ValueLayout.JAVA_INT_UNALIGNED;
            case F64, I64 -> ValueLayout.JAVA_LONG_UNALIGNED;
        };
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
