package io.gatun.internal.plan;

import java.util.List;

/** One command of a plan, with at most 128 parameters. */
public record Launch(KernelSpec kernel, Range range, List<Argument> arguments) {}
