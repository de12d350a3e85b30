package io.gatun.internal.op.reduce;

import io.gatun.internal.plan.Dim;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import io.gatun.internal.plan.Struct;
import java.util.List;

/** Plans {@code tile.cl}, for dense vectors too short for several work-items to share. */
final class TileLaunch {
    private static final int GROUP = 256;
    private static final int TILE_BYTES_PER_ITEM = 64;
    private static final long MAX_LENGTH = 128;

    /** From this many vectors side by side, work-items that take columns already read whole cache lines. */
    private static final long WIDE = 32;

    private static final long MAX_CONSTANT_LENGTH = 4;
    private static final long MAX_BLOCK = 2047;

    private TileLaunch() {}

    /** Adds the launch and returns true, if the reduction suits this kernel. */
    static boolean add(Reduction reduction, Limits limits, Plan.Builder plan) {
        List<Dim> kept = reduction.kept();
        if (reduction.reduced().size() > 1 || kept.size() > 2 || reduction.isMasked()) {
            return false;
        }
        Dim along =
                reduction.reduced().isEmpty() ? Dim.SINGLE : reduction.reduced().getFirst();
        boolean hasInner = !kept.isEmpty() && kept.getFirst().in() < along.in();
        if (kept.size() == 2 && !hasInner) {
            return false;
        }
        Dim inner = hasInner ? kept.getFirst() : Dim.SINGLE;
        Dim outer = kept.size() > (hasInner ? 1 : 0) ? kept.getLast() : Dim.SINGLE;
        long block = along.size() * inner.size();
        boolean normalizes = reduction.kind() == Reduction.Kind.NORMALIZE;
        boolean dense = steps(inner, 1, 1)
                && steps(along, inner.size(), normalizes ? inner.size() : 0)
                && steps(outer, block, normalizes ? block : inner.size());

        int group = limits.groupSize(GROUP);
        int loads = TILE_BYTES_PER_ITEM / reduction.real().byteSize();
        boolean padded = block % 4 == 0;
        long blocksPerGroup = (long) group * loads / (padded ? block + 1 : block);
        // Rows that wide loads can read are better shared sooner.
        boolean wideLoads = along.size() % 4 == 0 && reduction.in().layout().aligned();
        long longest = wideLoads ? MAX_LENGTH : 2 * MAX_LENGTH;
        boolean small = block > 0 && along.size() <= longest && inner.size() < WIDE && block <= MAX_BLOCK;
        if (!dense || !small || blocksPerGroup == 0 || (long) group * TILE_BYTES_PER_ITEM > limits.localBytes()) {
            return false;
        }
        Struct geometry = new Struct("TileGeometry")
                .put("blocks", outer.size())
                .put("blocks_per_group", blocksPerGroup)
                .put("length", along.size())
                .put("inner", inner.size())
                .put("block_magic", magic(block))
                .put("inner_magic", magic(inner.size()))
                .put("aux_block", outer.aux())
                .put("aux_step", along.aux())
                .put("aux_inner", inner.aux());
        reduction
                .variant(
                        limits,
                        "tile",
                        false,
                        reduction.in().type(),
                        reduction.out().type())
                .flag("SCALED", reduction.aux() != null)
                .flag("PADDED", padded)
                .flag("INTERLEAVED", hasInner)
                .define("ROW_LENGTH", !hasInner && along.size() <= MAX_CONSTANT_LENGTH ? along.size() : 0)
                .define("LOADS", loads)
                .launch(
                        plan,
                        Range.ofGroups(Math.ceilDiv(outer.size(), blocksPerGroup), group),
                        reduction.arguments(reduction.out(), plan.value(geometry, false), plan));
        return true;
    }

    private static boolean steps(Dim dim, long in, long out) {
        return dim.size() == 1 || (dim.in() == in && dim.out() == out);
    }

    /** The high word of its product with an index in the tile is that index over the divisor. */
    private static long magic(long divisor) {
        return Math.ceilDiv(1L << 32, divisor);
    }
}
