package io.gatun.internal.op.resize;

import io.gatun.DType;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import io.gatun.internal.plan.Tables;
import io.gatun.internal.plan.Variant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lays out the launch of {@code argmax.cl}. */
final class ArgmaxLaunch {
    static final int MAX_ROW_TAPS = 4;

    private static final int GROUP_SIZE = 128;

    /** {@code RUN} and the columns of {@code BLOCKS}, in the CPU shape. */
    private static final int CPU_RUN = 16;

    private static final int CPU_STRIP = 64;

    /** What a run costs a GPU before its first row, counted in rows. */
    private static final int RUN_OVERHEAD = 4;

    private ArgmaxLaunch() {}

    /** The threshold is NaN for an argmax. */
    static void add(ResizeParameters parameters, double threshold, Limits limits, Plan.Builder plan) {
        Taps rows = parameters.rows();
        Taps columns = parameters.columns();
        boolean gpu = limits.cooperative();
        boolean blend = parameters.isBlend();
        int run = gpu ? cheapestRun(rows) : CPU_RUN;
        int[] starts = runStarts(rows, run);
        int runs = starts.length - 1;
        int strips = Math.ceilDiv(columns.outputs(), gpu ? 1 : CPU_STRIP);

        List<Argument> arguments = parameters.arguments(new UsedRows(rows), 1, blend, plan);
        arguments.addAll(List.of(
                Argument.Value.ofInt(strips),
                Argument.Value.ofInt(runs),
                Tables.ints(plan, starts.length, i -> starts[i]),
                Argument.Value.ofInt(parameters.target().type().byteSize()),
                parameters.isDouble()
                        ? Argument.Value.ofLongs(Double.doubleToLongBits(threshold))
                        : Argument.Value.ofInt(Float.floatToIntBits((float) threshold))));
        Variant variant = new Variant(limits, "resize/argmax.cl", "resize_argmax")
                .types(parameters.source().type(), DType.U8)
                .flag("BLEND", blend);
        if (gpu) {
            variant.define("RUN", run);
        } else {
            arguments.addAll(new ColumnBlocks(columns, parameters.in(), 1)
                    .addTo(plan, blend ? 2 : columns.width(), parameters.isDouble()));
        }
        int group = limits.groupSize(GROUP_SIZE);
        long items = parameters.in().batch().size() * runs * strips;
        variant.launch(plan, Range.ofGroups(Math.ceilDiv(items, group), group), arguments);
    }

    /** A GPU computes every row of a run, even past its end, so the length should suit the scale. */
    private static int cheapestRun(Taps rows) {
        return Stream.of(1, 2, 4, 6, 9, 12)
                .min(Comparator.comparingLong(run -> (runStarts(rows, run).length - 1L) * (run + RUN_OVERHEAD)))
                .orElseThrow();
    }

    /** Returns each run's first output row, and then the count of rows. */
    private static int[] runStarts(Taps rows, int longest) {
        IntStream.Builder starts = IntStream.builder().add(0);
        for (int start = 0, y = 1; y <= rows.outputs(); y++) {
            if (y == rows.outputs() || y - start == longest || rows.first(y) != rows.first(start)) {
                starts.add(y);
                start = y;
            }
        }
        return starts.build().toArray();
    }
}
