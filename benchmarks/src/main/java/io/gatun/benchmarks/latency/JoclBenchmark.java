package io.gatun.benchmarks.latency;

import io.gatun.Device;
import io.gatun.benchmarks.measure.Jocl;
import java.util.concurrent.TimeUnit;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_kernel;
import org.jocl.cl_program;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** An empty kernel, launched and waited for through JOCL. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init")
public class JoclBenchmark {
    private final long[] one = {1};
    private Jocl jocl;
    private cl_command_queue queue;
    private cl_kernel kernel;

    /** Prints this benchmark's line of the latency report. The argument says whether to be quick. */
    public static void main(String[] arguments) {
        new LatencyReport(Boolean.parseBoolean(arguments[0]), System.out::println)
                .sampled("an empty launch from JOCL", JoclBenchmark.class, "emptyAndWait");
    }

    @Setup
    public void open() {
        jocl = new Jocl(Device.preferred());
        queue = jocl.newQueue();
        String[] source = {"kernel void empty(void) {}"};
        cl_program program = CL.clCreateProgramWithSource(jocl.context(), 1, source, null, null);
        CL.clBuildProgram(program, 0, null, null, null, null);
        kernel = CL.clCreateKernel(program, "empty", null);
        CL.clReleaseProgram(program);
        emptyAndWait();
    }

    @TearDown
    public void close() {
        CL.clReleaseKernel(kernel);
        jocl.close();
    }

    @Benchmark
    public void emptyAndWait() {
        CL.clEnqueueNDRangeKernel(queue, kernel, 1, null, one, one, 0, null, null);
        CL.clFinish(queue);
    }
}
