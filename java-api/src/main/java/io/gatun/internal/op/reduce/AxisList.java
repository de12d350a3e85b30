package io.gatun.internal.op.reduce;

import io.gatun.internal.plan.Layout;
import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The axes that a caller named.
 *
 * @param sorted null for all
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and equals compares its elements.
public record AxisList(int @Nullable [] sorted) implements Serializable {
    public static AxisList of(int... axes) {
        int[] sorted = axes.clone();
        if (sorted.length > 1) {
            // Sorting links a lambda, which would slow the first result.
            Arrays.sort(sorted);
        }
        return new AxisList(sorted);
    }

    /** Returns a bit for each of the tensor's axes that is named, after checking them. */
    public int bitsFor(Layout tensor) {
        if (sorted == null) {
            return (1 << tensor.rank()) - 1;
        }
        int bits = 0;
        for (int axis : sorted) {
            int bit = 1 << tensor.axis(axis);
            if ((bits & bit) != 0) {
                throw new IllegalArgumentException("the axes [" + this + "] name axis " + tensor.axis(axis) + " of "
                        + tensor + " twice; expected each at most once");
            }
            bits |= bit;
        }
        return bits;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AxisList that && Arrays.equals(sorted, that.sorted);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(sorted);
    }

    /** The arguments as a call would spell them. */
    @Override
    public String toString() {
        return Arrays.toString(sorted).replace("[", "").replace("]", "");
    }
}
