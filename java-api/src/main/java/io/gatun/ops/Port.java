package io.gatun.ops;

import io.gatun.DType;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A tensor that a kernel reads or writes, be it an operand or scratch memory, with its pointer and offset. */
record Port(Layout layout, List<Argument> arguments) {
    static Port operand(int index, Layout layout) {
        return new Port(layout, List.of(new Argument.Operand(index)));
    }

    static Port scratch(Argument.Scratch scratch, Layout layout) {
        return new Port(layout, List.of(scratch, Argument.Value.ofLongs(0)));
    }

    /** Whether a GPU can address all the tensors with 32 bits, with room for steps that overshoot the end. */
    static boolean allowNarrowIndex(Limits limits, @Nullable Port... ports) {
        boolean narrow = limits.cooperative();
        for (Port port : ports) {
            narrow &= port == null || port.layout.spanBytes() / port.type().byteSize() < (1 << 30);
        }
        return narrow;
    }

    DType type() {
        return layout.type();
    }

    /** The stride along an axis of a result of rank {@code rank}, to which this tensor is broadcast. */
    long broadcastStride(int axis, int rank) {
        int own = axis - (rank - layout.rank());
        return own < 0 || layout.size(own) == 1 ? 0 : layout.stride(own);
    }
}
