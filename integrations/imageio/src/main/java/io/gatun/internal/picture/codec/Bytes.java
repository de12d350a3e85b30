package io.gatun.internal.picture.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.nio.ByteBuffer;

/** Takes unsigned numbers, names and parts from a file's bytes. */
public final class Bytes {
    private Bytes() {}

    public static int u8(ByteBuffer bytes, int at) {
        return Byte.toUnsignedInt(bytes.get(at));
    }

    public static int u16(ByteBuffer bytes, int at) {
        return bytes.getChar(at);
    }

    public static long u32(ByteBuffer bytes, int at) {
        return Integer.toUnsignedLong(bytes.getInt(at));
    }

    public static boolean has(ByteBuffer bytes, int at, String name) {
        return bytes.limit() - at >= name.length()
                && text(bytes.slice(at, name.length())).equals(name);
    }

    public static String text(ByteBuffer bytes) {
        return ISO_8859_1.decode(bytes.duplicate()).toString();
    }

    /** Returns the bytes as characters, with no copy. */
    public static CharSequence chars(ByteBuffer bytes) {
        return new CharSequence() {
            @Override
            public int length() {
                return bytes.limit();
            }

            @Override
            public char charAt(int index) {
                return (char) u8(bytes, index);
            }

            @Override
            public CharSequence subSequence(int start, int end) {
                return text(bytes.slice(start, end - start));
            }

            @Override
            public String toString() {
                return text(bytes);
            }
        };
    }

    public static ByteBuffer from(ByteBuffer bytes, int at) {
        return bytes.slice(at, bytes.limit() - at).order(bytes.order());
    }

    /** Returns a part whose place and length the file itself declares. */
    public static ByteBuffer part(ByteBuffer bytes, long at, long length) throws EOFException {
        if (at < 0 || length < 0 || length > bytes.limit() - at) {
            throw new EOFException("the file ends early: it lacks some of the " + length + " bytes from byte " + at);
        }
        return bytes.slice((int) at, (int) length).order(bytes.order());
    }

    /** Returns the 256 colours of a palette of red, green and blue bytes. Those that it lacks are black. */
    public static int[] palette(ByteBuffer rgb) {
        int[] colours = new int[256];
        for (int i = 0; i < Math.min(colours.length, rgb.limit() / 3); i++) {
            colours[i] = Channels.pack(u8(rgb, 3 * i), u8(rgb, 3 * i + 1), u8(rgb, 3 * i + 2));
        }
        return colours;
    }
}
