package io.gatun;

import io.gatun.internal.memory.Elements;
import io.gatun.internal.memory.Usage;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.runtime.Engine;
import io.gatun.internal.runtime.Settings;
import io.gatun.internal.runtime.UserKernel;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.concurrent.CompletableFuture;

/**
 * A device in use, with its memory, its built kernels and its queue of work. A context is thread-safe, and results are
 * as if its work ran in the order submitted. Open one and keep it: on OpenCL, opening and first uses are slow. On the
 * {@linkplain Device#builtIn() built-in device} nothing is queued, and calls from several threads compute side by side.
 *
 * <p>Throughout Gatun, a bad argument throws {@link IllegalArgumentException} before anything is written. Using a
 * closed object, or a tensor against its open {@link Mapping}, throws {@link IllegalStateException}. Running out of
 * device memory and failures of the device throw {@link GatunException}; if queued work fails, the next wait throws.
 */
public final class Context implements AutoCloseable {
    /**
     * A context's device memory. Sizes are rounded up by at most an eighth, and to 128 bytes.
     *
     * @param liveBytes held by tensors and images that are open
     * @param pooledBytes kept for reuse, and freed when the room is needed
     * @param budgetBytes the most that the two may add up to
     */
    public record Memory(long liveBytes, long pooledBytes, long budgetBytes) {}

    static {
        new HandleAccessor().install();
    }

    final Engine engine;
    private final Device device;

    private Context(Device device, int threads) {
        this.device = device;
        engine = Engine.open(device.info, threads);
    }

    /**
     * Opens the {@linkplain Device#preferred() preferred device}.
     *
     * @return the context, which the caller closes
     * @throws GatunException if there is no such device; the message names the cause and the remedy
     */
    public static Context open() {
        return open(Device.preferred());
    }

    /**
     * Opens a device.
     *
     * @param device {@link Device#builtIn()}, or one of {@link Device#all()}
     * @return the context, which the caller closes
     */
    public static Context open(Device device) {
        return new Context(device, Settings.defaultThreads());
    }

    /**
     * Opens a device for a program that has only some of the host's cores.
     *
     * @param device {@link Device#builtIn()}, or one of {@link Device#all()}
     * @param threads the most that one call may use on the host, the caller's included, in place of the property {@code
     *     gatun.threads}; from 1 to 1024. An OpenCL driver's own threads are not limited
     * @return the context, which the caller closes
     */
    public static Context open(Device device, int threads) {
        if (threads < 1 || threads > Settings.MAX_THREADS) {
            throw new IllegalArgumentException(
                    "a context of " + threads + " threads; expected 1 to " + Settings.MAX_THREADS);
        }
        return new Context(device, threads);
    }

    /** {@return the device that this context uses} */
    public Device device() {
        return device;
    }

    /**
     * Allocates a tensor of zeros.
     *
     * @param dtype the type of the elements
     * @param shape up to 8 sizes, none negative
     * @return the tensor, which the caller closes
     * @throws GatunException if it does not fit the memory budget or the device
     */
    public Tensor allocate(DType dtype, long... shape) {
        return new Tensor(this, engine.allocate(Layout.dense(dtype, shape), false, null));
    }

    /**
     * Allocates an image of zeros.
     *
     * @param dtype {@link DType#F32} or {@link DType#F16}
     * @param shape the four sizes N, C, H and W
     * @return the image, which the caller closes
     * @throws IllegalArgumentException if it is wider or higher than the device allows
     * @throws UnsupportedOperationException on the built-in device
     */
    public DeviceImage allocateImage(DType dtype, long... shape) {
        return new DeviceImage(this, engine.allocate(Layout.dense(dtype, shape), true, null));
    }

    /**
     * Copies an array to a new {@link DType#F32} tensor.
     *
     * @param values the elements in row-major order
     * @param shape the sizes, whose product is the array's length
     * @return the tensor, which the caller closes
     */
    public Tensor tensor(float[] values, long... shape) {
        return copyOf(MemorySegment.ofArray(values), DType.F32, shape);
    }

