package io.gatun.ops;

import io.gatun.internal.op.reduce.AxisList;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The axes that {@link Ops#mean} or {@link Ops#length} reduces. It is an immutable value. */
public final class Axes implements Serializable {
    private static final long serialVersionUID = 1;

    /** The axes. */
    final AxisList list;

    /** Whether reduced axes stay, with size 1. */
    final boolean kept;

    private Axes(AxisList list, boolean kept) {
        this.list = list;
        this.kept = kept;
    }

    /**
     * {@return the given axes}
     *
     * @param axes in any order, each at most once; {@code -1} is the last. With none, each element is its own vector
     */
    public static Axes of(int... axes) {
        return new Axes(AxisList.of(axes), false);
    }

    /** {@return every axis, whatever the rank} */
    public static Axes all() {
        return new Axes(new AxisList(null), false);
    }

    /** {@return the same axes, left in the result with size 1, as NumPy's {@code keepdims} does} */
    public Axes keep() {
        return new Axes(list, true);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Axes that && kept == that.kept && list.equals(that.list);
    }

    @Override
    public int hashCode() {
        return 2 * list.hashCode() + (kept ? 1 : 0);
    }

    @Override
    public String toString() {
        return (list.sorted() == null ? "Axes.all()" : "Axes.of(" + list + ")") + (kept ? ".keep()" : "");
    }
}
