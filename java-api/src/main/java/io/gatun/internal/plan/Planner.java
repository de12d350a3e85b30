package io.gatun.internal.plan;

import java.util.List;

/**
 * An operator with its options. It is immutable, and equal planners make equal plans: with the operands' layouts it is
 * the key of the plan cache. Both methods throw {@link IllegalArgumentException} for operands that it does not take.
 */
public interface Planner {
    /** The operator's name in messages, such as {@code "resize"}. */
    String operatorName();

    /** How many of the last operands are written. All but the very last are among the {@code inputs} below. */
    default int outputs() {
        return 1;
    }

    /** Whether an equal planner is likely to come again, so that its plan is worth keeping. */
    default boolean recurs() {
        return true;
    }

    /** Checks the inputs and returns {@link Layout#dense(DType, long...) the dense layout} of the result. */
    Layout result(List<Layout> inputs);

    /**
     * Adds the steps that fill {@code out}, which is operand number {@code inputs.size()}. The inputs have passed
     * {@link #result}; {@code out} has that type and shape, with any strides, and is not empty.
     */
    void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan);
}