    /**
     * Copies an array to a new {@link DType#F64} tensor.
     *
     * @param values the elements in row-major order
     * @param shape the sizes, whose product is the array's length
     * @return the tensor, which the caller closes
     */
    public Tensor tensor(double[] values, long... shape) {
        return copyOf(MemorySegment.ofArray(values), DType.F64, shape);
    }

    /**
     * Copies an array to a new {@link DType#U8} tensor.
     *
     * @param values the elements in row-major order
     * @param shape the sizes, whose product is the array's length
     * @return the tensor, which the caller closes
     */
    public Tensor tensor(byte[] values, long... shape) {
        return copyOf(MemorySegment.ofArray(values), DType.U8, shape);
    }

    /**
     * Copies an array to a new {@link DType#I32} tensor.
     *
     * @param values the elements in row-major order
     * @param shape the sizes, whose product is the array's length
     * @return the tensor, which the caller closes
     */
    public Tensor tensor(int[] values, long... shape) {
        return copyOf(MemorySegment.ofArray(values), DType.I32, shape);
    }

    /**
     * Copies an array to a new {@link DType#I64} tensor.
     *
     * @param values the elements in row-major order
     * @param shape the sizes, whose product is the array's length
     * @return the tensor, which the caller closes
     */
    public Tensor tensor(long[] values, long... shape) {
        return copyOf(MemorySegment.ofArray(values), DType.I64, shape);
    }

    /**
     * Copies an array of the bits that {@link Float#floatToFloat16} gives to a new {@link DType#F16} tensor.
     *
     * @param values the elements in row-major order
     * @param shape the sizes, whose product is the array's length
     * @return the tensor, which the caller closes
     */
    public Tensor tensor(short[] values, long... shape) {
        return copyOf(MemorySegment.ofArray(values), DType.F16, shape);
    }

    /**
     * Copies a buffer to a new {@link DType#F32} tensor.
     *
     * @param values the elements in row-major order, from its position, which does not move, to its limit
     * @param shape the sizes, whose product is the number of elements
     * @return the tensor, which the caller closes
     */
    public Tensor tensor(FloatBuffer values, long... shape) {
        return copyOf(values, values.order(), DType.F32, shape);
    }

    /**
     * Copies a buffer to a new {@link DType#F64} tensor.
     *
     * @param values the elements in row-major order, from its position, which does not move, to its limit
     * @param shape the sizes, whose product is the number of elements
     * @return the tensor, which the caller closes
     */
    public Tensor tensor(DoubleBuffer values, long... shape) {
        return copyOf(values, values.order(), DType.F64, shape);
    }

    /**
     * Copies a buffer to a new {@link DType#U8} tensor.
     *
     * @param values the elements in row-major order, from its position, which does not move, to its limit
     * @param shape the sizes, whose product is the number of elements
     * @return the tensor, which the caller closes
     */
    public Tensor tensor(ByteBuffer values, long... shape) {
        return copyOf(MemorySegment.ofBuffer(values), DType.U8, shape);
    }

    /**
     * Copies a buffer to a new {@link DType#I32} tensor.
     *
     * @param values the elements in row-major order, from its position, which does not move, to its limit
     * @param shape the sizes, whose product is the number of elements
     * @return the tensor, which the caller closes
     */
    public Tensor tensor(IntBuffer values, long... shape) {
        return copyOf(values, values.order(), DType.I32, shape);
    }

    /**
     * Copies a buffer to a new {@link DType#I64} tensor.
     *
     * @param values the elements in row-major order, from its position, which does not move, to its limit
     * @param shape the sizes, whose product is the number of elements
     * @return the tensor, which the caller closes
     */
    public Tensor tensor(LongBuffer values, long... shape) {
        return copyOf(values, values.order(), DType.I64, shape);
    }

    /**
     * Copies a buffer of the bits that {@link Float#floatToFloat16} gives to a new {@link DType#F16} tensor.
     *
     * @param values the elements in row-major order, from its position, which does not move, to its limit
     * @param shape the sizes, whose product is the number of elements
     * @return the tensor, which the caller closes
     */
    public Tensor tensor(ShortBuffer values, long... shape) {
        return copyOf(values, values.order(), DType.F16, shape);
    }

