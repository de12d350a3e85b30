package io.gatun.ops;

import io.gatun.DType;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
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
record Reduction(
        Kind kind,
        Port in,
        @Nullable Port aux,
        Port out,
        List<Dim> kept,
        List<Dim> reduced,
        @Nullable Normalize options) {
    enum Kind {
        MEAN,
        LENGTH,
        NORMALIZE
    }

    /**
     * Sorts the input's axes into kept and reduced. The output's reduced axes may be absent, and {@code aux} lines up
     * with the input's first axes.
     */
    static Reduction of(Kind kind, Port in, @Nullable Port aux, Port out, int axes, @Nullable Normalize options) {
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
     * Starts a variant of a kernel that uses reduce.cl.
     *
     * @param partial whether it writes partial sums, which for a normalise are those of a length
     */
    Variant variant(Limits limits, boolean partial, DType outType, String file) {
        Kind computed = partial && kind == Kind.NORMALIZE ? Kind.LENGTH : kind;
        Variant variant = new Variant(limits, "reduce/" + file)
                .flag(computed.name(), true)
                .flag("COOPERATIVE", limits.cooperative())
                .flag("PARTIAL", partial)
                .flag("SCALED", computed == Kind.NORMALIZE && aux != null)
                .type("OUT", outType);
        if (aux != null && isMasked()) {
            variant.define("MASK", aux.type() == DType.U8 ? "uchar" : aux.type() == DType.I32 ? "int" : "long");
        }
        return variant;
    }

    /** {@code TENSOR_PARAMETERS} and {@code Constants} of reduce.cl, then {@code geometry}. */
    List<Argument> arguments(Port target, Argument geometry) {
        List<Argument> arguments = new ArrayList<>(in.arguments());
        arguments.addAll(target.arguments());
        arguments.addAll((aux == null ? in : aux).arguments());
        arguments.add(constants());
        arguments.add(geometry);
        return arguments;
    }

    Argument constants() {
        return constants(options, real(), Dim.count(reduced));
    }

    /** Epsilon is scaled here, in double, where it cannot be lost before it is brought into range. */
    static Argument constants(@Nullable Normalize options, DType real, long count) {
        double up = real == DType.F64 ? 0x1p600 : 0x1p90;
        double added = options == null ? 0 : options.added();
        double floor = options == null ? 0 : options.floor();
        return Argument.Value.ofReals(
                real == DType.F64,
                added,
                added * up * up,
                added / up / up,
                floor * floor,
                (floor * up) * (floor * up),
                (floor / up) * (floor / up),
                (double) count,
                0);
    }
}
