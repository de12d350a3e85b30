package io.gatun.examples.demo;

import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Device;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.ops.Axes;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import io.gatun.ops.Resize;
import java.io.PrintStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;

/** Times each operator beside {@code Ops.copy}, and checks every value of its result. */
final class OperatorTable {
    private static final double ERROR_BOUND = 1e-5;
    private static final int COLUMNS = 768;
    private static final int SIDE = 64;
    /** A multiple of this many rows splits into whole planes for resize. */
    static final int ROW_UNIT = 64;

    private static final int SAMPLES = 7;
    private static final int CALLS_PER_SAMPLE = 3;

    /** {@code expected} takes the inputs' values. */
    record Row(
            String name,
            List<Tensor> inputs,
            Tensor out,
            Runnable call,
            Function<List<MemorySegment>, LongToDoubleFunction> expected) {}

    private OperatorTable() {}

    /** Chooses tensors of 100 MB on a CPU and 400 MB on a GPU, which is beyond their caches, if the budget allows. */
    static long rowsFor(Context context) {
        long affordable = context.memory().budgetBytes() / (8L * COLUMNS * Float.BYTES * ROW_UNIT);
        return (long) ROW_UNIT * Math.clamp(affordable, 1, context.device().isGpu() ? 2048 : 512);
    }

    /** Returns whether every result is right. */
    static boolean print(Context context, long rows, PrintStream out) {
        SplittableRandom random = new SplittableRandom(1);
        try (Tensor x = random(context, random, rows);
                Tensor y = random(context, random, rows);
                Tensor scale = random(context, random, 1);
                Tensor full = context.allocate(DType.F32, rows, COLUMNS);
                Tensor lengths = context.allocate(DType.F32, rows);
                Tensor means = context.allocate(DType.F32, COLUMNS)) {
            long planes = x.elementCount() / (4 * SIDE * SIDE);
            Tensor small = x.slice(0, 0, rows / 4).reshape(1, planes, SIDE, SIDE);
            Tensor large = full.reshape(1, planes, 2 * SIDE, 2 * SIDE);
            return print(
                    context,
                    List.of(
                            new Row(
                                    "copy",
                                    List.of(x),
                                    full,
                                    () -> Ops.copyInto(x, full),
                                    in -> Reference.copy(in.get(0))),
                            new Row(
                                    "hypot",
                                    List.of(x, y),
                                    full,
                                    () -> Ops.hypotInto(x, y, full),
                                    in -> Reference.hypot(in.get(0), in.get(1))),
                            new Row(
                                    "length of rows",
                                    List.of(x),
                                    lengths,
                                    () -> Ops.lengthInto(x, Axes.of(1), lengths),
                                    in -> Reference.rowLengths(in.get(0), COLUMNS)),
                            new Row(
                                    "mean of columns",
                                    List.of(x),
                                    means,
                                    () -> Ops.meanInto(x, Axes.of(0), means),
                                    in -> Reference.columnMeans(in.get(0), COLUMNS)),
                            new Row(
                                    "normalize, with scale",
                                    List.of(x, scale),
                                    full,
                                    () -> Ops.normalizeInto(x, scale, Normalize.over(1), full),
                                    in -> Reference.normalizedRows(in.get(0), in.get(1), COLUMNS)),
                            new Row(
                                    "resize, linear 2x",
                                    List.of(small),
                                    large,
                                    () -> Ops.resizeInto(small, Resize.linear(2 * SIDE, 2 * SIDE), large),
                                    in -> Reference.doubled(in.get(0), SIDE))),
                    out);
        }
    }

    /** The first row is the copy. */
    static boolean print(Context context, List<Row> rows, PrintStream out) {
        Device device = context.device();
        out.printf("%nDevice: %s (%s)%n%n", device.name(), device.platform());
        out.printf("%-22s %-20s %8s %14s %12s%n", "operator", "f32 input", "GB/s", "of Ops.copy", "worst error");
        double copySpeed = 0;
        boolean allRight = true;
        for (Row row : rows) {
            long bytes = row.out.byteSize()
                    + row.inputs.stream().mapToLong(Tensor::byteSize).sum();
            double speed = bytes / medianNanos(context, row.call);
            copySpeed = copySpeed == 0 ? speed : copySpeed;
            double error = worstError(row);
            boolean right = error <= ERROR_BOUND;
            allRight &= right;
            out.printf(
                    "%-22s %-20s %8.1f %13.0f%% %12.1e%s%n",
                    row.name,
                    Arrays.toString(row.inputs.getFirst().shape()),
                    speed,
                    100 * speed / copySpeed,
                    error,
                    right ? "" : "  WRONG");
        }
        out.printf(
                "%nErrors are relative, against plain Java in double. %s within %.0e.%n",
                allRight ? "Every value is" : "FAILED: not every value is", ERROR_BOUND);
        return allRight;
    }

    private static double medianNanos(Context context, Runnable call) {
        call.run();
        context.finish();
        double[] nanos = new double[SAMPLES];
        for (int sample = 0; sample < SAMPLES; sample++) {
            long start = System.nanoTime();
            for (int i = 0; i < CALLS_PER_SAMPLE; i++) {
                call.run();
            }
            context.finish();
            nanos[sample] = (System.nanoTime() - start) / (double) CALLS_PER_SAMPLE;
        }
        Arrays.sort(nanos);
        return nanos[SAMPLES / 2];
    }

    private static double worstError(Row row) {
        List<Mapping> inputs = new ArrayList<>();
        try (Mapping result = row.out.map(Access.READ)) {
            row.inputs.forEach(input -> inputs.add(input.map(Access.READ)));
            return Reference.worstError(
                    result.segment(),
                    row.expected.apply(inputs.stream().map(Mapping::segment).toList()));
        } finally {
            inputs.forEach(Mapping::close);
        }
    }

    /** The values are positive, so that nothing cancels and a relative error is meaningful everywhere. */
    private static Tensor random(Context context, SplittableRandom random, long rows) {
        Tensor tensor = context.allocate(DType.F32, rows, COLUMNS);
        try (Mapping mapping = tensor.map(Access.WRITE)) {
            MemorySegment values = mapping.segment();
            for (long i = 0; i < rows * COLUMNS; i++) {
                values.setAtIndex(ValueLayout.JAVA_FLOAT, i, 0.1f + random.nextFloat());
            }
        }
        return tensor;
    }
}
