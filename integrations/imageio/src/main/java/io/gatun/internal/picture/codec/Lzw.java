package io.gatun.internal.picture.codec;

import java.io.EOFException;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** LZW, as in GIF and TIFF. Each code past the end code stands for an earlier code's bytes and one more. */
public final class Lzw implements Rows {
    private static final int MAX_BITS = 12;
    private static final int CODES = 1 << MAX_BITS;
    private static final int LENGTH = 0xffff;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final Bits input;
    private final int valueBits;
    private final int clear;
    private final int widensEarly;
    private final Strings strings;

    /** The bytes of {@code strings.decoded} that no row has taken yet. */
    private int start;

    private int end;
    private int codeBits;
    private int unused;
    private int previous;

    /** The memory of a decoder, which one strip after another can use. */
    public static final class Strings {
        /** The last one to eight bytes of each code's string, from the lowest byte up. */
        private final long[] tails = new long[CODES];

        /** The code of the bytes before the tail, in the upper half, and the string's length, or 0 if it has none. */
        private final int[] links = new int[CODES];

        private final byte[] decoded = new byte[2 * CODES + Long.BYTES];

        public Strings() {
            for (int value = 0; value < CODES / 2; value++) {
                tails[value] = value & 255;
                links[value] = 1;
            }
        }
    }

    private Lzw(ByteBuffer data, int valueBits, boolean asGif, Strings strings) {
        this.strings = strings;
        this.input = new Bits(data, asGif);
        this.valueBits = valueBits;
        this.clear = 1 << valueBits;
        this.widensEarly = asGif ? 0 : 1;
        codeBits = valueBits + 1;
        unused = clear + 2;
        previous = -1;
        strings.links[clear] = 0;
        strings.links[clear + 1] = 0;
    }

    public static Lzw ofGif(ByteBuffer data, int valueBits) throws IOException {
        if (valueBits < 1 || valueBits >= MAX_BITS) {
            throw new IOException("the LZW code size is " + valueBits + "; expected 1 to 11");
        }
        return new Lzw(data, valueBits, true, new Strings());
    }

    /** The oldest TIFF writers packed codes as GIF does, which shows in the clear code at the start. */
    public static Lzw ofTiff(ByteBuffer data, Strings strings) {
        return new Lzw(data, 8, data.get(0) == 0 && (data.get(1) & 1) != 0, strings);
    }

    @Override
    public void fill(byte[] row) throws IOException {
        for (int done = 0; done < row.length; ) {
            if (start == end) {
                start = 0;
                end = expand(Math.min(row.length - done, CODES));
            }
            int count = Math.min(end - start, row.length - done);
            System.arraycopy(strings.decoded, start, row, done, count);
            start += count;
            done += count;
        }
    }

    /** Decodes whole strings until there are {@code wanted} bytes, and returns how many there are. */
    private int expand(int wanted) throws IOException {
        int at = 0;
        while (at < wanted) {
            if (previous >= 0) {
                at = expandShort(at, wanted);
            }
            if (at < wanted) {
                at = expandAny(at);
            }
        }
        return at;
    }

    /** Goes on for as long as strings fit in their tails and the codes keep their width, as nearly all do in a photo. */
    private int expandShort(int start, int wanted) throws IOException {
        byte[] decoded = strings.decoded;
        long[] tails = strings.tails;
        int[] links = strings.links;
        int bits = codeBits;
        int widening = (1 << bits) - widensEarly - 1;
        int at = start;
        int next = unused;
        int lastLength = links[previous];
        long lastTail = tails[previous];
        for (; next < widening && at < wanted && (lastLength & -Long.BYTES) == 0; next++) {
            int code = input.peek(bits);
            int length = links[code];
            if (code >= next || ((length - 1) & -Long.BYTES) != 0) {
                break;
            }
            input.skip(bits);
            long tail = tails[code];
            LONGS.set(decoded, at, tail);
            at += length;
            tails[next] = lastTail | (tail & 255) << (8 * lastLength);
            links[next] = lastLength + 1;
            lastTail = tail;
            lastLength = length;
            previous = code;
        }
        unused = next;
        return at;
    }

    /** Decodes one code, and returns the end of its string. */
    private int expandAny(int at) throws IOException {
        int code = input.take(codeBits);
        if (code == clear) {
            codeBits = valueBits + 1;
            unused = clear + 2;
            previous = -1;
            return at;
        }
        if (code == clear + 1) {
            throw Rows.endedEarly();
        }
        if (code > unused || (code == unused && previous < 0)) {
            throw new EOFException("the LZW data has an undefined code");
        }
        // A code that is not defined yet stands for the last string and that string's first byte.
        int after = at + write(code == unused ? previous : code, at);
        if (code == unused) {
            strings.decoded[after++] = strings.decoded[at];
        }
        if (previous >= 0 && unused < CODES) {
            define(unused++, strings.decoded[at]);
        }
        if (unused + widensEarly >= 1 << codeBits && codeBits < MAX_BITS) {
            codeBits++;
        }
        previous = code;
        return after;
    }

    /** Writes a string from its end back, eight bytes at a time. Returns its length. */
    private int write(int code, int at) {
        int length = strings.links[code] & LENGTH;
        for (int piece = (length - 1) & -Long.BYTES, link = code; piece >= 0; piece -= Long.BYTES) {
            LONGS.set(strings.decoded, at + piece, strings.tails[link]);
            link = strings.links[link] >>> Short.SIZE;
        }
        return length;
    }

    private void define(int code, byte last) {
        int link = strings.links[previous];
        boolean startsTail = link % Long.BYTES == 0;
        strings.tails[code] = (startsTail ? 0 : strings.tails[previous]) | (last & 255L) << (8 * link);
        strings.links[code] = (startsTail ? previous << Short.SIZE | (link & LENGTH) : link) + 1;
    }
}
