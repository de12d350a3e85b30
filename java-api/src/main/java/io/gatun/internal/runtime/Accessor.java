package io.gatun.internal.runtime;

import io.gatun.internal.memory.View;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Hands the package-private parts of {@code io.gatun}'s handles to the operators, so that no public method shows an
 * internal type. The internals may not name those handles, so here they are the type parameters.
 *
 * @param <C> the context
 * @param <T> the tensor
 * @param <I> the image
 */
public abstract class Accessor<C, T, I> {
    private static @Nullable Accessor<?, ?, ?> installed;

    /** The context's class calls this as it is initialised, which is before any handle exists. */
    public final void install() {
        if (installed != null) {
            throw new IllegalStateException("the accessor is already set");
        }
        installed = this;
    }

    @SuppressWarnings("unchecked") // There is one implementation.
    public static <C, T, I> Accessor<C, T, I> get() {
        return (Accessor<C, T, I>) Objects.requireNonNull(installed, "a tensor or image");
    }

    public abstract Engine engine(C context);

    public abstract View ofTensor(T tensor);

    public abstract View ofImage(I image);

    public abstract T tensor(C context, View view);

    public abstract I image(C context, View view);
}
