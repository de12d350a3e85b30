package io.gatun.internal.picture.codec;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.gatun.internal.geometry.Orientation;
import io.gatun.internal.geometry.Rectangle;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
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
        int spare,
        Backdrop backdrop) {
    static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    /** Returns a canvas that takes no pixels, on which a reader only checks the file. */
    public static Canvas blind(int width, int height) {
        return new Canvas(MemorySegment.NULL, 0, 0, 0, width, height, Rectangle.NONE, 0, Backdrop.NONE);
    }

    /**
     * Returns the canvas on which stored pixels land upright, in memory that holds one part of the upright picture, with
     * {@code spare} pixels before each row and after the last. It takes the stored size.
     */
    public static Canvas upright(
            MemorySegment rgb,
            int width,
            int height,
            Orientation turn,
            Rectangle wanted,
            int spare,
            Backdrop backdrop) {
        long pitch = (long) wanted.width() + spare;
        long right = turn.mirrorX() ? -3 : 3;
        long down = (turn.mirrorY() ? -3L : 3L) * pitch;
        long origin = 3L * (spare + (turn.mirrorX() ? (turn.transposed() ? height : width) - 1 : 0) - wanted.left())
                + 3L * pitch * ((turn.mirrorY() ? (turn.transposed() ? width : height) - 1 : 0) - wanted.top());
        // Native code writes here unchecked.
        MemorySegment memory = rgb.asSlice(0, 3 * (pitch * wanted.height() + spare));
        Rectangle stored = turn.stored(wanted, width, height);
        return turn.transposed()
                ? new Canvas(memory, origin, down, right, width, height, stored, 0, backdrop)
                : new Canvas(memory, origin, right, down, width, height, stored, spare, backdrop);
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
                columns == width ? spare : 0,
                backdrop);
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

    /** Paints a row, given each column's colour as a {@link Backdrop} takes it. */
    public void putRow(int y, IntUnaryOperator colours) {
        putRow(y, 0, 1, colours);
    }

    /** Paints the columns {@code first + i * step} of a row, given the colour for each i. */
    public void putRow(int y, int first, int step, IntUnaryOperator colours) {
        int from = Math.ceilDiv(wanted.left() - first, step);
        int count = wants(y) ? Math.ceilDiv(wanted.right() - first, step) - from : 0;
        if (count > 0) {
            byte[] rgb = new byte[3 * count + 1];
            for (int i = 0; i < count; i++) {
                INTS.set(rgb, 3 * i, backdrop.show(colours.applyAsInt(from + i)) << 8);
            }
            put(rgb, 0, count, origin + (first + (long) from * step) * pixelStep + y * rowStep, step * pixelStep);
        }
    }

    /** Paints a row that is wanted, given three bytes for each wanted pixel from {@code start} on. */
    void putWanted(int y, byte[] rgb, int start) {
        put(rgb, start, wanted.width(), origin + wanted.left() * pixelStep + y * rowStep, pixelStep);
    }

    private void put(byte[] rgb, int start, int count, long to, long step) {
        if (step == 3) {
            MemorySegment.copy(rgb, start, memory, JAVA_BYTE, to, 3 * count);
            return;
        }
        for (int i = 0; i < count; i++) {
            for (int channel = 0; channel < 3; channel++) {
                memory.set(JAVA_BYTE, to + i * step + channel, rgb[start + 3 * i + channel]);
            }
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
