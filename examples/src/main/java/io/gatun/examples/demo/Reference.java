package io.gatun.examples.demo;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import java.lang.foreign.MemorySegment;
import java.util.function.LongToDoubleFunction;

/** The operators in plain Java and double precision. Each returns the expected value at each index of the result. */
final class Reference {
    private Reference() {}

    static LongToDoubleFunction copy(MemorySegment x) {
        return i -> at(x, i);
    }

    static LongToDoubleFunction hypot(MemorySegment x, MemorySegment y) {
        return i -> Math.sqrt(at(x, i) * at(x, i) + at(y, i) * at(y, i));
    }

    static LongToDoubleFunction rowLengths(MemorySegment x, int columns) {
        double[] squares = new double[(int) (count(x) / columns)];
        for (long i = 0; i < count(x); i++) {
            squares[(int) (i / columns)] += at(x, i) * at(x, i);
        }
        return row -> Math.sqrt(squares[(int) row]);
    }

    static LongToDoubleFunction columnMeans(MemorySegment x, int columns) {
        double[] sums = new double[columns];
        for (long i = 0; i < count(x); i++) {
            sums[(int) (i % columns)] += at(x, i);
        }
        return column -> sums[(int) column] * columns / count(x);
    }

    static LongToDoubleFunction normalizedRows(MemorySegment x, MemorySegment scale, int columns) {
        LongToDoubleFunction lengths = rowLengths(x, columns);
        return i -> at(x, i) / lengths.applyAsDouble(i / columns) * at(scale, i % columns);
    }

    /** Linear resize of square planes to twice their side, with half-pixel coordinates. */
    static LongToDoubleFunction doubled(MemorySegment x, int side) {
        return i -> {
            long plane = i / (4L * side * side) * side * side;
            long outRow = i / (2L * side) % (2L * side);
            long outColumn = i % (2L * side);
            double row = Math.clamp(outRow / 2.0 - 0.25, 0, side - 1);
            double column = Math.clamp(outColumn / 2.0 - 0.25, 0, side - 1);
            double above = between(x, plane + ((long) row) * side, column);
            double below = between(x, plane + ((long) Math.ceil(row)) * side, column);
            return above + (below - above) * (row - Math.floor(row));
        };
    }

    /** Returns the largest relative error, or NaN if there is a NaN. */
    static double worstError(MemorySegment result, LongToDoubleFunction expected) {
        double worst = 0;
        for (long i = 0; i < count(result); i++) {
            double want = expected.applyAsDouble(i);
            worst = Math.max(worst, Math.abs((at(result, i) - want) / want));
        }
        return worst;
    }

    private static double between(MemorySegment x, long start, double position) {
        double left = at(x, start + (long) position);
        return left + (at(x, start + (long) Math.ceil(position)) - left) * (position - Math.floor(position));
    }

    private static double at(MemorySegment values, long index) {
        return values.getAtIndex(JAVA_FLOAT, index);
    }

    private static long count(MemorySegment values) {
        return values.byteSize() / Float.BYTES;
    }
}
