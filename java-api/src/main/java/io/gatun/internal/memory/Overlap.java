package io.gatun.internal.memory;

import io.gatun.internal.plan.Layout;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.TreeMap;

/** Finds whether two views share memory. Views that merely interleave, such as two halves of a picture, do not. */
public final class Overlap {
    /** Strides that defeat the search for this long are taken to overlap. */
    private static final int MAX_STEPS = 100_000;

    /** For each distinct stride in bytes, the most times that it can be taken. */
    private final TreeMap<Long, Long> terms = new TreeMap<>();

    private int steps;

    private Overlap() {}

    /** Refuses an output that shares memory with another operand, unless it may be, and is, the same elements. */
    public static void require(View out, View other, boolean inPlace) {
        boolean bothWrapped = out.storage.segment != null && other.storage.segment != null;
        if ((out.storage != other.storage && !bothWrapped) || (inPlace && isSame(out, other))) {
            return;
        }
        if (intersect(out.layout(), start(out), other.layout(), start(other))) {
            throw new IllegalArgumentException("the output " + out.layout() + " overlaps the operand " + other.layout()
                    + "; expected separate memory" + (inPlace ? ", or exactly the same elements" : ""));
        }
    }

    static boolean intersect(Layout a, long aStart, Layout b, long bStart) {
        if (a.count() == 0 || b.count() == 0) {
            return false;
        }
        // A byte of a, counted from its start, meets a byte of b, counted back from its end, when the two add up.
        long target = bStart + b.spanBytes() - 1 - aStart;
        long reach = a.spanBytes() - 1 + b.spanBytes() - 1;
        if (target < 0 || target > reach) {
            return false;
        }
        Overlap search = new Overlap();
        search.add(a);
        search.add(b);
        return search.reaches(target, Long.MAX_VALUE, reach);
    }

    private void add(Layout layout) {
        long element = layout.type().byteSize();
        terms.merge(1L, element - 1, Long::sum);
        for (int axis = 0; axis < layout.rank(); axis++) {
            if (layout.size(axis) > 1) {
                terms.merge(layout.stride(axis) * element, layout.size(axis) - 1, Long::sum);
            }
        }
    }

    /** Whether the strides under {@code below}, which together span {@code reach}, can add up to {@code target}. */
    private boolean reaches(long target, long below, long reach) {
        Map.Entry<Long, Long> term = terms.lowerEntry(below);
        if (term == null) {
            return target == 0;
        }
        long stride = term.getKey();
        long rest = reach - stride * term.getValue();
        long most = Math.min(term.getValue(), target / stride);
        for (long times = Math.max(0, Math.ceilDiv(target - rest, stride)); times <= most; times++) {
            if (++steps > MAX_STEPS || reaches(target - times * stride, stride, rest)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isSame(View first, View second) {
        Layout a = first.layout();
        Layout b = second.layout();
        if (start(first) != start(second) || a.type() != b.type() || a.count() != b.count()) {
            return false;
        }
        // Shapes line up at their last axis, as in broadcasting.
        for (int back = 1; back <= Math.min(a.rank(), b.rank()); back++) {
            long size = a.size(a.rank() - back);
            if (size != b.size(b.rank() - back)
                    || (size > 1 && a.stride(a.rank() - back) != b.stride(b.rank() - back))) {
                return false;
            }
        }
        return true;
    }

    private static long start(View view) {
        MemorySegment segment = view.storage.segment;
        return (segment == null ? 0 : segment.address()) + view.byteOffset();
    }
}
