package io.gatun.internal.plan;

import io.gatun.DType;

/**
 * A dimension cut into packs of {@code width} elements, as {@code lib/walk.cl} describes.
 *
 * @param step the strides from one pack to the next
 * @param gap the strides from one element of a pack to the next
 */
public record PackedAxis(
        int width, boolean aligned, long packs, long longPacks, long longCount, long shortCount, Dim step, Dim gap) {
    public static final int CPU_WIDTH = 8;
    public static final int SPLAT_AUX = 2;

    /** The elements in one aligned load or store, of whichever type is wider. */
    public static int alignedWidth(DType in, DType out) {
        return Math.min(Layout.ALIGNMENT / Math.max(in.byteSize(), out.byteSize()), CPU_WIDTH);
    }

    public static PackedAxis ofNeighbours(Dim dim, int width, boolean aligned) {
        long size = dim.size();
        return new PackedAxis(
                width, aligned, Math.ceilDiv(size, width), size / width, width, size % width, dim.times(width), dim);
    }

    public static PackedAxis spread(Dim dim, int width) {
        long packs = Math.ceilDiv(dim.size(), width);
        long count = dim.size() / Math.max(packs, 1);
        return new PackedAxis(width, false, packs, dim.size() - count * packs, count + 1, count, dim, dim.times(packs));
    }

    /** The bits of {@code SPLAT}. */
    public int splat() {
        return (gap.in() == 0 ? 1 : 0) | (gap.aux() == 0 ? SPLAT_AUX : 0) | (gap.scratch() == 0 ? 4 : 0);
    }

    public Struct struct() {
        return new Struct("PackedAxis")
                .put("packs", packs)
                .put("long_packs", longPacks)
                .put("long_count", longCount)
                .put("short_count", shortCount)
                .put("step", step.offsets())
                .put("gap", gap.offsets());
    }
}
