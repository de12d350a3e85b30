package io.gatun.internal.op.resize;

import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Variant;

/** A resize as the planes, rows and elements that {@code taps.cl} explains, on one device. */
final class ResizeShape {
    private static final int GROUPS_PER_UNIT = 8;

    /** Beyond this many weights in an interleaved row, channels are taken as planes, which share one row's table. */
    private static final long MAX_INTERLEAVED_WEIGHTS = 1 << 22;

    final ResizeParameters parameters;
    final Limits limits;
    final UsedRows used;
    final boolean isDouble;
    final boolean blend;
    final int realBytes;
    final long localReals;
    final int inner;
    final int elements;
    final long planes;

    ResizeShape(ResizeParameters parameters, Limits limits) {
        this.parameters = parameters;
        this.limits = limits;
        used = new UsedRows(parameters.rows());
        isDouble = parameters.isDouble();
        blend = parameters.isBlend();
        realBytes = isDouble ? Double.BYTES : Float.BYTES;
        // Some drivers keep a little of the local memory for themselves.
        localReals = limits.localBytes() * 15 / 16 / realBytes;
        Pictures out = parameters.out();
        int columns = parameters.columns().outputs();
        long channels = out.channels().size();
        long longestRow = limits.cooperative() ? 1 << 30 : MAX_INTERLEAVED_WEIGHTS / columnWeights();
        boolean interleaved =
                (out.channels().stride() < out.columns().stride() || columns == 1) && channels * columns <= longestRow;
        inner = interleaved ? (int) channels : 1;
        elements = columns * inner;
        planes = out.batch().size() * channels / inner;
    }

    int columnWeights() {
        return blend ? 2 : parameters.columns().width();
    }

    /** The distance from the first element of a row of the input or the output to its last. */
    long rowReach(Pictures pictures) {
        return pictures.columns().reach() + (inner - 1) * pictures.channels().stride();
    }

    boolean isRowDense() {
        Pictures out = parameters.out();
        return (inner == 1 || out.channels().stride() == 1)
                && (out.columns().size() == 1 || out.columns().stride() == inner);
    }

    /** Returns the tallest band that gives every compute unit several groups. Tall bands repeat the least work. */
    int bandRowsToFill(long groupsPerBand) {
        int rows = parameters.rows().outputs();
        long bands = Math.ceilDiv((long) limits.computeUnits() * GROUPS_PER_UNIT, groupsPerBand);
        return (int) Math.max(Math.ceilDiv(rows, bands), Math.min(rows, 4));
    }

    /** Starts a variant of the kernel {@code resize_NAME} in {@code NAME.cl}. */
    Variant variant(String name) {
        return new Variant(limits, "resize/" + name + ".cl", "resize_" + name)
                .types(parameters.source().type(), parameters.target().type());
    }
}
