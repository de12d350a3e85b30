package io.gatun;

import io.gatun.internal.plan.Argument;
import io.gatun.internal.runtime.UserKernel;
import org.jspecify.annotations.Nullable;

/**
 * A user's own OpenCL C kernel, from {@link Context#kernel}. Its arguments are checked against its signature, but the
 * kernel itself is native code: on a CPU device, an access out of bounds or an integer division by zero ends the JVM.
 */
public final class DeviceKernel {
    private final UserKernel kernel;

    DeviceKernel(UserKernel kernel) {
        this.kernel = kernel;
    }

    /**
     * {@return the argument for a {@code local} pointer parameter}
     *
     * @param bytes how much local memory each group gets
     */
    public static Object local(long bytes) {
        if (bytes < 1) {
            throw new IllegalArgumentException("local memory of " + bytes + " bytes; expected a positive size");
        }
        return new Argument.Local(bytes);
    }

    /**
     * Queues the kernel. Pointers that are {@code const} or {@code constant}, and {@code read_only} images, are inputs;
     * the others count as written.
     *
     * @param grid the work-items
     * @param arguments for each parameter, a dense {@link Tensor} of the pointer's type, a {@link DeviceImage}, {@link
     *     #local(long)}, or the {@code Byte}, {@code Short}, {@code Integer}, {@code Long}, {@code Float} or {@code
     *     Double} that the scalar is declared as
     * @throws IllegalArgumentException if the arguments or the groups do not suit the kernel
     */
    public void launch(Grid grid, Object... arguments) {
        @Nullable Object[] values = new Object[arguments.length];
        for (int i = 0; i < values.length; i++) {
            if (arguments[i] instanceof Tensor tensor) {
                values[i] = tensor.view;
            } else {
                values[i] = arguments[i] instanceof DeviceImage image ? image.view : arguments[i];
            }
        }
        kernel.launch(grid.range, values);
    }
}
