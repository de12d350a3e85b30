package io.gatun.ops;

import io.gatun.DType;
import io.gatun.internal.plan.Layout;

/**
 * A dimension cut into packs of {@code width} elements, as packs.cl describes.
 *
 * @param step the strides from one pack to the next
 * @param gap the strides from one element of a pack to the next
 */
record PackedAxis(
        int width, boolean aligned, long packs, long longPacks, long longCount, long shortCount, Dim step, Dim gap) {
    static final int CPU_WIDTH = 8;

    /** The elements in one aligned load or store, of whichever type is wider. */
    static int alignedWidth(DType in, DType out) {
        return Math.min(Layout.ALIGNMENT / Math.max(in.byteSize(), out.byteSize()), CPU_WIDTH);
    }

    static PackedAxis ofNeighbours(Dim dim, int width, boolean aligned) {
        long size = dim.size();
        return new PackedAxis(
                width, aligned, Math.ceilDiv(size, width), size / width, width, size % width, dim.times(width), dim);
    }

    static PackedAxis spread(Dim dim, int width) {
        long packs = Math.ceilDiv(dim.size(), width);
        long count = dim.size() / Math.max(packs, 1);
        return new PackedAxis(width, false, packs, dim.size() - count * packs, count + 1, count, dim, dim.times(packs));
    }

    Variant define(Variant variant) {
        return variant.define("V", width).flag("ALIGNED", aligned);
    }
}
