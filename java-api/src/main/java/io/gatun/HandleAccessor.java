package io.gatun;

import io.gatun.internal.memory.View;
import io.gatun.internal.runtime.Accessor;
import io.gatun.internal.runtime.Engine;

/** Opens this package's handles to the operators. */
final class HandleAccessor extends Accessor<Context, Tensor, DeviceImage> {
    @Override
    public Engine engine(Context context) {
        return context.engine;
    }

    @Override
    public View ofTensor(Tensor tensor) {
        return tensor.view;
    }

    @Override
    public View ofImage(DeviceImage image) {
        return image.view;
    }

    @Override
    public Tensor tensor(Context context, View view) {
        return new Tensor(context, view);
    }

    @Override
    public DeviceImage image(Context context, View view) {
        return new DeviceImage(context, view);
    }
}
