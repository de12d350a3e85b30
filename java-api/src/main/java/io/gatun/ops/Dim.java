package io.gatun.ops;

import java.util.ArrayList;
import java.util.List;

/**
 * One dimension of a kernel's loop, with its stride in each tensor: the input, the output, a second input, and scratch
 * memory. It mirrors {@code Streams} in walk.cl.
 */
record Dim(long size, long in, long out, long aux, long slot) {
    static final Dim SINGLE = new Dim(1, 0, 0, 0, 0);

    /** Returns the same loop in the fewest dimensions, innermost first, as the input or else the output lies. */
    static List<Dim> merge(List<Dim> dims, boolean byOutput) {
        List<Dim> merged = new ArrayList<>();
        for (Dim dim : sorted(dims, byOutput)) {
            Dim inner = merged.isEmpty() ? null : merged.getLast();
            if (inner != null && dim.continues(inner)) {
                merged.set(merged.size() - 1, inner.withSize(inner.size * dim.size));
            } else if (dim.size != 1) {
                merged.add(dim);
            }
        }
        return merged;
    }

    /** Sorts by insertion: there are at most eight, and linking a comparator would slow the first result. */
    static List<Dim> sorted(List<Dim> dims, boolean byOutput) {
        List<Dim> sorted = new ArrayList<>();
        for (Dim dim : dims) {
            int index = 0;
            while (index < sorted.size() && sorted.get(index).key(byOutput) < dim.key(byOutput)) {
                index++;
            }
            sorted.add(index, dim);
        }
        return sorted;
    }

    static long count(List<Dim> dims) {
        long count = 1;
        for (Dim dim : dims) {
            count *= dim.size;
        }
        return count;
    }

    static int longest(List<Dim> dims) {
        int longest = 0;
        for (int i = 1; i < dims.size(); i++) {
            longest = dims.get(i).size > dims.get(longest).size ? i : longest;
        }
        return longest;
    }

    Dim withSize(long newSize) {
        return new Dim(newSize, in, out, aux, slot);
    }

    Dim withOut(long stride) {
        return new Dim(size, in, stride, aux, slot);
    }

    Dim withSlot(long stride) {
        return new Dim(size, in, out, aux, stride);
    }

    /** The strides of taking {@code steps} steps at a time. */
    Dim times(long steps) {
        return new Dim(size, in * steps, out * steps, aux * steps, slot * steps);
    }

    private long key(boolean byOutput) {
        return byOutput ? out : in;
    }

    private boolean continues(Dim inner) {
        Dim next = inner.times(inner.size);
        return in == next.in && out == next.out && aux == next.aux && slot == next.slot;
    }
}
