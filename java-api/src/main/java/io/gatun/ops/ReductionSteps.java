package io.gatun.ops;

import io.gatun.DType;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import java.util.ArrayList;
import java.util.List;

/**
 * The one planner of mean, length, normalise and pooling. A kernel reduces along one dimension. Where a vector has more,
 * or where there are too few vectors to fill the device, the kernel leaves partial sums and a second launch merges them;
 * a normalise then takes a third to scale the elements. Every layout is read in place.
 */
final class ReductionSteps {
    /** An innermost dimension this long is worth following, even where another is longer. */
    private static final long LONG_RUN = 64;

    private static final int MERGE_GROUP = 256;
    private static final int PARTS_PER_LANE = 4;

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
        if (spare.isEmpty()) {
            StrandLaunch whole = StrandLaunch.of(reduction, along, reduction.kept(), false, limits);
            if (whole.suffices()) {
                whole.add(reduction.out(), plan);
                return;
            }
        }
        split(reduction, along, spare, limits, plan);
    }

    private static void split(Reduction reduction, Dim along, List<Dim> spare, Limits limits, Plan.Builder plan) {
        // Partial sums lie as [kept][spare][chunks]; the count of chunks does not depend on those strides.
        List<Dim> others = new ArrayList<>(spare);
        others.addAll(reduction.kept());
        long chunks = StrandLaunch.of(reduction, along, others, true, limits).chunks();
        others = withDenseSlots(others, chunks);
        long parts = chunks * Dim.count(spare);
        long vectors = Dim.count(reduction.kept());
        Layout partialLayout = Layout.dense(reduction.real(), vectors, parts, 4);
        Argument.Scratch partials = plan.scratch(partialLayout.spanBytes());
        StrandLaunch.of(reduction, along, others, true, limits).add(Port.scratch(partials, partialLayout), plan);

        List<Dim> kept = others.subList(spare.size(), others.size());
        if (reduction.kind() != Reduction.Kind.NORMALIZE) {
            merge(reduction, partials, parts, kept, reduction.out(), limits, plan);
            return;
        }
        Layout factorLayout = Layout.dense(reduction.real(), 2, vectors);
        Argument.Scratch factors = plan.scratch(factorLayout.spanBytes());
        List<Dim> toFactors = new ArrayList<>();
        for (Dim dim : kept) {
            toFactors.add(dim.withOut(dim.slot() / parts));
        }
        merge(reduction, partials, parts, toFactors, Port.scratch(factors, factorLayout), limits, plan);

        List<Dim> elements = withDenseSlots(reduction.kept(), 1);
        elements.addAll(reduction.reduced());
        Variant scaling = Elementwise.variant(limits, "SCALE")
                .type("IN", reduction.in().type())
                .type("OUT", reduction.out().type())
                .type("FACTOR", reduction.real())
                .flag("SCALED", reduction.aux() != null);
        new Elementwise(reduction.in(), reduction.aux(), reduction.out())
                .launch(scaling, elements, factors, vectors, limits, plan);
    }

    private static void merge(
            Reduction reduction,
            Argument partials,
            long parts,
            List<Dim> kept,
            Port target,
            Limits limits,
            Plan.Builder plan) {
        int group = limits.cooperative() ? limits.groupSize(MERGE_GROUP) : 1;
        long lanes = Math.min(StrandLaunch.powerOfTwoFrom(Math.ceilDiv(parts, PARTS_PER_LANE)), group);
        long vectors = Dim.count(kept);
        DType real = reduction.real();
        Variant variant = reduction
                .variant(limits, false, target.type(), "merge.cl")
                .type("IN", real)
                .flag("ROWS", true)
                .flag("ALIGNED", false)
                .define("V", 2)
                .define("GROUP", group);
        List<Argument> arguments = new ArrayList<>(List.of(partials));
        arguments.addAll(target.arguments());
        arguments.add(reduction.constants());
        arguments.add(new Struct().longs(vectors, parts, lanes).walk(kept).value(false));
        plan.launch(
                variant.kernel("reduce_merge"), Range.ofGroups(Math.ceilDiv(vectors * lanes, group), group), arguments);
    }

    private static List<Dim> withDenseSlots(List<Dim> dims, long firstStride) {
        List<Dim> slotted = new ArrayList<>();
        long stride = firstStride;
        for (Dim dim : dims) {
            slotted.add(dim.withSlot(stride));
            stride *= dim.size();
        }
        return slotted;
    }
}
