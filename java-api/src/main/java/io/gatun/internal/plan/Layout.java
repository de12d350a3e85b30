package io.gatun.internal.plan;

import io.gatun.DType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** All that a planner may know of a tensor: type, shape, strides in elements, and the first element's alignment. */
public final class Layout {
    public static final int MAX_RANK = 8;

    /** The widest load that a kernel makes on a pointer it takes to be aligned. */
    public static final int ALIGNMENT = 16;

    private final DType type;
    private final long[] shape;
    private final long[] strides;
    private final boolean aligned;
    private final long count;
    private final long span;
    private final boolean dense;
    private final int hash;

    public Layout(DType type, long[] shape, long[] strides, boolean aligned) {
        this.type = type;
        this.shape = shape;
        this.strides = strides;
        this.aligned = aligned;
        long elements = 1;
        long last = 0;
        boolean rowMajor = true;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            rowMajor &= shape[axis] == 1 || strides[axis] == elements;
            elements *= shape[axis];
            last += (shape[axis] - 1) * strides[axis];
        }
        count = elements;
        span = elements == 0 ? 0 : last + 1;
        dense = rowMajor || elements == 0;
        hash = 31 * (31 * Arrays.hashCode(shape) + Arrays.hashCode(strides)) + type.byteSize();
    }

    /** Returns the aligned row-major layout of a shape, after checking the shape. */
    public static Layout dense(DType type, long... dimensions) {
        long[] shape = dimensions.clone();
        if (shape.length > MAX_RANK) {
            throw new IllegalArgumentException(
                    "shape " + Arrays.toString(shape) + " has rank " + shape.length + "; the limit is " + MAX_RANK);
        }
        long[] strides = new long[shape.length];
        long stride = 1;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            if (shape[axis] < 0) {
                throw new IllegalArgumentException("shape " + Arrays.toString(shape) + " has a negative size");
            }
            // An empty axis counts as 1, so that reducing it away cannot make a shape that overflows.
            long size = Math.max(shape[axis], 1);
            if (stride > Long.MAX_VALUE / type.byteSize() / size) {
                throw new IllegalArgumentException(
                        "shape " + Arrays.toString(shape) + " of " + type + " has more bytes than a long can count");
            }
            strides[axis] = stride;
            stride *= size;
        }
        return new Layout(type, shape, strides, true);
    }

    /** Returns the layout of a dense shape with gaps after its elements, rows or planes, after checking both. */
    public static Layout padded(DType type, long[] dimensions, long[] steps) {
        long[] shape = dense(type, dimensions).shape;
        long[] strides = steps.clone();
        boolean fits = strides.length == shape.length;
        for (long axis = shape.length - 1L, inner = 1; fits && axis >= 0; axis--) {
            long size = Math.max(shape[(int) axis], 1);
            long stride = strides[(int) axis];
            fits = stride >= inner && stride <= Long.MAX_VALUE / Long.BYTES / size;
            inner += (size - 1) * stride;
        }
        if (!fits) {
            throw new IllegalArgumentException(
                    "the strides are " + Arrays.toString(strides) + " for the shape " + Arrays.toString(shape)
                            + "; expected one for each axis, which passes all the elements of the later axes");
        }
        return new Layout(type, shape, strides, true);
    }

    public DType type() {
        return type;
    }

    public int rank() {
        return shape.length;
    }

    public long[] shape() {
        return shape.clone();
    }

    public long size(int axis) {
        return shape[axis];
    }

    /** Never negative; it means nothing where the axis has size 1. */
    public long stride(int axis) {
        return strides[axis];
    }

    /** Whether the first element is on a multiple of {@link #ALIGNMENT} bytes. */
    public boolean aligned() {
        return aligned;
    }

    public long count() {
        return count;
    }

    /** The bytes from the first element to the end of the last. */
    public long spanBytes() {
        return span * type.byteSize();
    }

    public boolean isDense() {
        return dense;
    }

    /** Returns the index of an axis that may count from the end, after checking it. */
    public int axis(int axis) {
        if (axis < -rank() || axis >= rank()) {
            String expected = rank() == 0 ? "it has no axes" : "expected " + -rank() + " to " + (rank() - 1);
            throw new IllegalArgumentException("axis " + axis + " is out of range for " + this + ": " + expected);
        }
        return axis < 0 ? axis + rank() : axis;
    }

    public Layout withAlignment(boolean isAligned) {
        return isAligned == aligned ? this : new Layout(type, shape, strides, isAligned);
    }

    public Layout slice(int axis, long from, long to) {
        int index = axis(axis);
        if (from < 0 || from > to || to > shape[index]) {
            throw new IllegalArgumentException("cannot slice axis " + axis + " of " + this + " from " + from + " to "
                    + to + ": expected 0 <= from <= to <= " + shape[index]);
        }
        long[] sliced = shape();
        sliced[index] = to - from;
        return new Layout(type, sliced, strides, aligned);
    }

    public Layout permute(int... order) {
        long[] newShape = new long[rank()];
        long[] newStrides = new long[rank()];
        int seen = 0;
        for (int i = 0; i < Math.min(order.length, rank()); i++) {
            int from = axis(order[i]);
            seen |= 1 << from;
            newShape[i] = shape[from];
            newStrides[i] = strides[from];
        }
        if (order.length != rank() || Integer.bitCount(seen) != rank()) {
            throw new IllegalArgumentException(
                    "cannot permute " + this + " by " + Arrays.toString(order) + ": expected each axis once");
        }
        return new Layout(type, newShape, newStrides, aligned);
    }

    /** Returns the same elements in another shape, of which one size may be -1 for "the rest". */
    public Layout reshape(long... requested) {
        Layout target = dense(type, withRestResolved(requested));
        if (target.count != count) {
            throw new IllegalArgumentException(
                    "cannot reshape " + this + ", which has " + count + " elements, to " + Arrays.toString(requested));
        }
        if (dense) {
            return target.withAlignment(aligned);
        }
        // From the inside out, each new axis is cut from a run of old axes that are evenly spaced.
        long[] newStrides = new long[target.rank()];
        int old = rank();
        long runSize = 1;
        long runStride = 1;
        for (int axis = target.rank() - 1; axis >= 0; axis--) {
            long size = target.shape[axis];
            while (runSize % size != 0) {
                old--;
                if (runSize == 1) {
                    runStride = strides[old];
                } else if (shape[old] != 1 && strides[old] != runSize * runStride) {
                    throw new IllegalArgumentException("no view of " + this + " with strides "
                            + Arrays.toString(strides) + " has shape " + Arrays.toString(requested)
                            + "; make a dense tensor with Ops.copy first");
                }
                runSize *= shape[old];
            }
            newStrides[axis] = runStride;
            runSize /= size;
            runStride *= size;
        }
        return new Layout(type, target.shape, newStrides, aligned);
    }

    private long[] withRestResolved(long[] requested) {
        long[] sizes = requested.clone();
        for (int axis = 0; axis < sizes.length; axis++) {
            if (sizes[axis] == -1) {
                sizes[axis] = 1;
                sizes[axis] = count / Math.max(dense(type, sizes).count, 1);
                break;
            }
        }
        return sizes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Layout that
                        && type == that.type
                        && aligned == that.aligned
                        && Arrays.equals(shape, that.shape)
                        && Arrays.equals(strides, that.strides));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return type + Arrays.toString(shape);
    }
}
