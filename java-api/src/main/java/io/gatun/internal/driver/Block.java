package io.gatun.internal.driver;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/**
 * Native memory for a struct or an out-parameter. Fields go through a {@link ByteBuffer} at the generated offsets,
 * which unlike a var handle costs nothing at start-up.
 */
final class Block {
    final ByteBuffer bytes;
    final MemorySegment segment;

    Block(long size) {
        bytes = ByteBuffer.allocateDirect(Math.toIntExact(size)).order(ByteOrder.nativeOrder());
        segment = MemorySegment.ofBuffer(bytes);
    }

    /** Returns a copy of {@code contents} with a zero byte after it. */
    static Block of(byte[] contents) {
        Block block = new Block(contents.length + 1L);
        block.bytes.put(0, contents);
        return block;
    }

    long getLong(long offset) {
        return bytes.getLong((int) offset);
    }

    void putLong(long offset, long value) {
        bytes.putLong((int) offset, value);
    }

    MemorySegment getHandle() {
        return MemorySegment.ofAddress(getLong(0));
    }

    String getString(long offset) {
        int length = 0;
        while (bytes.get((int) offset + length) != 0) {
            length++;
        }
        byte[] text = new byte[length];
        bytes.get((int) offset, text);
        return new String(text, StandardCharsets.UTF_8);
    }
}
