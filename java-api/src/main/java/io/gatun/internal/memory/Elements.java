package io.gatun.internal.memory;

import io.gatun.DType;
import io.gatun.internal.plan.Layout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Moves elements between host segments. */
public final class Elements {
    private Elements() {}

    /** Returns a layout of the type's size, at any alignment, for copies that may change the byte order. */
    public static ValueLayout layout(DType type) {
        return switch (type) {
            case U8 -> ValueLayout.JAVA_BYTE;
            case F16 -> ValueLayout.JAVA_SHORT_UNALIGNED;
            case F32, I32 -> ValueLayout.JAVA_INT_UNALIGNED;
            case F64, I64 -> ValueLayout.JAVA_LONG_UNALIGNED;
        };
    }

    /** Returns a copy on the heap of elements that are stored in {@code order}. */
    public static MemorySegment inNativeOrder(MemorySegment stored, DType type, ByteOrder order) {
        long bytes = stored.byteSize();
        MemorySegment copy = MemorySegment.ofArray(new long[(int) Math.ceilDiv(bytes, Long.BYTES)]);
        MemorySegment.copy(stored, layout(type).withOrder(order), 0, copy, layout(type), 0, bytes / type.byteSize());
        return copy.asSlice(0, bytes);
    }

    /** Copies a view's elements. In {@code to} they are dense if {@code compact}, and otherwise keep their strides. */
    public static void copy(Layout layout, MemorySegment from, MemorySegment to, boolean compact) {
        long element = layout.type().byteSize();
        int outerRank = layout.rank();
        long run = 1;
        while (outerRank > 0 && (layout.size(outerRank - 1) == 1 || layout.stride(outerRank - 1) == run)) {
            run *= layout.size(--outerRank);
        }
        long[] index = new long[outerRank];
        long source = 0;
        for (long done = 0; done < layout.count(); done += run) {
            MemorySegment.copy(from, source * element, to, (compact ? done : source) * element, run * element);
            for (int axis = outerRank - 1; axis >= 0; axis--) {
                source += layout.stride(axis);
                if (++index[axis] < layout.size(axis)) {
                    break;
                }
                source -= index[axis] * layout.stride(axis);
                index[axis] = 0;
            }
        }
    }
}
