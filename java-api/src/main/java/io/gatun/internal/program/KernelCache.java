package io.gatun.internal.program;

import io.gatun.internal.driver.Kernel;
import io.gatun.internal.plan.KernelSpec;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** A context's most recently looked-up kernels. It needs the context's lock. */
public final class KernelCache {
    static final int MAX_KERNELS = 256;

    private final KernelBuilder builder;
    private final LinkedHashMap<String, Kernel> kernels = new LinkedHashMap<>(16, 0.75f, true);

    public KernelCache(KernelBuilder builder) {
        this.builder = builder;
    }

    /** Returns {@code known} if it is still built, and otherwise finds or builds the kernel. */
    public Kernel get(KernelSpec spec, @Nullable Kernel known) {
        if (known != null && !known.released) {
            return known;
        }
        String key = spec.key();
        Kernel kernel = kernels.get(key);
        if (kernel == null) {
            kernel = builder.build(spec);
            kernels.put(key, kernel);
            if (kernels.size() > MAX_KERNELS) {
                kernels.pollFirstEntry().getValue().release();
            }
        }
        return kernel;
    }
}