    /**
     * Makes a tensor of the caller's native memory, which is not copied where the device {@linkplain
     * Device#sharesHostMemory() shares the host's}. A call that uses the tensor returns only when it has finished with
     * the memory. It throws {@link IllegalStateException} if the segment's arena is closed, and {@link
     * WrongThreadException} if the arena is confined to another thread. Do not truncate a file whose mapping is wrapped.
     *
     * @param segment native memory that starts with the elements, in row-major order; if read-only, only an input
     * @param dtype the type of the elements
     * @param shape the sizes
     * @return the tensor; closing it leaves the memory alone
     */
    public Tensor wrap(MemorySegment segment, DType dtype, long... shape) {
        return new Tensor(this, engine.wrap(segment, Layout.dense(dtype, shape)));
    }

    /**
     * Does what {@link #wrap} does for memory with gaps, such as a camera's plane. Nothing need follow the last element.
     *
     * @param segment native memory that starts with the first element
     * @param dtype the type of the elements
     * @param shape the sizes
     * @param strides for each axis, the elements from one index to the next: {@code {rowStride, pixelStride}} for a plane
     * @return the tensor; closing it leaves the memory alone
     */
    public Tensor wrapStrided(MemorySegment segment, DType dtype, long[] shape, long[] strides) {
        return new Tensor(this, engine.wrap(segment, Layout.padded(dtype, shape, strides)));
    }

    /**
     * Builds a kernel, or finds it built.
     *
     * @param source a program in OpenCL C
     * @param name one of its kernel functions
     * @return the kernel, which lasts as long as this context
     * @throws GatunException with the compiler's log, if the source does not build
     * @throws UnsupportedOperationException on the built-in device
     */
    public DeviceKernel kernel(String source, String name) {
        return new DeviceKernel(new UserKernel(engine, source, name));
    }

    /** Waits for all work submitted so far. Reading a tensor waits by itself, so this is mostly for timing. */
    public void finish() {
        engine.finish();
    }

    /** {@return a future that completes when the work submitted so far has, exceptionally if that work failed} */
    public CompletableFuture<Void> whenDone() {
        return engine.whenDone();
    }

    /** {@return how much device memory this context holds now} */
    public Memory memory() {
        Usage usage = engine.usage();
        return new Memory(usage.live(), usage.pooled(), usage.budget());
    }

    /**
     * Limits the device memory that this context holds. It starts as the property {@code gatun.memoryBudget}, or else
     * as 90% of a discrete GPU's memory and 75% of any other device's. In a container with a memory limit, the latter is
     * lowered to leave room for the JVM.
     *
     * @param bytes a positive size; tensors that are already open stay open
     */
    public void setMemoryBudget(long bytes) {
        if (bytes <= 0) {
            throw new IllegalArgumentException("the memory budget is " + bytes + "; expected a positive size in bytes");
        }
        engine.setBudget(bytes);
    }

    /**
     * Waits for running calls and queued work, then frees the context and everything in it. Closing it again does nothing. A
     * context that is never closed is reclaimed once neither it nor anything in it can be reached.
     *
     * @throws IllegalStateException if a mapping is open; the context then stays open
     */
    @Override
    public void close() {
        engine.close();
    }

    @Override
    public String toString() {
        return "Context on " + device;
    }

    private Tensor copyOf(java.nio.Buffer values, ByteOrder order, DType dtype, long[] shape) {
        MemorySegment elements = MemorySegment.ofBuffer(values);
        boolean swapped = !order.equals(ByteOrder.nativeOrder());
        return copyOf(swapped ? Elements.inNativeOrder(elements, dtype, order) : elements, dtype, shape);
    }

    private Tensor copyOf(MemorySegment values, DType dtype, long[] shape) {
        Layout layout = Layout.dense(dtype, shape);
        if (values.byteSize() != layout.spanBytes()) {
            throw new IllegalArgumentException("there are " + values.byteSize() / dtype.byteSize()
                    + " elements; expected " + layout.count() + " for " + layout);
        }
        return new Tensor(this, engine.allocate(layout, false, values));
    }
}
