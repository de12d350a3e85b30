package io.gatun.internal.picture.codec;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.gatun.internal.geometry.Orientation;
import io.gatun.internal.geometry.Rectangle;
import java.lang.foreign.MemorySegment;
import java.util.function.IntUnaryOperator;

/**
 * Where a reader puts pixels: the file's (x, y) is three bytes at {@code origin + x * pixelStep + y * rowStep}. The steps
 * turn the picture upright. The memory holds only the wanted pixels.
 *
 * @param spare the pixels beside each row that a decoder may overwrite, which saves it a copy
 */
public record Canvas(
        MemorySegment memory,
        long origin,
        long pixelStep,
        long rowStep,
        int width,
        int height,
        Rectangle wanted,
        int spare) {
    /** Returns a canvas that takes no pixels, on which a reader only checks the file. */
    public static Canvas blind(int width, int height) {
        return new Canvas(MemorySegment.NULL, 0, 0, 0, width, height, Rectangle.NONE, 0);
    }

    /**
     * Returns the canvas on which stored pixels land upright, in memory that holds one part of the upright picture, with
     * {@code spare} pixels before each row and after the last. It takes the stored size.
     */
    public static Canvas upright(
            MemorySegment rgb, int width, int height, Orientation turn, Rectangle wanted, int spare) {
        long pitch = (long) wanted.width() + spare;
        long right = turn.mirrorX() ? -3 : 3;
        long down = (turn.mirrorY() ? -3L : 3L) * pitch;
        long origin = 3L * (spare + (turn.mirrorX() ? (turn.transposed() ? height : width) - 1 : 0) - wanted.left())
                + 3L * pitch * ((turn.mirrorY() ? (turn.transposed() ? width : height) - 1 : 0) - wanted.top());
        // Native code writes here unchecked.
        MemorySegment memory = rgb.asSlice(0, 3 * (pitch * wanted.height() + spare));
        Rectangle stored = turn.stored(wanted, width, height);
        return turn.transposed()
                ? new Canvas(memory, origin, down, right, width, height, stored, 0)
                : new Canvas(memory, origin, right, down, width, height, stored, spare);
    }

    /** Returns the canvas of a tile or a frame that starts inside this one, cut off at this one's edges. */
    public Canvas part(int x, int y, int partWidth, int partHeight) {
        int columns = Math.min(partWidth, width - x);
        int rows = Math.min(partHeight, height - y);
        long start = origin + x * pixelStep + y * rowStep;
        return new Canvas(
                memory,
                start,
                pixelStep,
                rowStep,
                columns,
                rows,
                wanted.within(Rectangle.at(y, x, rows, columns)),
                columns == width ? spare : 0);
    }

    /** Returns the memory from the first wanted pixel on. */
    public MemorySegment corner() {
        return wanted.equals(Rectangle.NONE)
                ? MemorySegment.NULL
                : memory.asSlice(origin + wanted.left() * pixelStep + wanted.top() * rowStep);
    }

    public boolean wants(int y) {
        return y >= wanted.top() && y < wanted.bottom();
    }

    /** Paints a row, given each column's colour as {@code 0xRRGGBB}. The top byte is ignored. */
    public void putRow(int y, IntUnaryOperator colours) {
        putRow(y, 0, 1, colours);
    }

    /** Paints the columns {@code first + i * step} of a row, given the colour for each i. */
    public void putRow(int y, int first, int step, IntUnaryOperator colours) {
        int end = wants(y) ? Math.ceilDiv(wanted.right() - first, step) : 0;
        long start = origin + first * pixelStep + y * rowStep;
        for (int i = Math.ceilDiv(wanted.left() - first, step); i < end; i++) {
            int colour = colours.applyAsInt(i);
            long at = start + i * (step * pixelStep);
            memory.set(JAVA_BYTE, at, (byte) (colour >> 16));
            memory.set(JAVA_BYTE, at + 1, (byte) (colour >> 8));
            memory.set(JAVA_BYTE, at + 2, (byte) colour);
        }
    }

    /** Replaces each wanted pixel. {@code change} takes and returns its three bytes as {@code 0xRRGGBB}. */
    public void repaint(IntUnaryOperator change) {
        for (int y = wanted.top(); y < wanted.bottom(); y++) {
            long row = origin + y * rowStep;
            putRow(y, x -> change.applyAsInt(colourAt(row + x * pixelStep)));
        }
    }

    private int colourAt(long at) {
        return Channels.pack(
                memory.get(JAVA_BYTE, at) & 255,
                memory.get(JAVA_BYTE, at + 1) & 255,
                memory.get(JAVA_BYTE, at + 2) & 255);
    }

    public void fill(int colour) {
        for (int y = wanted.top(); y < wanted.bottom(); y++) {
            putRow(y, _ -> colour);
        }
    }
}
