package io.gatun;

import io.gatun.internal.plan.Range;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The work-items of a {@link DeviceKernel}'s launch, in one to three dimensions. It is an immutable value. */
public final class Grid {
    final Range range;

    private Grid(Range range) {
        this.range = range;
    }

    /**
     * {@return a grid of exactly these work-items, in groups that Gatun or the driver chooses}
     *
     * @param sizes the global size in each dimension; with a size of 0 a launch does nothing
     */
    public static Grid of(long... sizes) {
        if (sizes.length < 1 || sizes.length > 3 || Arrays.stream(sizes).anyMatch(size -> size < 0)) {
            throw new IllegalArgumentException(
                    "the grid is " + Arrays.toString(sizes) + "; expected one to three sizes, none negative");
        }
        return new Grid(new Range(sizes.length, sizes[0], orOne(sizes, 1), orOne(sizes, 2), 0, 0, 0));
    }

    /**
     * {@return the same work-items in groups of a given size}
     *
     * @param sizes the local size in each dimension, which must divide the global size
     */
    public Grid inGroups(long... sizes) {
        if (sizes.length != range.dimensions() || Arrays.stream(sizes).anyMatch(size -> size < 1)) {
            throw new IllegalArgumentException("the group size is " + Arrays.toString(sizes) + "; expected "
                    + range.dimensions() + " positive sizes, one for each dimension of " + this);
        }
        return new Grid(range.withGroups(sizes[0], orOne(sizes, 1), orOne(sizes, 2)));
    }

    private static long orOne(long[] sizes, int dimension) {
        return dimension < sizes.length ? sizes[dimension] : 1;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Grid that && range.equals(that.range);
    }

    @Override
    public int hashCode() {
        return range.hashCode();
    }

    @Override
    public String toString() {
        String groups = " in groups of " + format(range.groupX(), range.groupY(), range.groupZ());
        return "Grid" + format(range.x(), range.y(), range.z()) + (range.groupX() == 0 ? "" : groups);
    }

    private String format(long... sizes) {
        return Arrays.toString(Arrays.copyOf(sizes, range.dimensions()));
    }
}
