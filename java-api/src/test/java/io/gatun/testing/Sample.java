package io.gatun.testing;

import static org.junit.jupiter.api.Assertions.fail;

import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Tensor;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * A tensor for a test, as a view into a larger one that is full of poison: NaN, or 0xAB for integers. Reading outside
 * the view therefore spoils a result, and {@link #read} catches a write outside it. Its addresses are worked out here,
 * not by the code under test.
 */
public final class Sample implements AutoCloseable {
    private static final int GUARD_BYTES = 128;
    private static final int INTEGER_POISON = 0xAB;

    private final Tensor base;
    private final Tensor tensor;
    private final int[] positions;
    private final String description;

    /**
     * @param order the axes from the outermost in memory to the innermost
     * @param before for each axis, the padding before the view
     * @param shift elements by which the whole is moved off alignment
     */
    private Sample(Context context, DType type, long[] shape, int[] order, int[] before, int[] after, int shift) {
        int rank = shape.length;
        long[] stored = new long[rank];
        long[] strides = new long[rank];
        int[] inverse = new int[rank];
        long size = 1;
        for (int i = rank - 1; i >= 0; i--) {
            int axis = order[i];
            stored[i] = before[axis] + shape[axis] + after[axis];
            strides[axis] = size;
            inverse[axis] = i;
            size *= stored[i];
        }
        long start = GUARD_BYTES / type.byteSize() + (long) shift;
        base = context.allocate(type, 2 * start + size);
        Tensor view = base.slice(0, start, start + size).reshape(stored).permute(inverse);
        for (int axis = 0; axis < rank; axis++) {
            view = view.slice(axis, before[axis], before[axis] + shape[axis]);
        }
        tensor = view;
        positions = new int[Math.toIntExact(Numbers.count(shape))];
        for (int i = 0; i < positions.length; i++) {
            long position = start;
            long rest = i;
            for (int axis = rank - 1; axis >= 0; axis--) {
                position += (rest % shape[axis] + before[axis]) * strides[axis];
                rest /= shape[axis];
            }
            positions[i] = (int) position;
        }
        description = type + Arrays.toString(shape) + " with strides " + Arrays.toString(strides) + " shifted " + shift;
        try (Mapping mapping = base.map(Access.WRITE)) {
            for (long i = 0; i < base.elementCount(); i++) {
                Numbers.set(mapping.segment(), type, i, poison());
            }
        }
    }

    /** A poisoned, dense and aligned tensor. */
    public static Sample dense(Context context, DType type, long... shape) {
        return shifted(context, type, 0, shape);
    }

    /** A poisoned dense tensor that starts {@code shift} elements past an aligned address. */
    public static Sample shifted(Context context, DType type, int shift, long... shape) {
        int rank = shape.length;
        return new Sample(
                context, type, shape, IntStream.range(0, rank).toArray(), new int[rank], new int[rank], shift);
    }

    /** A poisoned tensor that is, at random, dense or misaligned, cropped and permuted. */
    public static Sample randomView(Context context, RandomGenerator random, DType type, long... shape) {
        if (random.nextInt(3) == 0) {
            return dense(context, type, shape);
        }
        int rank = shape.length;
        int[] order = IntStream.range(0, rank).toArray();
        int[] before = new int[rank];
        int[] after = new int[rank];
        boolean permuted = random.nextInt(3) == 0;
        boolean cropped = random.nextBoolean();
        for (int axis = 0; axis < rank; axis++) {
            if (permuted) {
                int other = random.nextInt(axis + 1);
                order[axis] = order[other];
                order[other] = axis;
            }
            if (cropped && random.nextInt(rank) == 0) {
                int unit = random.nextBoolean() ? 1 : 8;
                before[axis] = unit * random.nextInt(2);
                after[axis] = unit * random.nextInt(2);
            }
        }
        return new Sample(context, type, shape, order, before, after, random.nextBoolean() ? 0 : random.nextInt(8));
    }

    public Tensor tensor() {
        return tensor;
    }

    /** Sets the elements, in row-major order. */
    public Sample fill(double... values) {
        try (Mapping mapping = base.map(Access.READ_WRITE)) {
            for (int i = 0; i < positions.length; i++) {
                Numbers.set(mapping.segment(), base.dtype(), positions[i], values[i]);
            }
        }
        return this;
    }

    /** Returns the elements in row-major order, and fails if anything round them was written. */
    public double[] read() {
        double[] values = new double[positions.length];
        BitSet inside = new BitSet();
        try (Mapping mapping = base.map(Access.READ)) {
            MemorySegment memory = mapping.segment();
            for (int i = 0; i < values.length; i++) {
                values[i] = Numbers.get(memory, base.dtype(), positions[i]);
                inside.set(positions[i]);
            }
            for (int i = inside.nextClearBit(0); i < base.elementCount(); i = inside.nextClearBit(i + 1)) {
                if (Double.compare(Numbers.get(memory, base.dtype(), i), poison()) != 0) {
                    fail("element " + i + " of the base was written, outside the view " + this);
                }
            }
        }
        return values;
    }

    @Override
    public void close() {
        base.close();
    }

    @Override
    public String toString() {
        return description;
    }

    private double poison() {
        return switch (base.dtype()) {
            case F16, F32, F64 -> Double.NaN;
            case U8, I32, I64 -> INTEGER_POISON;
        };
    }
}
