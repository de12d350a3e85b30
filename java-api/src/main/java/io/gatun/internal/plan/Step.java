package io.gatun.internal.plan;

import java.util.List;

/** One command of a plan. */
public sealed interface Step {
    /** A launch, with at most 128 parameters. */
    record Launch(KernelSpec kernel, Range range, List<Argument> arguments) implements Step {}
}
