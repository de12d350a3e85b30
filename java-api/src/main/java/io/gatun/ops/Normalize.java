package io.gatun.ops;

import io.gatun.internal.op.reduce.AxisList;
import io.gatun.internal.op.reduce.NormalizePlanner;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The options of {@link Ops#normalize} and {@link Ops#pool}: the axes that make up a vector, and at most one epsilon.
 * With no epsilon a zero vector still gives zeros. It is an immutable value.
 */
public final class Normalize implements Serializable {
    private static final long serialVersionUID = 1;

    /** The axes and the epsilon. */
    final NormalizePlanner planner;

    private Normalize(AxisList axes, double added, double floor) {
        planner = new NormalizePlanner(axes, added, floor);
    }

    /**
     * {@return options for {@code x / sqrt(sum(x * x))}}
     *
     * @param axes at least one, in any order; {@code -1} is the last. For NCHW, 1 is across channels, and 1, 2, 3 across
     *     channels and space
     */
    public static Normalize over(int... axes) {
        if (axes.length == 0) {
            throw new IllegalArgumentException("Normalize.over got no axes; expected at least one, such as -1");
        }
        return new Normalize(AxisList.of(axes), 0, 0);
    }

    /**
     * {@return options for {@code x / sqrt(sum(x * x) + epsilon)}, as in Caffe-SSD, in place of any other epsilon}
     *
     * @param epsilon from 0 to {@link Float#MAX_VALUE}; it is not rounded to F16
     */
    public Normalize addEpsilon(double epsilon) {
        return new Normalize(planner.axes(), checked(epsilon), 0);
    }

    /**
     * {@return options for {@code x / max(sqrt(sum(x * x)), epsilon)}, as in PyTorch, in place of any other epsilon}
     *
     * @param epsilon from 0 to {@link Float#MAX_VALUE}; it is not rounded to F16
     */
    public Normalize floorEpsilon(double epsilon) {
        return new Normalize(planner.axes(), 0, checked(epsilon));
    }

    private static double checked(double epsilon) {
        if (!(epsilon >= 0 && epsilon <= Float.MAX_VALUE)) {
            throw new IllegalArgumentException("epsilon is " + epsilon + "; expected 0 to " + Float.MAX_VALUE);
        }
        return Math.abs(epsilon);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Normalize that && planner.equals(that.planner);
    }

    @Override
    public int hashCode() {
        return planner.hashCode();
    }

    @Override
    public String toString() {
        return planner.toString();
    }
}
