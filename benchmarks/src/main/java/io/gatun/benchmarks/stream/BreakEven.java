package io.gatun.benchmarks.stream;

import static io.gatun.benchmarks.report.Table.format;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.benchmarks.measure.Samples;
import io.gatun.benchmarks.measure.Threads;
import io.gatun.benchmarks.peers.HostOperands;
import io.gatun.benchmarks.peers.VectorRows;
import io.gatun.benchmarks.work.Operand;
import io.gatun.benchmarks.work.RandomData;
import io.gatun.benchmarks.work.Reference;
import io.gatun.benchmarks.work.Slots;
import io.gatun.benchmarks.work.Work;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Finds the size from which one normalise on the device, with its upload and download, beats the Vector API. It is a
 * program of its own because the Vector API needs a JVM option.
 */
public final class BreakEven {
    private static final int WIDTH = 768;
    private static final int MAX_ROWS = 65536;
    private static final List<String> DEVICE = List.of("mappings touched", "filled and read");
    private static final List<String> HOST = List.of("1 or 2 threads", "all cores");

    /** Milliseconds in the order of {@link #DEVICE} and {@link #HOST}. */
    private record Size(Operand x, List<Double> device, List<Double> host) {}

    private final long budgetMillis;

    private BreakEven(long budgetMillis) {
        this.budgetMillis = budgetMillis;
    }

    /** The argument is the time to spend on each figure, in milliseconds. */
    public static void main(String[] arguments) {
        BreakEven search = new BreakEven(Long.parseLong(arguments[0]));
        List<Size> sizes = new ArrayList<>();
        try (Context context = Context.open()) {
            // The first sizes would otherwise time the JIT compiler.
            search.measure(context, 1);
            search.measure(context, 256);
            for (int rows = 1; rows <= MAX_ROWS; rows *= rows < 16 ? 4 : 2) {
                sizes.add(search.measure(context, rows));
            }
        }
        System.out.println(format("%-22s %35s %35s", "One normalise, in ms", "Gatun, with transfers", "Vector API"));
        System.out.println(format(
                "%-12s %9s %17s %17s %17s %17s",
                "shape", "KiB", DEVICE.get(0), DEVICE.get(1), HOST.get(0), HOST.get(1)));
        for (Size size : sizes) {
            System.out.println(format(
                    "%-12s %9d %17.4f %17.4f %17.4f %17.4f",
                    size.x.dimensions(),
                    size.x.bytes() >> 10,
                    size.device.get(0),
                    size.device.get(1),
                    size.host.get(0),
                    size.host.get(1)));
        }
        for (int device = 0; device < DEVICE.size(); device++) {
            for (int host = 0; host < HOST.size(); host++) {
                System.out.println("Gatun (" + DEVICE.get(device) + ") beats the Vector API (" + HOST.get(host) + ") "
                        + winsFrom(sizes, device, host));
            }
        }
    }

    private static String winsFrom(List<Size> sizes, int device, int host) {
        return sizes.reversed().stream()
                .takeWhile(size -> size.device.get(device) < size.host.get(host))
                .reduce((_, smaller) -> smaller)
                .map(size -> "from " + size.x.dimensions() + " (" + (size.x.bytes() >> 10) + " KiB) on")
                .orElse("not even at " + sizes.getLast().x.dimensions());
    }

    private Size measure(Context context, int rows) {
        Work.Reduce work = new Work.Reduce(Work.Kind.NORMALIZE, Operand.f32(rows, WIDTH), 1, 2);
        List<Double> device = new ArrayList<>();
        try (Pipeline pipeline = new Pipeline(context, work, 1)) {
            for (Pipeline.Handling handling : Pipeline.Handling.values()) {
                device.add(median(() -> pipeline.run(1, handling)));
            }
        }
        try (Arena arena = Arena.ofShared()) {
            MemorySegment x = arena.allocate(work.x().bytes(), 128);
            MemorySegment out = arena.allocate(x.byteSize(), 128);
            RandomData.fill(x, DType.F32, 0);
            ToDoubleFunction<Threads> loop =
                    threads -> median(new VectorRows(work, threads).bind(new HostOperands(x, x, out)));
            double few = Math.min(loop.applyAsDouble(Threads.ONE), loop.applyAsDouble(new Threads(2)));
            double all = Math.min(few, loop.applyAsDouble(Threads.ALL));
            new Reference(new Slots(work, true, 0), 0)
                    .check("the Vector API", index -> out.getAtIndex(ValueLayout.JAVA_FLOAT, index), 0);
            return new Size(work.x(), device, List.of(few, all));
        }
    }

    private double median(Runnable call) {
        double once = Samples.median(2, () -> Samples.millis(call));
        return Samples.median(Math.clamp((long) (budgetMillis / once), 3, 20_000), () -> Samples.millis(call));
    }
}
