package io.gatun.ops;

import io.gatun.Context;
import io.gatun.DeviceImage;
import io.gatun.Tensor;
import io.gatun.internal.View;
import io.gatun.internal.plan.Planner;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;

/**
 * Hands an operator's tensors to their context. It reaches the handles' package-private parts by reflection, which the
 * module allows itself, so that no public method shows an internal type.
 */
final class Dispatch {
    private static final Field TENSOR_VIEW = viewField(Tensor.class);
    private static final Field IMAGE_VIEW = viewField(DeviceImage.class);
    private static final Constructor<Tensor> NEW_TENSOR = constructor(Tensor.class);
    private static final Constructor<DeviceImage> NEW_IMAGE = constructor(DeviceImage.class);

    private Dispatch() {}

    static Tensor run(Planner planner, Tensor... inputs) {
        return run(planner, inputs[0].context(), views(inputs));
    }

    static void into(Planner planner, Tensor... inputsThenOut) {
        into(planner, views(inputsThenOut));
    }

    static Tensor run(Planner planner, Context context, View... inputs) {
        return create(NEW_TENSOR, context, inputs[0].engine().run(planner, inputs, false));
    }

    static DeviceImage runToImage(Planner planner, Context context, View... inputs) {
        return create(NEW_IMAGE, context, inputs[0].engine().run(planner, inputs, true));
    }

    static void into(Planner planner, View... inputsThenOut) {
        inputsThenOut[0].engine().runInto(planner, inputsThenOut);
    }

    static View view(Tensor tensor) {
        return get(TENSOR_VIEW, tensor);
    }

    static View view(DeviceImage image) {
        return get(IMAGE_VIEW, image);
    }

    private static View[] views(Tensor[] tensors) {
        View[] views = new View[tensors.length];
        for (int i = 0; i < views.length; i++) {
            views[i] = view(tensors[i]);
        }
        return views;
    }

    private static View get(Field field, Object handle) {
        try {
            return (View) field.get(handle);
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError(field.toString(), impossible);
        }
    }

    private static <T> T create(Constructor<T> constructor, Context context, View view) {
        try {
            return constructor.newInstance(context, view);
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError(constructor.toString(), impossible);
        }
    }

    private static Field viewField(Class<?> handle) {
        try {
            Field field = handle.getDeclaredField("view");
            field.setAccessible(true);
            return field;
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError(handle.toString(), impossible);
        }
    }

    private static <T> Constructor<T> constructor(Class<T> handle) {
        try {
            Constructor<T> constructor = handle.getDeclaredConstructor(Context.class, View.class);
            constructor.setAccessible(true);
            return constructor;
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError(handle.toString(), impossible);
        }
    }
}
