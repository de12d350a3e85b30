package io.gatun.internal.op.resize;

import io.gatun.DType;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Struct;
import io.gatun.internal.plan.Tables;
import java.util.ArrayList;
import java.util.List;

/** What every resize kernel is given first: {@code RESIZE_PARAMETERS} of {@code taps.cl}. */
record ResizeParameters(KernelTensor source, KernelTensor target, Pictures in, Pictures out, Taps rows, Taps columns) {
    boolean isDouble() {
        return source.type() == DType.F64;
    }

    boolean isBlend() {
        return rows.isBlend() && columns.isBlend();
    }

    /** No partial sum is larger than the largest input times 2 to this power. */
    int headroom() {
        return Math.getExponent(rows.gain() * columns.gain()) + 2;
    }

    /**
     * Returns the arguments, in a list that the caller may add to.
     *
     * @param inner the channels that a row interleaves
     * @param blend whether the kernel takes two weights for each output
     */
    List<Argument> arguments(UsedRows used, int inner, boolean blend, Plan.Builder plan) {
        List<Argument> arguments = new ArrayList<>(source.arguments());
        arguments.addAll(target.arguments());
        arguments.addAll(List.of(
                plan.value(geometry(inner), false),
                Tables.ints(plan, columns.outputs(), columns::first),
                weights(columns, blend, plan),
                Tables.ints(plan, rows.outputs(), used::first),
                weights(rows, blend, plan),
                Tables.longs(
                        plan,
                        used.count(),
                        number -> used.row(number) * in.rows().stride())));
        return arguments;
    }

    private Argument weights(Taps axis, boolean blend, Plan.Builder plan) {
        int taps = blend ? 2 : axis.width();
        return Tables.reals(
                plan, isDouble(), axis.outputs() * taps, i -> axis.roundedWeight(i / taps, i % taps, isDouble()));
    }

    private Struct geometry(int inner) {
        long planesPerPicture = in.channels().size() / inner;
        return new Struct("ResizeGeometry")
                .put("planes", in.batch().size() * planesPerPicture)
                .put("planes_per_picture", planesPerPicture)
                .put("inner", inner)
                .put("rows", rows.outputs())
                .put("elements", (long) columns.outputs() * inner)
                .put("in_picture", in.batch().stride())
                .put("in_channel", in.channels().stride())
                .put("in_column", in.columns().stride())
                .put("out_picture", out.batch().stride())
                .put("out_channel", out.channels().stride())
                .put("out_row", out.rows().stride())
                .put("out_column", out.columns().stride())
                .put("column_taps", columns.width())
                .put("row_taps", rows.width())
                .put("headroom", headroom());
    }
}
