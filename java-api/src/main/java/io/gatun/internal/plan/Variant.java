package io.gatun.internal.plan;

import io.gatun.DType;
import java.util.List;
import java.util.Locale;

/**
 * Collects the defines that select one variant of a kernel, and launches it. Each variant costs a build, so defines
 * should not follow sizes. One in the CPU shape must be a line of its family's {@code cpu_variants.txt}.
 */
public final class Variant {
    private final Limits limits;
    private final String file;
    private final String name;
    private final StringBuilder options = new StringBuilder();

    /** Takes the kernel's file, counted from {@code kernels/}, and its name. */
    public Variant(Limits limits, String file, String name) {
        this.limits = limits;
        this.file = file;
        this.name = name;
    }

    /** Defines the stored types. If either is F64, so is the arithmetic, and the device must have it. */
    public Variant types(DType in, DType out) {
        if ((in == DType.F64 || out == DType.F64) && !limits.fp64()) {
            throw new IllegalArgumentException("this device has no double precision (cl_khr_fp64), so it cannot"
                    + " compute with F64: use F32, or a device whose supportsF64() is true");
        }
        return define("IN", in.name().toLowerCase(Locale.ROOT))
                .define("OUT", out.name().toLowerCase(Locale.ROOT));
    }

    public Variant define(String macro, Object value) {
        options.append(" -D").append(macro).append('=').append(value);
        return this;
    }

    /** Defines {@code macro} as 1 or 0. */
    public Variant flag(String macro, boolean on) {
        return define(macro, on ? 1 : 0);
    }

    /** Adds a launch to the plan. In the GPU shape, the range's groups are part of the variant. */
    public void launch(Plan.Builder plan, Range range, List<Argument> arguments) {
        String group = limits.cooperative() ? " -DGROUP_SIZE=" + range.groupX() : "";
        plan.launch(new KernelSpec(file, "", name, options + group), range, arguments);
    }
}
