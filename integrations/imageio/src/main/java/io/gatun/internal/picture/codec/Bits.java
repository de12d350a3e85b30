package io.gatun.internal.picture.codec;

import java.io.EOFException;
import java.nio.ByteBuffer;

/** Reads numbers of up to 16 bits that are packed without gaps. */
public final class Bits {
    private final ByteBuffer data;
    private final boolean lowestFirst;
    private int held;
    private int count;

    public Bits(ByteBuffer data, boolean lowestFirst) {
        this.data = data;
        this.lowestFirst = lowestFirst;
    }

    public int take(int bits) throws EOFException {
        for (; count < bits; count += 8) {
            if (!data.hasRemaining()) {
                throw Rows.endedEarly();
            }
            int next = data.get() & 255;
            held = lowestFirst ? held | next << count : held << 8 | next;
        }
        count -= bits;
        int value = lowestFirst ? held : held >>> count;
        held = lowestFirst ? held >>> bits : held;
        return value & ((1 << bits) - 1);
    }

    public void skipRestOfByte() throws EOFException {
        take(count);
    }
}
