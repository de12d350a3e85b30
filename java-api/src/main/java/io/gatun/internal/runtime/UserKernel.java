package io.gatun.internal.runtime;

import io.gatun.internal.driver.Kernel;
import io.gatun.internal.memory.View;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.KernelSpec;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import io.gatun.internal.program.KernelCache;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A user's kernel: each launch is checked against its signature, and runs as a plan of one step. */
public final class UserKernel {
    /** Large enough for a CPU driver to vectorise across, small enough that few sizes are ever compiled. */
    private static final long CPU_GROUP_SIZE = 64;

    private final Engine engine;
    private final KernelSpec spec;

    public UserKernel(Engine engine, String source, String name) {
        if (source.indexOf(0) >= 0 || name.indexOf(0) >= 0 || source.isBlank()) {
            throw new IllegalArgumentException(
                    "the source of kernel " + name + " is empty or has a NUL character; expected OpenCL C text");
        }
        engine.requireOpenCl("a kernel of your own");
        this.engine = engine;
        spec = KernelSpec.ofUser(source, name);
        engine.host.enter();
        try {
            engine.kernels.borrow(spec).close();
        } finally {
            engine.exit();
        }
    }

    /** Takes views, {@link Argument.Local} sizes and boxed scalars. */
    public void launch(Range range, @Nullable Object[] values) {
        engine.host.enter();
        try (KernelCache.Loan loan = engine.kernels.borrow(spec)) {
            Kernel kernel = loan.kernel();
            List<Kernel.Parameter> parameters = kernel.parameters;
            if (values.length != parameters.size()) {
                List<String> declared = parameters.stream()
                        .map(parameter -> parameter.type() + " " + parameter.name())
                        .toList();
                throw new IllegalArgumentException("kernel " + spec.name() + " takes " + parameters.size()
                        + " arguments " + declared + ", but got " + values.length);
            }
            Argument[] arguments = new Argument[values.length];
            List<View> views = new ArrayList<>();
            bind(kernel, values, false, arguments, views);
            int firstOutput = views.size();
            bind(kernel, values, true, arguments, views);
            View[] operands = views.toArray(new View[0]);
            engine.launcher.check(operands, firstOutput);

            Plan.Builder plan = new Plan.Builder();
            plan.allowInPlace();
            plan.launch(spec, withGroups(kernel, range), List.of(arguments));
            Prepared prepared = new Prepared(plan.build(), new Kernel[] {kernel});
            engine.launcher.run(prepared, operands, firstOutput, false);
        } finally {
            engine.exitAfterQueueing();
        }
    }

    private void bind(
            Kernel kernel, @Nullable Object[] values, boolean written, Argument[] arguments, List<View> views) {
        for (int i = 0; i < values.length; i++) {
            Kernel.Parameter parameter = kernel.parameters.get(i);
            if (parameter.written() == written) {
                arguments[i] = new ParameterCheck(spec.name(), i, parameter, engine.device).bind(values[i], views);
            }
        }
    }

    private Range withGroups(Kernel kernel, Range range) {
        long[] required = kernel.requiredGroup;
        Range grouped = range;
        if (range.groupX() == 0 && required[0] != 0) {
            grouped = range.withGroups(required[0], required[1], required[2]);
        } else if (range.groupX() == 0 && engine.device.isCpu()) {
            // Left to choose, PoCL compiles again for every global size.
            long size =
                    Math.min(Long.lowestOneBit(range.x() | CPU_GROUP_SIZE), Long.highestOneBit(kernel.maxGroupSize));
            grouped = range.withGroups(size, 1, 1);
        }
        // Drivers count groups in 32 bits, and NVIDIA's does not check.
        double items = (double) range.x() * (double) range.y() * (double) range.z();
        double groupSize = (double) grouped.groupX() * (double) grouped.groupY() * (double) grouped.groupZ();
        if (items / (groupSize == 0 ? (double) kernel.maxGroupSize : groupSize) > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "cannot launch kernel " + spec.name() + " on " + List.of(range.x(), range.y(), range.z())
                            + " work-items: the limit is " + Integer.MAX_VALUE + " groups");
        }
        if (groupSize == 0) {
            return grouped;
        }
        long x = grouped.groupX();
        long y = grouped.groupY();
        long z = grouped.groupZ();
        if (required[0] != 0 && (x != required[0] || y != required[1] || z != required[2])) {
            throw badGroups(grouped, "the kernel requires " + List.of(required[0], required[1], required[2]));
        }
        if (required[0] == 0 && groupSize > (double) kernel.maxGroupSize) {
            throw badGroups(grouped, "the limit is " + kernel.maxGroupSize + " work-items in a group");
        }
        if (range.x() % x != 0 || range.y() % y != 0 || range.z() % z != 0) {
            throw badGroups(grouped, "each must divide the grid's size " + List.of(range.x(), range.y(), range.z()));
        }
        return grouped;
    }

    private IllegalArgumentException badGroups(Range range, String reason) {
        return new IllegalArgumentException("cannot launch kernel " + spec.name() + " in groups of "
                + List.of(range.groupX(), range.groupY(), range.groupZ()) + ": " + reason);
    }
}
