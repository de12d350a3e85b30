package io.gatun.benchmarks.latency;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.benchmarks.work.RandomData;
import io.gatun.benchmarks.work.Reference;
import io.gatun.benchmarks.work.Row;
import io.gatun.benchmarks.work.Slots;
import io.gatun.benchmarks.work.Work;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The small calls of a service's request threads, each with its own data, on one context. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init")
public class RequestBenchmark {
    private static final int TOKENS = 32;
    private static final int WIDTH = 384;
    private static final Normalize LAST_AXIS = Normalize.over(-1);

    private final float[] tokens = new float[TOKENS * WIDTH];
    private final long[] mask = new long[TOKENS];
    private Context context;
    private Tensor x;
    private Tensor out;

    /** The context of all threads. */
    @State(Scope.Benchmark)
    public static class Service {
        private final Context context = Context.open();

        @TearDown
        public void close() {
            context.close();
        }
    }

    @Setup
    public void prepare(Service service) {
        context = service.context;
        RandomData.fill(MemorySegment.ofArray(tokens), DType.F32, 0);
        Arrays.fill(mask, 1);
        x = context.tensor(Arrays.copyOf(tokens, LatencyBenchmark.WIDTH), 1, LatencyBenchmark.WIDTH);
        out = context.allocate(DType.F32, x.shape());
        normalize();
        check("normalizeInto", Row.LATENCY.work(false), out.toFloatArray());
        check("pool-request", new Work.Pool(1, TOKENS, WIDTH), pool());
        check("the plain loop", new Work.Pool(1, TOKENS, WIDTH), poolInPlainJava());
    }

    @Benchmark
    public void normalize() {
        Ops.normalizeInto(x, LAST_AXIS, out);
        context.finish();
    }

    @Benchmark
    public float[] pool() {
        try (Tensor values = context.tensor(tokens, 1, TOKENS, WIDTH);
                Tensor kept = context.tensor(mask, 1, TOKENS);
                Tensor embedding = Ops.pool(values, kept, LAST_AXIS)) {
            return embedding.toFloatArray();
        }
    }

    /** What a service would write by hand. The mean points the same way as the sum, so there is no division by the count. */
    @Benchmark
    public float[] poolInPlainJava() {
        float[] sums = new float[WIDTH];
        for (int token = 0; token < TOKENS; token++) {
            if (mask[token] != 0) {
                for (int i = 0; i < WIDTH; i++) {
                    sums[i] += tokens[token * WIDTH + i];
                }
            }
        }
        float squares = 0;
        for (float sum : sums) {
            squares += sum * sum;
        }
        float factor = (float) (1 / Math.sqrt(squares));
        for (int i = 0; i < WIDTH; i++) {
            sums[i] *= factor;
        }
        return sums;
    }

    private static void check(String name, Work work, float[] values) {
        new Reference(new Slots(work, false, 0), 0).check(name, index -> values[(int) index], 0);
    }
}
