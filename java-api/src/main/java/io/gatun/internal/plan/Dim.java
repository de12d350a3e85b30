package io.gatun.internal.plan;

import java.util.ArrayList;
import java.util.List;

/**
 * One dimension of a kernel's loop, with its stride in each tensor: the input, the output, a second input, and scratch
 * memory.
 */
public record Dim(long size, long in, long out, long aux, long scratch) {
    public static final Dim SINGLE = new Dim(1, 0, 0, 0, 0);

    /** Returns the same loop in the fewest dimensions, innermost first, as the input or else the output lies. */
    public static List<Dim> merge(List<Dim> dims, boolean byOutput) {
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
    public static List<Dim> sorted(List<Dim> dims, boolean byOutput) {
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

    public static long count(List<Dim> dims) {
        long count = 1;
        for (Dim dim : dims) {
            count *= dim.size;
        }
        return count;
    }

    public static int longest(List<Dim> dims) {
        int longest = 0;
        for (int i = 1; i < dims.size(); i++) {
            longest = dims.get(i).size > dims.get(longest).size ? i : longest;
        }
        return longest;
    }

    public Dim withSize(long newSize) {
        return new Dim(newSize, in, out, aux, scratch);
    }

    public Dim withOut(long stride) {
        return new Dim(size, in, stride, aux, scratch);
    }

    public Dim withScratch(long stride) {
        return new Dim(size, in, out, aux, stride);
    }

    /** The strides of taking {@code steps} steps at a time. */
    public Dim times(long steps) {
        return new Dim(size, in * steps, out * steps, aux * steps, scratch * steps);
    }

    public Struct offsets() {
        return new Struct("Offsets")
                .put("in", in)
                .put("out", out)
                .put("aux", aux)
                .put("scratch", scratch);
    }

    public static Struct walk(List<Dim> dims) {
        List<Long> sizes = new ArrayList<>();
        List<Struct> strides = new ArrayList<>();
        for (int i = 0; i < Layout.MAX_RANK; i++) {
            Dim dim = i < dims.size() ? dims.get(i) : SINGLE;
            sizes.add(dim.size);
            strides.add(dim.offsets());
        }
        return new Struct("Walk").put("rank", dims.size()).put("size", sizes).put("stride", strides);
    }

    private long key(boolean byOutput) {
        return byOutput ? out : in;
    }

    private boolean continues(Dim inner) {
        Dim next = inner.times(inner.size);
        return in == next.in && out == next.out && aux == next.aux && scratch == next.scratch;
    }
}
