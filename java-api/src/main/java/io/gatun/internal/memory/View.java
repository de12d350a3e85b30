package io.gatun.internal.memory;

import io.gatun.internal.plan.Layout;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A tensor or image as the internals see it: storage, the offset of the first element, and a layout. */
public final class View {
    public final Storage storage;

    /** In elements. */
    public final long offset;

    private final Layout layout;

    public View(Storage storage, long offset, Layout layout) {
        this.storage = storage;
        this.offset = offset;
        long base = storage.segment == null ? 0 : storage.segment.address();
        this.layout = layout.withAlignment((base + offset * layout.type().byteSize()) % Layout.ALIGNMENT == 0);
    }

    public Layout layout() {
        return layout;
    }

    public View reshape(long... shape) {
        return derive(offset, layout.reshape(shape));
    }

    public View permute(int... order) {
        return derive(offset, layout.permute(order));
    }

    public View slice(int axis, long from, long to) {
        Layout sliced = layout.slice(axis, from, to);
        return derive(sliced.count() == 0 ? 0 : offset + from * layout.stride(layout.axis(axis)), sliced);
    }

    /** Returns the same memory from {@code first} on, which calls can write without waiting for those on the rest. */
    public View unshared(long first, Layout part) {
        return new View(new Storage(storage.host, storage.buffer, null, false), offset + first, part);
    }

    public long byteOffset() {
        return offset * layout.type().byteSize();
    }

    /** The wrapped memory from the first element to the last, or null if the tensor is not wrapped. */
    public @Nullable MemorySegment wrapped() {
        return storage.segment == null ? null : storage.segment.asSlice(byteOffset(), layout.spanBytes());
    }

    private View derive(long newOffset, Layout newLayout) {
        storage.host.requireOpen();
        storage.requireOpen();
        return new View(storage, newOffset, newLayout);
    }
}
