package io.gatun.benchmarks.peers;

import io.gatun.DType;
import io.gatun.benchmarks.work.Operand;
import io.gatun.benchmarks.work.RandomData;
import io.gatun.benchmarks.work.Reference;
import io.gatun.benchmarks.work.Row;
import io.gatun.benchmarks.work.Slots;
import io.gatun.benchmarks.work.Work;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A CPU row in another library, on the same data, in the same rotation and with the same check as in Gatun. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init")
public class PeerBenchmark {
    @Param
    public HostPeer peer;

    @Param("HYPOT")
    public Row row;

    private List<Runnable> calls;
    private int next;

    @Setup
    public void prepare() {
        Work work = row.work(false);
        Slots slots = new Slots(work, false, 0);
        List<HostOperands> sets = IntStream.range(0, row == Row.LATENCY ? 1 : slots.count())
                .mapToObj(set -> operands(slots, set))
                .toList();
        calls = sets.stream().map(peer.open(work)).toList();
        calls.getFirst().run();
        MemorySegment out = sets.getFirst().out();
        LongToDoubleFunction output = work.output().dtype() == DType.F16
                ? index -> Float.float16ToFloat(out.getAtIndex(ValueLayout.JAVA_SHORT, index))
                : index -> out.getAtIndex(ValueLayout.JAVA_FLOAT, index);
        new Reference(slots, 0).check(peer.title() + " on " + row.label(), output, slack(work));
    }

    @Benchmark
    public void call() {
        calls.get(next).run();
        next = (next + 1) % calls.size();
    }

    /** Peers compute coordinates in f32, add in one long chain, and may miss Pillow's levels by two. */
    private static double slack(Work work) {
        return switch (work) {
            case Work.Linear _ -> 1e-3;
            case Work.Clip _ -> 0.04;
            default -> 1e-5;
        };
    }

    private static HostOperands operands(Slots slots, int set) {
        List<Operand> operands = slots.work().inputs();
        List<MemorySegment> inputs = new ArrayList<>();
        for (int i = 0; i < operands.size(); i++) {
            inputs.add(allocate(operands.get(i)));
            RandomData.fill(inputs.getLast(), operands.get(i).dtype(), slots.input(set, i));
        }
        return new HostOperands(
                inputs.getFirst(),
                inputs.getLast(),
                allocate(slots.work().output()).fill((byte) -1));
    }

    /** For the life of the fork, since the libraries keep bare addresses. */
    private static MemorySegment allocate(Operand operand) {
        return Arena.global().allocate(operand.bytes(), 128);
    }
}
