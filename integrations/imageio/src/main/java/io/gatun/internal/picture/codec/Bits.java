package io.gatun.internal.picture.codec;

import java.io.EOFException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads numbers of up to 16 bits that are packed without gaps. */
public final class Bits {
    private final ByteBuffer data;
    private final boolean lowestFirst;
    private final long end;
    private long position;

    public Bits(ByteBuffer data, boolean lowestFirst) {
        this.data = data.slice().order(ByteOrder.BIG_ENDIAN);
        this.lowestFirst = lowestFirst;
        end = 8L * this.data.limit();
    }

    /** Past the end there are zeros. */
    public int peek(int bits) {
        int at = (int) (position >> 3);
        int word = at <= data.limit() - Integer.BYTES ? data.getInt(at) : lastWord(at);
        int skipped = (int) position & 7;
        return (lowestFirst ? Integer.reverseBytes(word) >>> skipped : word >>> (Integer.SIZE - skipped - bits))
                & ((1 << bits) - 1);
    }

    public void skip(int bits) throws EOFException {
        position += bits;
        if (position > end) {
            throw Rows.endedEarly();
        }
    }

    public int take(int bits) throws EOFException {
        int value = peek(bits);
        skip(bits);
        return value;
    }

    public void skipRestOfByte() {
        position += -position & 7;
    }

    private int lastWord(int at) {
        int word = 0;
        for (int i = 0; i < data.limit() - at; i++) {
            word |= Bytes.u8(data, at + i) << (24 - 8 * i);
        }
        return word;
    }
}
