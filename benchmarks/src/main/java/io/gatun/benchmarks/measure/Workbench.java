package io.gatun.benchmarks.measure;

import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Device;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.benchmarks.work.Baseline;
import io.gatun.benchmarks.work.RandomData;
import io.gatun.benchmarks.work.Slots;
import io.gatun.benchmarks.work.Work;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A context with the big buffers of {@link Slots}, which every row and point of a run shares through views. */
public final class Workbench {
    private static final long FILL_ELEMENTS = 8 << 20;

    private static @Nullable Workbench shared;

    final Context context;
    final PlainCopy copy;
    private final boolean usesDeviceClock;
    private final Map<DType, Tensor> inputs = new EnumMap<>(DType.class);
    private final Map<DType, Tensor> outputs = new EnumMap<>(DType.class);
    private final Map<Access, MemorySegment> hostMemory = new EnumMap<>(Access.class);

    private Workbench(Device device) {
        usesDeviceClock = device.isGpu() || Boolean.getBoolean("gatun.profile");
        System.setProperty("gatun.profile", String.valueOf(usesDeviceClock));
        context = Context.open(device);
        // The contexts that measure latency and streams must not pay for profiling.
        System.clearProperty("gatun.profile");
        copy = new PlainCopy(context);
    }

    /** The process's workbench, on the preferred device. JMH can hand a benchmark nothing but strings. */
    public static synchronized Workbench shared() {
        if (shared == null) {
            shared = new Workbench(Device.preferred());
        }
        return shared;
    }

    public boolean isGpu() {
        return context.device().isGpu();
    }

    boolean usesDeviceClock() {
        return usesDeviceClock;
    }

    /** The loops on the host are left out where calls are timed by the device's clock, which cannot see them. */
    List<Baseline> baselines(Work work) {
        return usesDeviceClock
                ? List.of(Baseline.KERNEL)
                : Baseline.of(work).stream()
                        .filter(baseline -> baseline == Baseline.KERNEL || HostLoops.supports(baseline))
                        .toList();
    }

    /** Floats that stay mapped, to read or to write. They are the device's, so their pages are like the rows'. */
    MemorySegment hostMemory(Access access, long first, long count) {
        MemorySegment all = hostMemory.computeIfAbsent(access, _ -> {
            long floats = Slots.capacity(DType.F32, false) + HostLoops.ALIGNMENT;
            MemorySegment mapped = context.allocate(DType.F32, floats)
                    .mapShared(Access.READ_WRITE)
                    .segment();
            RandomData.fill(mapped, DType.F32, 0);
            return mapped.asSlice(Math.floorMod(-mapped.address(), HostLoops.ALIGNMENT));
        });
        return all.asSlice(first * Float.BYTES, count * Float.BYTES);
    }

    Tensor inputs(DType dtype, long capacity) {
        return inputs.compute(
                dtype, (_, held) -> held != null && held.elementCount() >= capacity ? held : random(dtype, capacity));
    }

    Tensor outputs(DType dtype) {
        return outputs.computeIfAbsent(dtype, _ -> context.allocate(dtype, Slots.capacity(dtype, isGpu())));
    }

    private Tensor random(DType dtype, long capacity) {
        Tensor buffer = context.allocate(dtype, capacity);
        for (long from = 0; from < buffer.elementCount(); from += FILL_ELEMENTS) {
            long to = Math.min(from + FILL_ELEMENTS, buffer.elementCount());
            try (Mapping mapping = buffer.slice(0, from, to).map(Access.WRITE)) {
                RandomData.fill(mapping.segment(), dtype, from);
            }
        }
        return buffer;
    }
}
