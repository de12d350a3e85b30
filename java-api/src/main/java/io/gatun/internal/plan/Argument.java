package io.gatun.internal.plan;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** What a launch passes to a kernel. Operands are numbered as the job's tensors are given. */
public sealed interface Argument {
    /** A tensor as two parameters: {@code global T *buffer, long offset}, the offset in elements, with some more skipped. */
    record Operand(int index, long skipped) implements Argument {
        public Operand(int index) {
            this(index, 0);
        }
    }

    /** An image, or a pointer to a dense tensor's first element, as one parameter. */
    record Direct(int index) implements Argument {}

    /** A pointer to memory that lasts for one run of the plan and starts with unspecified contents. */
    record Scratch(int index) implements Argument {}

    /** A {@code global const} pointer to data that is uploaded once and kept with the plan. */
    record Table(int index) implements Argument {}

    /** A pointer to local memory. */
    record Local(long bytes) implements Argument {}

    /** A scalar, vector or struct passed by value. */
    final class Value implements Argument {
        private final byte[] bytes;

        @SuppressWarnings("ByteBufferBackingArray") // The buffer is from allocate, so it is its whole array.
        private Value(ByteBuffer bytes) {
            this.bytes = bytes.array();
        }

        /** Takes the whole array behind a buffer from {@link #allocate}. */
        public static Value of(ByteBuffer bytes) {
            return new Value(bytes);
        }

        public static ByteBuffer allocate(int bytes) {
            return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
        }

        public static Value ofInt(int value) {
            return of(allocate(Integer.BYTES).putInt(value));
        }

        /** One {@code long}, a vector of them, or a struct of nothing else. */
        public static Value ofLongs(long... values) {
            ByteBuffer buffer = allocate(values.length * Long.BYTES);
            buffer.asLongBuffer().put(values);
            return of(buffer);
        }

        public byte[] bytes() {
            return bytes;
        }
    }
}
