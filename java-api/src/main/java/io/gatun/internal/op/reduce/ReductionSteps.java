package io.gatun.internal.op.reduce;

import io.gatun.internal.op.elementwise.Elementwise;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Dim;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import io.gatun.internal.plan.Struct;
import io.gatun.internal.plan.Variant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The launches of mean, length, normalise and pooling. A kernel reduces along one dimension, or over several short ones.
 * Where a vector has more, or where there are too few vectors to fill the device, the kernel leaves partial sums and a
 * second launch merges them; a normalise then takes a third to scale the elements. Every layout is read in place.
 */
final class ReductionSteps {
    /** An innermost dimension this long is worth following, even where another is longer. */
    private static final long LONG_RUN = 64;

    /** A run gets a partial sum of its own only if it is long, or this many times the size of that sum. */
    private static final long RUN_OVER_PARTIAL = 8;

    private static final int PARTIAL_REALS = 4;
    private static final int MERGE_GROUP = 256;
    private static final int GPU_PARTS_PER_ITEM = 4;
    private static final int CPU_PARTS_PER_ITEM = 1024;

    private ReductionSteps() {}

    static void add(Reduction reduction, Limits limits, Plan.Builder plan) {
        if (limits.cooperative() && TileLaunch.add(reduction, limits, plan)) {
            return;
        }
        List<Dim> spare = new ArrayList<>(reduction.reduced());
        boolean followsMemory = !spare.isEmpty()
                && spare.getFirst().in() == 1
                && spare.getFirst().size() >= LONG_RUN;
        Dim along = spare.isEmpty() ? Dim.SINGLE : spare.remove(followsMemory ? 0 : Dim.longest(spare));
        long partialBytes = (long) PARTIAL_REALS * reduction.real().byteSize();
        long shortest = Math.min(
                LONG_RUN,
                RUN_OVER_PARTIAL * partialBytes / reduction.in().type().byteSize());
        List<Dim> within = List.of(along);
        if (!spare.isEmpty() && along.size() < shortest) {
            within = reduction.reduced();
            spare.clear();
        }
        if (spare.isEmpty()) {
            StrandLaunch whole = new StrandLaunch(reduction, within, reduction.kept(), false, limits);
            if (whole.suffices()) {
                whole.add(reduction.out(), plan);
                return;
            }
        }
        split(reduction, within, spare, limits, plan);
    }

    private static void split(
            Reduction reduction, List<Dim> within, List<Dim> spare, Limits limits, Plan.Builder plan) {
        // Partial sums lie as [kept][spare][chunks]; the count of chunks does not depend on those strides.
        List<Dim> others = new ArrayList<>(spare);
        others.addAll(reduction.kept());
        long chunks = new StrandLaunch(reduction, within, others, true, limits).chunks();
        others = withDenseScratch(others, chunks);
        long parts = chunks * Dim.count(spare);
        long vectors = Dim.count(reduction.kept());
        Layout partialLayout = Layout.dense(reduction.real(), vectors, parts, PARTIAL_REALS);
        Argument.Scratch partials = plan.scratch(partialLayout.spanBytes());
        new StrandLaunch(reduction, within, others, true, limits)
                .add(KernelTensor.scratch(partials, partialLayout), plan);

        List<Dim> kept = others.subList(spare.size(), others.size());
        if (reduction.kind() != Reduction.Kind.NORMALIZE) {
            merge(reduction, partials, parts, kept, reduction.out(), limits, plan);
            return;
        }
        Layout factorLayout = Layout.dense(reduction.real(), 2, vectors);
        Argument.Scratch factors = plan.scratch(factorLayout.spanBytes());
        List<Dim> toFactors = new ArrayList<>();
        for (Dim dim : kept) {
            toFactors.add(dim.withOut(dim.scratch() / parts));
        }
        merge(reduction, partials, parts, toFactors, KernelTensor.scratch(factors, factorLayout), limits, plan);

        List<Dim> elements = withDenseScratch(reduction.kept(), 1);
        elements.addAll(reduction.reduced());
        Variant scaling = new Variant(limits, "elementwise/scale.cl", "elementwise_scale")
                .types(reduction.in().type(), reduction.out().type())
                .flag("SCALED", reduction.aux() != null);
        new Elementwise(reduction.in(), Objects.requireNonNullElse(reduction.aux(), reduction.in()), reduction.out())
                .launch(scaling, elements, List.of(factors, Argument.Value.ofLongs(vectors)), limits, plan);
    }

    private static void merge(
            Reduction reduction,
            Argument partials,
            long parts,
            List<Dim> kept,
            KernelTensor target,
            Limits limits,
            Plan.Builder plan) {
        boolean gpu = limits.cooperative();
        int group = limits.groupSize(MERGE_GROUP);
        long share = gpu
                ? Math.min(StrandLaunch.powerOfTwoFrom(Math.ceilDiv(parts, GPU_PARTS_PER_ITEM)), group)
                : Math.ceilDiv(CPU_PARTS_PER_ITEM, parts);
        long vectors = Dim.count(kept);
        Struct geometry = new Struct("MergeGeometry")
                .put("vectors", vectors)
                .put("parts", parts)
                .put("share", share)
                .put("walk", Dim.walk(kept));
        List<Argument> arguments = new ArrayList<>(List.of(partials));
        arguments.addAll(target.arguments());
        arguments.add(reduction.constants(plan));
        arguments.add(plan.value(geometry, false));
        reduction
                .variant(limits, gpu ? "merge_gpu" : "merge_cpu", false, reduction.real(), target.type())
                .launch(plan, Range.ofGroups(Math.ceilDiv(vectors, gpu ? group / share : share), group), arguments);
    }

    private static List<Dim> withDenseScratch(List<Dim> dims, long firstStride) {
        List<Dim> dense = new ArrayList<>();
        long stride = firstStride;
        for (Dim dim : dims) {
            dense.add(dim.withScratch(stride));
            stride *= dim.size();
        }
        return dense;
    }
}
