package io.gatun.internal.plan;

import io.gatun.DType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A tensor that a kernel reads or writes, be it an operand or scratch memory, with its pointer and offset. */
public record KernelTensor(Layout layout, List<Argument> arguments) {
    private static final long CPU_CACHE_BYTES = 16 << 20;

    public static KernelTensor operand(int index, Layout layout) {
        return new KernelTensor(layout, List.of(new Argument.Operand(index)));
    }

    public static KernelTensor scratch(Argument.Scratch scratch, Layout layout) {
        return new KernelTensor(layout, List.of(scratch, Argument.Value.ofLongs(0)));
    }

    /** Adds scratch memory of its own to the plan. */
    public static KernelTensor scratch(Plan.Builder plan, Layout layout) {
        return scratch(plan.scratch(layout.spanBytes()), layout);
    }

    /** Whether a GPU can address all the tensors with 32 bits, with room for steps that overshoot the end. */
    public static boolean allowNarrowIndex(Limits limits, @Nullable KernelTensor... ports) {
        boolean narrow = limits.cooperative();
        for (KernelTensor port : ports) {
            narrow &= port == null || port.layout.spanBytes() / port.type().byteSize() < (1 << 30);
        }
        return narrow;
    }

    /** Whether it is too large to stay in a CPU's cache, so that stores may as well pass that. */
    public boolean outgrowsCache() {
        return layout.spanBytes() >= CPU_CACHE_BYTES;
    }

    public DType type() {
        return layout.type();
    }

    /** The stride along an axis of a result of rank {@code rank}, to which this tensor is broadcast. */
    public long broadcastStride(int axis, int rank) {
        int own = axis - (rank - layout.rank());
        return own < 0 || layout.size(own) == 1 ? 0 : layout.stride(own);
    }
}
