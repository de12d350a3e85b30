package io.gatun.internal.memory;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Joins overlapping views of wrapped memory, so that many crops of one picture reach a device as one piece of it. */
public final class Coalescing {
    private Coalescing() {}

    /** Returns for each wrapped view that overlaps another the memory of all that overlap, which is one object. */
    public static Map<View, MemorySegment> rangesOf(List<View> views) {
        List<View> sorted = new ArrayList<>(views);
        sorted.removeIf(view -> view.storage.segment == null);
        sorted.sort(Comparator.comparing((View view) -> view.storage).thenComparingLong(View::byteOffset));
        Map<View, MemorySegment> ranges = new HashMap<>();
        int from = 0;
        while (from < sorted.size()) {
            View first = sorted.get(from);
            long end = end(first);
            int to = from + 1;
            for (; to < sorted.size() && sorted.get(to).storage == first.storage; to++) {
                if (sorted.get(to).byteOffset() >= end) {
                    break;
                }
                end = Math.max(end, end(sorted.get(to)));
            }
            MemorySegment whole = first.storage.segment;
            if (whole != null && to - from > 1) {
                MemorySegment range = whole.asSlice(first.byteOffset(), end - first.byteOffset());
                sorted.subList(from, to).forEach(view -> ranges.put(view, range));
            }
            from = to;
        }
        return ranges;
    }

    private static long end(View view) {
        return view.byteOffset() + view.layout().spanBytes();
    }
}
