package io.gatun.internal.op.resize;

import io.gatun.DType;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Dim;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import io.gatun.internal.plan.Struct;
import io.gatun.internal.plan.Tables;
import io.gatun.internal.plan.Variant;
import java.util.ArrayList;
import java.util.List;

/** Plans a resize as one launch of {@code pass.cl} for each axis, in the order that costs less. */
record AxisPasses(ResizeParameters resize, Limits limits, Plan.Builder plan) {
    private static final int GROUP_SIZE = 64;

    /** The most lanes in a pack. */
    private static final int PACK = 8;

    /** The lanes of a work-item, which are {@code PACKS * V}. */
    private static final int GPU_LANES = 4;

    private static final int CPU_LANES = 64;

    /** With fewer taps, adding up a group's shares would take longer than summing them. */
    private static final int MIN_SHARED_TAPS = 64;

    void add() {
        Taps rows = resize.rows();
        Taps columns = resize.columns();
        Pictures in = resize.in();
        // A tap costs about half as much along the outer axis, where neighbouring lanes are neighbours in memory.
        double acrossCost = in.columns().stride() < in.rows().stride() ? 2 : 0.5;
        if (acrossCost * work(columns, rows) <= work(rows, columns)) {
            addAcrossFirst(in, resize.out(), rows, columns);
        } else {
            addAcrossFirst(in.transposed(), resize.out().transposed(), columns, rows);
        }
    }

    private static double work(Taps first, Taps second) {
        return first.outputs()
                * ((double) whole(second).span(0) * first.width() + (double) second.outputs() * second.width());
    }

    private static Bands whole(Taps axis) {
        return new Bands(axis.outputs(), axis::first, axis.width(), axis.outputs());
    }

    private void addAcrossFirst(Pictures in, Pictures out, Taps down, Taps across) {
        int top = whole(down).lowest(0);
        List<Dim> dims = List.of(
                dim(in.batch().size(), in.batch(), out.batch()),
                dim(in.channels().size(), in.channels(), out.channels()),
                dim(whole(down).span(0), in.rows(), out.rows()),
                dim(across.outputs(), in.columns(), out.columns()));
        List<Dim> toScratch = new ArrayList<>();
        List<Dim> fromScratch = new ArrayList<>();
        for (int index = 0; index < dims.size(); index++) {
            Dim dim = dims.get(index);
            long stride = scratchStride(dims, index);
            toScratch.add(dim.withOut(stride));
            fromScratch.add(new Dim(dim.size(), stride, dim.out(), 0, 0));
        }
        KernelTensor scratch =
                KernelTensor.scratch(plan, Layout.dense(resize.isDouble() ? DType.F64 : DType.F32, Dim.count(dims)));
        int headroom = resize.headroom();
        Dim columns = toScratch.remove(3);
        Dim rows = fromScratch.remove(2);
        addPass(
                resize.source(),
                scratch,
                across,
                columns,
                toScratch,
                top * in.rows().stride(),
                -headroom);
        addPass(scratch, resize.target(), down, rows, fromScratch, -top * rows.in(), headroom);
    }

    private static Dim dim(long size, Pictures.Axis in, Pictures.Axis out) {
        return new Dim(size, in.stride(), out.stride(), 0, 0);
    }

    /** Scratch memory is dense, with its dimensions in the input's order. */
    private static long scratchStride(List<Dim> dims, int index) {
        long stride = 1;
        for (int other = 0; other < dims.size(); other++) {
            int order = Long.compare(dims.get(other).in(), dims.get(index).in());
            stride *=
                    order < 0 || (order == 0 && other > index) ? dims.get(other).size() : 1;
        }
        return stride;
    }

    /** The pass multiplies by two to the power {@code exponent}: its weights if that is negative, or else its sums. */
    private void addPass(
            KernelTensor from, KernelTensor to, Taps taps, Dim axis, List<Dim> kept, long start, int exponent) {
        List<Dim> others = Dim.merge(kept, false);
        while (others.size() < 3) {
            others.add(Dim.SINGLE);
        }
        boolean innermostFills = others.getFirst().size() >= PACK;
        boolean alongTaps = taps.width() >= MIN_SHARED_TAPS
                && (!innermostFills || axis.in() < others.getFirst().in());
        Dim lanes = others.remove(alongTaps || innermostFills ? 0 : Dim.longest(others));
        int pitch = Math.ceilDiv(taps.width(), PACK) * PACK;
        Struct pass = new Struct("AxisPass")
                .put("axis", stride(axis.withSize(taps.outputs())))
                .put("lanes", stride(lanes))
                .put("middle", stride(others.getFirst()))
                .put("outer", stride(others.getLast()))
                .put("in_start", start)
                .put("taps", taps.width())
                .put("pitch", pitch)
                .put("along_taps", alongTaps ? 1 : 0)
                .put("headroom", Math.max(exponent, 0));
        int groupSize = limits.groupSize(GROUP_SIZE);
        List<Argument> arguments = new ArrayList<>(from.arguments());
        arguments.addAll(to.arguments());
        arguments.addAll(List.of(
                plan.value(pass, false),
                Tables.ints(plan, taps.outputs(), taps::first),
                Tables.reals(
                        plan,
                        resize.isDouble(),
                        taps.outputs() * pitch,
                        i -> Math.scalb(taps.weight(i / pitch, i % pitch), Math.min(exponent, 0))),
                new Argument.Local(2L * groupSize * Double.BYTES)));
        long lines = taps.outputs() * Dim.count(others);
        long groups = alongTaps
                ? lines * lanes.size()
                : Math.ceilDiv(
                        lines * Math.ceilDiv(lanes.size(), limits.cooperative() ? GPU_LANES : CPU_LANES), groupSize);
        new Variant(limits, "resize/pass.cl", "resize_pass")
                .types(from.type(), to.type())
                .launch(plan, Range.ofGroups(groups, groupSize), arguments);
    }

    private static Struct stride(Dim dim) {
        return new Struct("Stride").put("size", dim.size()).put("in", dim.in()).put("out", dim.out());
    }
}
