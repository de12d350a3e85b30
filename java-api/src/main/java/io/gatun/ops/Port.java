package io.gatun.ops;

import io.gatun.DType;
import io.gatun.internal.Argument;
import io.gatun.internal.Layout;
import java.util.List;

/** A tensor that a kernel reads or writes, be it an operand or scratch memory, with its pointer and offset. */
record Port(Layout layout, List<Argument> arguments) {
    static Port operand(int index, Layout layout) {
        return new Port(layout, List.of(new Argument.Operand(index)));
    }

    static Port scratch(Argument.Scratch scratch, Layout layout) {
        return new Port(layout, List.of(scratch, Argument.Value.ofLongs(0)));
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
