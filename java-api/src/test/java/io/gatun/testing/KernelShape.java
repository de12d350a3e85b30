package io.gatun.testing;

import io.gatun.Context;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The two shapes of every kernel, for {@code @EnumSource}. */
public enum KernelShape {
    CPU,
    GPU;

    private static final Map<KernelShape, Context> SHARED = new ConcurrentHashMap<>();

    /** A context that all tests share, so that each kernel is built once. Tests close their tensors, but not it. */
    public Context context() {
        return SHARED.computeIfAbsent(
                this, shape -> Contexts.openWith("gatun.shape", shape.name().toLowerCase(Locale.ROOT)));
    }
}
