package io.gatun.internal.op.reduce;

import static io.gatun.internal.plan.Tables.bitsOf;

import io.gatun.DType;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Dim;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Struct;
import io.gatun.internal.plan.Variant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A mean, length or normalise of some tensors, before any kernel is chosen.
 *
 * @param aux the scale of a normalise, or the mask of a mean
 * @param kept the merged dimensions that tell vectors apart, innermost first
 * @param reduced the merged dimensions within a vector, innermost first
 * @param options the epsilon, for a normalise
 */
public record Reduction(
        Kind kind,
        KernelTensor in,
        @Nullable KernelTensor aux,
        KernelTensor out,
        List<Dim> kept,
        List<Dim> reduced,
        @Nullable NormalizePlanner options) {
    /** Named as in {@code sums.cl}. */
    public enum Kind {
        MEAN,
        LENGTH,
        NORMALIZE
    }

    /**
     * Sorts the input's axes into kept and reduced. The output's reduced axes may be absent, and {@code aux} lines up
     * with the input's first axes.
     */
    static Reduction of(
            Kind kind,
            KernelTensor in,
            @Nullable KernelTensor aux,
            KernelTensor out,
            int axes,
            @Nullable NormalizePlanner options) {
        Layout x = in.layout();
        List<Dim> kept = new ArrayList<>();
        List<Dim> reduced = new ArrayList<>();
        int outAxis = 0;
        for (int axis = 0; axis < x.rank(); axis++) {
            boolean isReduced = (axes & (1 << axis)) != 0;
            int outRank = out.layout().rank();
            long outStride = isReduced && outRank < x.rank() ? 0 : out.broadcastStride(outAxis++, outRank);
            int auxRank = aux == null ? 0 : aux.layout().rank();
            long auxStride = aux != null && axis < auxRank ? aux.broadcastStride(axis, auxRank) : 0;
            long inStride = x.count() == 0 ? 0 : in.broadcastStride(axis, x.rank());
            (isReduced ? reduced : kept).add(new Dim(x.size(axis), inStride, outStride, auxStride, 0));
        }
        List<Dim> within = x.count() == 0 ? List.of(Dim.SINGLE.withSize(0)) : Dim.merge(reduced, false);
        return new Reduction(kind, in, aux, out, Dim.merge(kept, false), within, options);
    }

    /** The type that arithmetic is done in. */
    DType real() {
        return in.type() == DType.F64 ? DType.F64 : DType.F32;
    }

    boolean isMasked() {
        return kind == Kind.MEAN && aux != null;
    }

    /**
     * Starts a variant of the kernel {@code reduce_NAME} in {@code NAME.cl}.
     *
     * @param partial whether it writes partial sums, which for a normalise are those of a length
     */
    Variant variant(Limits limits, String name, boolean partial, DType inType, DType outType) {
        int maskBytes = aux != null && isMasked() ? aux.type().byteSize() : 0;
        return new Variant(limits, "reduce/" + name + ".cl", "reduce_" + name)
                .define("KIND", partial && kind == Kind.NORMALIZE ? Kind.LENGTH : kind)
                .types(inType, outType)
                .define("MASK", limits.cooperative() ? maskBytes : Math.min(maskBytes, 1));
    }

    /** {@code TENSOR_PARAMETERS} and {@code Constants} of {@code sums.cl}, then {@code geometry}. */
    List<Argument> arguments(KernelTensor target, Argument geometry, Plan.Builder plan) {
        List<Argument> arguments = new ArrayList<>(in.arguments());
        arguments.addAll(target.arguments());
        arguments.addAll((aux == null ? in : aux).arguments());
        arguments.add(constants(plan));
        arguments.add(geometry);
        return arguments;
    }

    Argument constants(Plan.Builder plan) {
        return constants(options, real() == DType.F64, Dim.count(reduced), plan);
    }

    /** Epsilon is scaled here, in double, where it cannot be lost before it is brought into range. */
    public static Argument constants(
            @Nullable NormalizePlanner options, boolean isDouble, long count, Plan.Builder plan) {
        double up = isDouble ? 0x1p600 : 0x1p90;
        double added = options == null ? 0 : options.added();
        double floor = options == null ? 0 : options.floor();
        Struct constants = new Struct("Constants")
                .put("add", bitsOf(added, isDouble))
                .put("add_up", bitsOf(added * up * up, isDouble))
                .put("add_down", bitsOf(added / up / up, isDouble))
                .put("floor", bitsOf(floor * floor, isDouble))
                .put("floor_up", bitsOf((floor * up) * (floor * up), isDouble))
                .put("floor_down", bitsOf((floor / up) * (floor / up), isDouble))
                .put("count", bitsOf((double) count, isDouble))
                .put("zero", 0);
        return plan.value(constants, !isDouble);
    }
}
