package io.gatun.internal.picture.codec;

import java.io.IOException;
import java.nio.ByteBuffer;

/** LZW, as in GIF and TIFF. Each code past the end code stands for an earlier code's bytes and one more. */
public final class Lzw implements Rows {
    private static final int MAX_BITS = 12;
    private static final int CODES = 1 << MAX_BITS;

    private final Bits input;
    private final int valueBits;
    private final int clear;
    private final int widensEarly;
    private final short[] prefixes = new short[CODES];
    private final byte[] suffixes = new byte[CODES];
    /** The last code's bytes, backwards. */
    private final byte[] stack = new byte[CODES];

    private int pending;
    private int codeBits;
    private int unused;
    private int previous;
    private byte first;

    private Lzw(ByteBuffer data, int valueBits, boolean asGif) {
        this.input = new Bits(data, asGif);
        this.valueBits = valueBits;
        this.clear = 1 << valueBits;
        this.widensEarly = asGif ? 0 : 1;
        reset();
    }

    public static Lzw ofGif(ByteBuffer data, int valueBits) throws IOException {
        if (valueBits < 1 || valueBits >= MAX_BITS) {
            throw new IOException("the LZW code size is " + valueBits + "; expected 1 to 11");
        }
        return new Lzw(data, valueBits, true);
    }

    /** The oldest TIFF writers packed codes as GIF does, which shows in the clear code at the start. */
    public static Lzw ofTiff(ByteBuffer data) {
        return new Lzw(data, 8, data.get(0) == 0 && (data.get(1) & 1) != 0);
    }

    @Override
    public void fill(byte[] row) throws IOException {
        for (int i = 0; i < row.length; i++) {
            if (pending == 0) {
                expand();
            }
            row[i] = stack[--pending];
        }
    }

    private void reset() {
        codeBits = valueBits + 1;
        unused = clear + 2;
        previous = -1;
    }

    private void expand() throws IOException {
        int code = input.take(codeBits);
        while (code == clear) {
            reset();
            code = input.take(codeBits);
        }
        if (code == clear + 1) {
            throw Rows.endedEarly();
        }
        if (code > unused || (code == unused && previous < 0)) {
            throw new IOException("the LZW data has an undefined code");
        }
        int link = code;
        if (code == unused) {
            stack[pending++] = first;
            link = previous;
        }
        for (; link > clear; link = prefixes[link]) {
            stack[pending++] = suffixes[link];
        }
        first = (byte) link;
        stack[pending++] = first;
        if (previous >= 0 && unused < CODES) {
            prefixes[unused] = (short) previous;
            suffixes[unused++] = first;
        }
        if (unused + widensEarly >= 1 << codeBits && codeBits < MAX_BITS) {
            codeBits++;
        }
        previous = code;
    }
}
