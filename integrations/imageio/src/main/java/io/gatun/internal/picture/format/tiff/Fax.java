package io.gatun.internal.picture.format.tiff;

import io.gatun.internal.picture.codec.Bits;
import io.gatun.internal.picture.codec.Rows;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The fax codes of ITU-T T.4 and T.6. A row is the list of columns at which its colour changes, starting from white. It is
 * coded as the lengths of its runs, or by how its changes differ from those of the row above. Black gives bits of 1.
 */
final class Fax implements Rows {
    enum Kind {
        BYTE_ALIGNED_RUNS,
        GROUP_3,
        GROUP_3_TWO_DIMENSIONAL,
        GROUP_4
    }

    private static final int LONGEST_CODE = 13;
    private static final int END_OF_LINE_ZEROS = 11;
    /** Runs of 1792 to 2560, in steps of 64. */
    private static final String LONG_RUNS = """
            00000001000 00000001100 00000001101 000000010010 000000010011 000000010100 000000010101 000000010110
            000000010111 000000011100 000000011101 000000011110 000000011111""";
    /** Runs of 0 to 63, and then multiples of 64. */
    private static final short[] WHITE = table("""
            00110101 000111 0111 1000 1011 1100 1110 1111 10011 10100 00111 01000 001000 000011 110100 110101 101010
            101011 0100111 0001100 0001000 0010111 0000011 0000100 0101000 0101011 0010011 0100100 0011000 00000010
            00000011 00011010 00011011 00010010 00010011 00010100 00010101 00010110 00010111 00101000 00101001 00101010
            00101011 00101100 00101101 00000100 00000101 00001010 00001011 01010010 01010011 01010100 01010101 00100100
            00100101 01011000 01011001 01011010 01011011 01001010 01001011 00110010 00110011 00110100
            11011 10010 010111 0110111 00110110 00110111 01100100 01100101 01101000 01100111 011001100 011001101
            011010010 011010011 011010100 011010101 011010110 011010111 011011000 011011001 011011010 011011011
            010011000 010011001 010011010 011000 010011011
            """ + LONG_RUNS);

    private static final short[] BLACK = table("""
            0000110111 010 11 10 011 0011 0010 00011 000101 000100 0000100 0000101 0000111 00000100 00000111 000011000
            0000010111 0000011000 0000001000 00001100111 00001101000 00001101100 00000110111 00000101000 00000010111
            00000011000 000011001010 000011001011 000011001100 000011001101 000001101000 000001101001 000001101010
            000001101011 000011010010 000011010011 000011010100 000011010101 000011010110 000011010111 000001101100
            000001101101 000011011010 000011011011 000001010100 000001010101 000001010110 000001010111 000001100100
            000001100101 000001010010 000001010011 000000100100 000000110111 000000111000 000000100111 000000101000
            000001011000 000001011001 000000101011 000000101100 000001011010 000001100110 000001100111
            0000001111 000011001000 000011001001 000001011011 000000110011 000000110100 000000110101 0000001101100
            0000001101101 0000001001010 0000001001011 0000001001100 0000001001101 0000001110010 0000001110011
            0000001110100 0000001110101 0000001110110 0000001110111 0000001010010 0000001010011 0000001010100
            0000001010101 0000001011010 0000001011011 0000001100100 0000001100101
            """ + LONG_RUNS);
    /** A change from 3 columns left of the one above to 3 columns right of it; then "pass" and "two runs". */
    private static final short[] MODES = table("0000010 000010 010 1 011 000011 0000011 0001 001");

    private static final int STRAIGHT_BELOW = 3;
    private static final int PASS = 7;
    private static final int TWO_RUNS = 8;

    private final Bits input;
    private final Kind kind;
    private final int width;
    private int[] above = new int[0];
    private int[] changes = new int[16];
    private int count;

    Fax(ByteBuffer data, Kind kind, int width) {
        this.input = new Bits(data, false);
        this.kind = kind;
        this.width = width;
    }

    /** Maps the next {@link #LONGEST_CODE} bits to 16 times their code's place in the list, plus its length; or to 0. */
    private static short[] table(String codes) {
        short[] entries = new short[1 << LONGEST_CODE];
        int place = 0;
        for (String code : codes.split("\\s+", -1)) {
            int spare = LONGEST_CODE - code.length();
            int first = Integer.parseInt(code, 2) << spare;
            Arrays.fill(entries, first, first + (1 << spare), (short) (16 * place++ + code.length()));
        }
        return entries;
    }

    @Override
    public void fill(byte[] row) throws IOException {
        above = Arrays.copyOf(changes, count);
        count = 0;
        if (kind == Kind.BYTE_ALIGNED_RUNS) {
            input.skipRestOfByte();
        } else if (kind != Kind.GROUP_4) {
            skipEndOfLine();
        }
        if (kind == Kind.GROUP_4 || (kind == Kind.GROUP_3_TWO_DIMENSIONAL && input.take(1) == 0)) {
            readDifferences();
        } else {
            int column = 0;
            while (column < width) {
                column = readRun(column);
            }
        }
        Arrays.fill(row, (byte) 0);
        for (int i = 0; i < count; i += 2) {
            blacken(row, changes[i], i + 1 < count ? changes[i + 1] : width);
        }
    }

    private static void blacken(byte[] row, int from, int to) {
        while (from < to) {
            int bits = Math.min(to - from, 8 - (from & 7));
            row[from >> 3] |= (byte) ((0xff00 >> bits & 255) >> (from & 7));
            from += bits;
        }
    }

    private void skipEndOfLine() throws IOException {
        int zeros = 0;
        for (int bit = input.take(1); bit == 0 || zeros < END_OF_LINE_ZEROS; bit = input.take(1)) {
            zeros = bit == 0 ? zeros + 1 : 0;
        }
    }

    private void readDifferences() throws IOException {
        int next = 0;
        for (int column = -1; column < width; ) {
            while (changeAbove(next) <= column) {
                next++;
            }
            int toSameColour = next + ((next ^ count) & 1);
            int mode = symbol(MODES);
            if (mode == PASS) {
                column = changeAbove(toSameColour + 1);
            } else if (mode == TWO_RUNS) {
                column = readRun(readRun(Math.max(column, 0)));
            } else {
                column = change(Math.max(column, 0), changeAbove(toSameColour) + mode - STRAIGHT_BELOW);
            }
        }
    }

    private int changeAbove(int index) {
        return index < above.length ? above[index] : width;
    }

    /** Returns the column at which the run ends. */
    private int readRun(int start) throws IOException {
        int end = start;
        int symbol;
        do {
            symbol = symbol(count % 2 == 0 ? WHITE : BLACK);
            end += symbol < 64 ? symbol : (symbol - 63) * 64;
        } while (symbol >= 64 && end <= width);
        return change(start, end);
    }

    private int change(int earliest, int column) throws IOException {
        if (column < earliest || column > width || count > 2 * width) {
            throw new EOFException("a row of the fax data does not fit the width");
        }
        if (count == changes.length) {
            changes = Arrays.copyOf(changes, 2 * count);
        }
        changes[count++] = column;
        return column;
    }

    private int symbol(short[] table) throws IOException {
        int entry = table[input.peek(LONGEST_CODE)];
        if (entry == 0) {
            throw new EOFException("the fax data ends early, or has an undefined code");
        }
        input.skip(entry & 15);
        return entry >> 4;
    }
}
