package io.gatun.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gatun.Context;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The two shapes of every kernel on OpenCL, and the CPU shape on the built-in device, for {@code @EnumSource}. */
public enum KernelShape {
    BUILT_IN,
    CPU,
    GPU;

    private static final Map<KernelShape, Context> SHARED = new ConcurrentHashMap<>();

    /** A context that all tests share, so that each kernel is built once. Tests close their tensors, but not it. */
    public Context context() {
        return SHARED.computeIfAbsent(this, KernelShape::open);
    }

    /** Opens a context of the caller's own, with further property names and values in turn. */
    public Context open(String... properties) {
        Contexts.leaveOutOpenCl(this != BUILT_IN);
        String[] all = Arrays.copyOf(properties, properties.length + 2);
        all[all.length - 2] = this == BUILT_IN ? "gatun.device" : "gatun.shape";
        all[all.length - 1] = name().replace("_", "").toLowerCase(Locale.ROOT);
        Context context = Contexts.openWith(all);
        // Without a driver, the tests of OpenCL would quietly pass on the built-in device.
        assertEquals(this == BUILT_IN, context.device().platform().equals("Gatun"), context::toString);
        return context;
    }
}
