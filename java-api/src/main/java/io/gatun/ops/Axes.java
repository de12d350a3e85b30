package io.gatun.ops;

import io.gatun.internal.plan.Layout;
import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The axes that {@link Ops#mean} or {@link Ops#length} reduces. It is an immutable value. */
public final class Axes implements Serializable {
    private static final long serialVersionUID = 1;

    /** Sorted; null for all. */
    private final int @Nullable [] axes;

    /** Whether reduced axes stay, with size 1. */
    private final boolean kept;

    private Axes(int @Nullable [] axes, boolean kept) {
        this.axes = axes;
        this.kept = kept;
    }

    /**
     * {@return the given axes}
     *
     * @param axes in any order, each at most once; {@code -1} is the last. With none, each element is its own vector
     */
    public static Axes of(int... axes) {
        int[] sorted = axes.clone();
        Arrays.sort(sorted);
        return new Axes(sorted, false);
    }

    /** {@return every axis, whatever the rank} */
    public static Axes all() {
        return new Axes(null, false);
    }

    /** {@return the same axes, left in the result with size 1, as NumPy's {@code keepdims} does} */
    public Axes keep() {
        return new Axes(axes, true);
    }

    boolean isKept() {
        return kept;
    }

    /** Returns a bit for each of the tensor's axes that is named, after checking them. */
    int bitsFor(Layout tensor) {
        if (axes == null) {
            return (1 << tensor.rank()) - 1;
        }
        int bits = 0;
        for (int axis : axes) {
            int bit = 1 << tensor.axis(axis);
            if ((bits & bit) != 0) {
                throw new IllegalArgumentException("the axes " + Arrays.toString(axes) + " name axis "
                        + tensor.axis(axis) + " of " + tensor + " twice; expected each at most once");
            }
            bits |= bit;
        }
        return bits;
    }

    /** The arguments as a call would spell them. */
    String listed() {
        String list = Arrays.toString(axes);
        return list.substring(1, list.length() - 1);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Axes that && kept == that.kept && Arrays.equals(axes, that.axes);
    }

    @Override
    public int hashCode() {
        return 2 * Arrays.hashCode(axes) + (kept ? 1 : 0);
    }

    @Override
    public String toString() {
        return (axes == null ? "Axes.all()" : "Axes.of(" + listed() + ")") + (kept ? ".keep()" : "");
    }
}
