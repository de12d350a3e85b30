package io.gatun;

import io.gatun.internal.memory.View;
import io.gatun.internal.plan.ImageShape;

/**
 * An NCHW tensor in an RGBA {@code image2d_t}, as mobile inference engines keep it (NC4HW4). Element (n, c, h, w) is in
 * lane {@code c % 4} of the pixel at {@code x = (c / 4) * W + w}, {@code y = n * H + h}, and spare lanes are zero. Its
 * lifetime is that of a {@link Tensor}.
 */
public final class DeviceImage implements AutoCloseable {
    private final Context context;
    final View view;

    DeviceImage(Context context, View view) {
        this.context = context;
        this.view = view;
        TensorScope.adopt(context, view);
    }

    /** {@return the context that this image belongs to} */
    public Context context() {
        return context;
    }

    /** {@return F32 or F16} */
    public DType dtype() {
        return view.layout().type();
    }

    /** {@return a new array of N, C, H and W} */
    public long[] shape() {
        return view.layout().shape();
    }

    /** {@return the width in pixels, {@code ceil(C / 4) * W}} */
    public long width() {
        return ImageShape.width(view.layout());
    }

    /** {@return the height in pixels, {@code N * H}} */
    public long height() {
        return ImageShape.height(view.layout());
    }

    /** Gives the memory back to the context. Closing twice does nothing. */
    @Override
    public void close() {
        context.engine.free(view);
    }

    @Override
    public String toString() {
        return "DeviceImage " + view.layout();
    }
}
