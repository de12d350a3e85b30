package io.gatun.internal.runtime;

import io.gatun.internal.driver.Buffer;
import io.gatun.internal.driver.Host;
import io.gatun.internal.driver.LaunchEncoder;
import io.gatun.internal.memory.Allocator;
import io.gatun.internal.memory.Coalescing;
import io.gatun.internal.memory.Storage;
import io.gatun.internal.memory.Transfers;
import io.gatun.internal.memory.View;
import io.gatun.internal.plan.Plan;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Brings wrapped memory to the kernels for one run of a plan: in place, through one of the downcall's address
 * parameters, or else as a copy in a buffer. Either way the JVM holds the segment's scope whenever it is touched.
 */
final class WrappedOperands {
    /** Intel's runtime makes a copy of its own below this alignment, and writes it back even to read-only memory. */
    private static final int MIN_ALIGNMENT = 4;

    final MemorySegment[] slots = new MemorySegment[LaunchEncoder.HOST_SLOTS];

    private final Host host;
    private final Allocator allocator;
    private final Transfers transfers;
    private final List<Buffer> copies = new ArrayList<>();
    private Map<View, MemorySegment> ranges = Map.of();
    private int usedSlots;

    WrappedOperands(Host host, Allocator allocator, Transfers transfers) {
        this.host = host;
        this.allocator = allocator;
        this.transfers = transfers;
        Arrays.fill(slots, MemorySegment.NULL);
    }

    static boolean isAny(View[] operands) {
        for (View operand : operands) {
            if (operand.storage.segment != null) {
                return true;
            }
        }
        return false;
    }

    /** Returns the operands, with copies in the place of the wrapped ones that kernels cannot use where they are. */
    View[] bind(Plan plan, View[] operands, int firstOutput, boolean overwrites) {
        if (plan.joinsInputs() && firstOutput > 1) {
            ranges = Coalescing.rangesOf(Arrays.asList(operands).subList(0, firstOutput));
        }
        View[] bound = operands;
        IdentityHashMap<MemorySegment, Storage> copied = null;
        // Outputs choose first, as their copies would cost twice.
        for (int i = operands.length - 1; i >= 0; i--) {
            View view = operands[i];
            MemorySegment memory = view.storage.segment == null ? null : memoryOf(view);
            if (memory == null || memory.byteSize() == 0 || takeSlot(plan, view, memory)) {
                continue;
            }
            if (copied == null) {
                copied = new IdentityHashMap<>();
                bound = operands.clone();
            }
            Storage storage = copied.get(memory);
            if (storage == null) {
                storage = copy(memory, i < firstOutput || !overwrites);
                copied.put(memory, storage);
            }
            bound[i] = new View(storage, offsetOf(view), view.layout());
        }
        return bound;
    }

    int slotOf(View view) {
        return find(memoryOf(view));
    }

    /** The elements that come before a wrapped view in the memory that is passed for it. */
    long offsetOf(View view) {
        MemorySegment range = ranges.get(view);
        return range == null
                ? 0
                : (Objects.requireNonNull(view.wrapped()).address() - range.address())
                        / view.layout().type().byteSize();
    }

    private MemorySegment memoryOf(View view) {
        MemorySegment range = ranges.get(view);
        return range != null ? range : Objects.requireNonNull(view.wrapped());
    }

    private Storage copy(MemorySegment memory, boolean read) {
        Buffer copy = allocator.acquire(memory.byteSize());
        copies.add(copy);
        if (read) {
            transfers.upload(memory, copy);
        }
        return new Storage(host, copy, null, false);
    }

    /** Writes copied outputs back, and waits, so that a call with wrapped memory is synchronous however it ran. */
    void complete(View[] operands, View[] bound, int firstOutput) {
        if (usedSlots == 0 && copies.isEmpty()) {
            return;
        }
        for (int i = firstOutput; i < operands.length; i++) {
            Buffer buffer = bound[i].storage.buffer;
            MemorySegment memory = operands[i].wrapped();
            if (buffer != null && memory != null) {
                transfers.download(buffer, 0, operands[i].layout(), memory, false);
            } else if (buffer != null) {
                host.await(buffer);
            }
        }
    }

    void release() {
        while (!copies.isEmpty()) {
            allocator.giveBack(copies.removeLast());
        }
    }

    private boolean takeSlot(Plan plan, View view, MemorySegment memory) {
        int alignment =
                Math.max(host.builtIn ? 1 : MIN_ALIGNMENT, view.layout().type().byteSize());
        if (!transfers.zeroCopy || memory.address() % alignment != 0 || plan.needsBuffer(view.layout())) {
            return false;
        }
        if (find(memory) >= 0) {
            return true;
        }
        for (int slot = 0; slot < usedSlots && !host.builtIn; slot++) {
            // OpenCL leaves two buffers over the same host memory undefined.
            if (slots[slot].asOverlappingSlice(memory).isPresent()) {
                return false;
            }
        }
        if (usedSlots == slots.length) {
            return false;
        }
        slots[usedSlots++] = memory;
        return true;
    }

    private int find(MemorySegment memory) {
        for (int slot = 0; slot < usedSlots; slot++) {
            if (slots[slot].address() == memory.address() && slots[slot].byteSize() == memory.byteSize()) {
                return slot;
            }
        }
        return -1;
    }
}
