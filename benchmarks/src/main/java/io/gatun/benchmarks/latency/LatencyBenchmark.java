package io.gatun.benchmarks.latency;

import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.benchmarks.measure.Jmh;
import io.gatun.benchmarks.measure.PlainCopy;
import io.gatun.benchmarks.report.Result;
import io.gatun.benchmarks.work.Baseline;
import io.gatun.benchmarks.work.RandomData;
import io.gatun.benchmarks.work.Reference;
import io.gatun.benchmarks.work.Row;
import io.gatun.benchmarks.work.Slots;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;

/** A 1x768 normalise, launched and waited for, and the parts of such a call. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init")
public class LatencyBenchmark {
    static final int WIDTH = 768;

    private static final int QUEUED = 32;
    private static final Normalize LAST_AXIS = Normalize.over(-1);

    /** Does next to nothing, and is linked as the bindings' functions are. */
    private static final MethodHandle ABS = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().find("abs").orElseThrow(),
                    FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT));

    private Context context;
    private Tensor x;
    private Tensor out;
    private MemorySegment hostInput;
    private Tensor wrappedInput;
    private Tensor wrappedOutput;
    private Runnable copy;
    private Context.Memory memory;

    /** Empties the queue between invocations, off the clock. */
    @State(Scope.Thread)
    public static class Drained {
        @TearDown(Level.Invocation)
        public void drain(LatencyBenchmark benchmark) {
            benchmark.context.finish();
        }
    }

    /** Fails the run if the calls allocated device memory. */
    @State(Scope.Thread)
    public static class SteadyMemory {
        @TearDown(Level.Iteration)
        public void check(LatencyBenchmark benchmark) {
            if (!benchmark.context.memory().equals(benchmark.memory)) {
                throw new IllegalStateException(
                        "the calls changed " + benchmark.memory + " to " + benchmark.context.memory());
            }
        }
    }

    @Setup
    public void open() {
        context = Context.open();
        Slots slots = new Slots(Row.LATENCY.work(false), false, 0);
        hostInput = Arena.ofAuto().allocate(WIDTH * Float.BYTES, 128);
        RandomData.fill(hostInput, DType.F32, slots.input(0, 0));
        x = context.tensor(hostInput.toArray(ValueLayout.JAVA_FLOAT), 1, WIDTH);
        out = context.allocate(DType.F32, 1, WIDTH);
        wrappedInput = context.wrap(hostInput, DType.F32, 1, WIDTH);
        wrappedOutput = context.wrap(Arena.ofAuto().allocate(hostInput.byteSize(), 128), DType.F32, 1, WIDTH);
        copy = new PlainCopy(context).launch(x, 0, out, 0, WIDTH);
        copyAndWait();
        Ops.normalizeInto(x, LAST_AXIS, out);
        normalizeWrapped();
        for (Tensor result : List.of(out, wrappedOutput)) {
            float[] values = result.toFloatArray();
            new Reference(slots, 0).check(Row.LATENCY.label(), index -> values[(int) index], 0);
        }
        memory = context.memory();
    }

    @TearDown
    public void close() {
        context.close();
    }

    @Benchmark
    public void normalizeAndWait(SteadyMemory steady) {
        Ops.normalizeInto(x, LAST_AXIS, out);
        context.finish();
    }

    @Benchmark
    public void copyAndWait() {
        copy.run();
        context.finish();
    }

    /** The cost of reading the clock, which every sample includes. */
    @Benchmark
    public void nothing() {}

    /** Too short to sample. */
    @Benchmark
    @BenchmarkMode(Mode.AverageTime)
    public int downcall() throws Throwable {
        return (int) ABS.invokeExact(QUEUED);
    }

    @Benchmark
    @OperationsPerInvocation(QUEUED)
    public void enqueue(Drained drained) {
        for (int i = 0; i < QUEUED; i++) {
            Ops.normalizeInto(x, LAST_AXIS, out);
        }
    }

    @Benchmark
    public void mapToRead() {
        out.map(Access.READ).close();
    }

    @Benchmark
    public void mapToWrite(Drained drained) {
        out.map(Access.WRITE).close();
    }

    @Benchmark
    @BenchmarkMode(Mode.AverageTime)
    public void wrap() {
        context.wrap(hostInput, DType.F32, 1, WIDTH).close();
    }

    @Benchmark
    public void normalizeWrapped() {
        Ops.normalizeInto(wrappedInput, LAST_AXIS, wrappedOutput);
    }

    /** The table's row. Both sides are timed by the host's clock, since the host's share is what the row is about. */
    public static Result measure(boolean quick) {
        double millis = medianMillis("normalizeAndWait", quick);
        double copyMillis = medianMillis("copyAndWait", quick);
        return new Result(
                Row.LATENCY.label(),
                millis,
                Row.LATENCY.work(false).bytes(),
                Map.of(Baseline.KERNEL, copyMillis),
                Map.of());
    }

    private static double medianMillis(String method, boolean quick) {
        long millis = quick ? 400 : 1500;
        ChainedOptionsBuilder options = Jmh.options(LatencyBenchmark.class, method, millis, millis);
        return Jmh.median(quick ? options : Jmh.forked(options)) / 1000;
    }
}
