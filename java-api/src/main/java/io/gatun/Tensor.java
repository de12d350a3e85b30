package io.gatun;

import io.gatun.internal.memory.View;
import io.gatun.internal.plan.Layout;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;

/**
 * An array of rank 0 to 8 on a device. Work on it is queued, and reading it waits for what it needs. It may be closed
 * while work on it is queued; a {@link TensorScope} closes many at once. One that is never closed is reclaimed after
 * garbage collection, with a warning.
 *
 * <p>{@link #reshape}, {@link #slice} and {@link #permute} return views, which copy nothing. A view borrows the memory
 * of its base: it needs no closing, keeps the base from being reclaimed, and dies when the base is closed.
 */
public final class Tensor implements AutoCloseable {
    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    private final Context context;
    final View view;
    private final boolean borrowed;

    Tensor(Context context, View view) {
        this(context, view, false);
        TensorScope.adopt(context, view);
    }

    private Tensor(Context context, View view, boolean borrowed) {
        this.context = context;
        this.view = view;
        this.borrowed = borrowed;
    }

    /** {@return the context that this tensor belongs to} */
    public Context context() {
        return context;
    }

    /** {@return the type of the elements} */
    public DType dtype() {
        return view.layout().type();
    }

    /** {@return a new array of the sizes of the axes} */
    public long[] shape() {
        return view.layout().shape();
    }

    /** {@return the number of axes} */
    public int rank() {
        return view.layout().rank();
    }

    /**
     * {@return the size of one axis}
     *
     * @param axis the axis; {@code -1} is the last
     */
    public long size(int axis) {
        return view.layout().size(view.layout().axis(axis));
    }

    /** {@return the product of the sizes} */
    public long elementCount() {
        return view.layout().count();
    }

    /** {@return the size of all the elements in bytes} */
    public long byteSize() {
        return elementCount() * dtype().byteSize();
    }

    /** {@return whether the elements are in row-major order with no gaps, as mapping and users' kernels need} */
    public boolean isDense() {
        return view.layout().isDense();
    }

    /** {@return whether this is the caller's own memory, from {@link Context#wrap}, or a view of that} */
    public boolean isWrapped() {
        return view.storage.segment != null;
    }

    /**
     * {@return a view of the same elements, in the same row-major order, with another shape}
     *
     * @param shape the new sizes, of which one may be {@code -1} for whatever is left
     * @throws IllegalArgumentException if the count differs, or if this is a view whose strides cannot give that shape
     */
    public Tensor reshape(long... shape) {
        return new Tensor(context, view.reshape(shape), true);
    }

    /**
     * {@return a view of part of one axis}
     *
     * @param axis the axis; {@code -1} is the last
     * @param from the first index kept
     * @param to the index after the last one kept
     */
    public Tensor slice(int axis, long from, long to) {
        return new Tensor(context, view.slice(axis, from, to), true);
    }

    /**
     * Returns a view with the axes in another order: {@code permute(0, 3, 1, 2)} shows NHWC as NCHW.
     *
     * @param axes for each axis of the view, the axis of this tensor that it is
     * @return the view
     */
    public Tensor permute(int... axes) {
        return new Tensor(context, view.permute(axes), true);
    }

    /**
     * Gives this thread access to a dense tensor's memory, after waiting for the work queued on it.
     *
     * @param access what the mapping is for
     * @return the mapping, which this thread closes before the device can use the tensor again
     * @throws IllegalStateException if another mapping covers the same elements, and either is for writing
     */
    public Mapping map(Access access) {
        return new Mapping(context.engine, context.engine.map(view, Objects.requireNonNull(access, "access"), false));
    }

    /**
     * Like {@link #map}, but any thread may use and close the mapping. Closing it takes tens of microseconds or more.
     *
     * @param access what the mapping is for
     * @return the mapping
     */
    public Mapping mapShared(Access access) {
        return new Mapping(context.engine, context.engine.map(view, Objects.requireNonNull(access, "access"), true));
    }

    /**
     * {@return the elements of an F32 or F16 tensor, in row-major order}
     *
     * @throws IllegalStateException if the tensor is of another type, or too long for an array
     */
    public float[] toFloatArray() {
        float[] values = new float[arrayLength("toFloatArray", DType.F32, DType.F16)];
        if (dtype() == DType.F32) {
            read(MemorySegment.ofArray(values));
            return values;
        }
        short[] halves = new short[values.length];
        read(MemorySegment.ofArray(halves));
        for (int i = 0; i < values.length; i++) {
            values[i] = Float.float16ToFloat(halves[i]);
        }
        return values;
    }

    /**
     * {@return the elements of an F64, F32 or F16 tensor, in row-major order}
     *
     * @throws IllegalStateException if the tensor is of another type, or too long for an array
     */
    public double[] toDoubleArray() {
        double[] values = new double[arrayLength("toDoubleArray", DType.F64, DType.F32, DType.F16)];
        if (dtype() == DType.F64) {
            read(MemorySegment.ofArray(values));
            return values;
        }
        float[] floats = toFloatArray();
        for (int i = 0; i < values.length; i++) {
            values[i] = floats[i];
        }
        return values;
    }

    /**
     * {@return the elements of a U8 tensor, in row-major order}
     *
     * @throws IllegalStateException if the tensor is of another type, or too long for an array
     */
    public byte[] toByteArray() {
        byte[] values = new byte[arrayLength("toByteArray", DType.U8)];
        read(MemorySegment.ofArray(values));
        return values;
    }

    /**
     * {@return the elements of an I32 tensor, in row-major order}
     *
     * @throws IllegalStateException if the tensor is of another type, or too long for an array
     */
    public int[] toIntArray() {
        int[] values = new int[arrayLength("toIntArray", DType.I32)];
        read(MemorySegment.ofArray(values));
        return values;
    }

    /**
     * {@return the elements of an I64 tensor, in row-major order}
     *
     * @throws IllegalStateException if the tensor is of another type, or too long for an array
     */
    public long[] toLongArray() {
        long[] values = new long[arrayLength("toLongArray", DType.I64)];
        read(MemorySegment.ofArray(values));
        return values;
    }

    /**
     * Gives the memory back to the context. Closing a view, or closing twice, does nothing.
     *
     * @throws IllegalStateException if a mapping of the tensor is open; the tensor then stays open
     */
    @Override
    public void close() {
        if (!borrowed) {
            context.engine.free(view);
        }
    }

    @Override
    public String toString() {
        return "Tensor " + view.layout();
    }

    Tensor asOwner() {
        return borrowed ? new Tensor(context, view, false) : this;
    }

    private void read(MemorySegment into) {
        context.engine.read(view, into);
    }

    private int arrayLength(String method, DType... readable) {
        Layout layout = view.layout();
        if (!List.of(readable).contains(dtype())) {
            throw new IllegalStateException(
                    method + " cannot read " + layout + "; expected one of the types " + List.of(readable));
        }
        if (layout.count() > MAX_ARRAY_LENGTH) {
            throw new IllegalStateException(layout + " has " + layout.count() + " elements, and an array holds at most "
                    + MAX_ARRAY_LENGTH + "; map it, or read slices");
        }
        return (int) layout.count();
    }
}
