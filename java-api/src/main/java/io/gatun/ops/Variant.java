package io.gatun.ops;

import io.gatun.DType;
import io.gatun.internal.plan.KernelSpec;
import io.gatun.internal.plan.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Collects the files and defines that select one variant of a kernel. */
final class Variant {
    private final Limits limits;
    private final String file;
    private final List<String> defines = new ArrayList<>();
    private boolean isDouble;

    Variant(Limits limits, String file) {
        this.limits = limits;
        this.file = file;
    }

    /** Defines {@code name} as a stored type. If any is F64, so is the arithmetic, and the device must have it. */
    Variant type(String name, DType type) {
        if (type == DType.F64 && !limits.fp64()) {
            throw new IllegalArgumentException("this device has no double precision (cl_khr_fp64), so it cannot"
                    + " compute with F64: use F32, or a device whose supportsF64() is true");
        }
        isDouble |= type == DType.F64;
        return define(name, type.name().toLowerCase(Locale.ROOT));
    }

    Variant define(String name, Object value) {
        defines.add(name + "=" + value);
        return this;
    }

    /** Defines {@code name} as 1 or 0. */
    Variant flag(String name, boolean on) {
        return define(name, on ? 1 : 0);
    }

    KernelSpec kernel(String name) {
        List<String> all = new ArrayList<>(defines);
        if (isDouble) {
            all.add("DOUBLE=1");
        }
        return KernelSpec.of(file, name, all);
    }
}
