package io.gatun.ops;

import io.gatun.DType;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import java.util.List;

/** Plans one launch of a kernel built on strands.cl, which reduces along one dimension with any strides. */
final class StrandLaunch {
    /** The packs that a work-item sums at a time, and that a normalise on a GPU can hold in registers. */
    private static final int BLOCK = 8;

    /** A GPU's long loops do better with fewer registers, and a CPU's columns with less of its first cache. */
    private static final int SMALL_BLOCK = 4;

    private static final int GPU_PACKS_PER_LANE = 16;

    private static final int GPU_GROUP = 256;
    private static final int GPU_MAX_GROUP = 1024;
    private static final int GPU_SPREAD_WIDTH = 4;
    private static final int GPU_GROUPS_PER_UNIT = 16;
    private static final int GPU_MAX_CHUNKS = 65535;

    /** The packs side by side that make a group's reads long enough; a normalise gives some up to hold its vectors. */
    private static final int GPU_ACROSS = 32;

    private static final int GPU_NORMALIZE_ACROSS = 16;

    private static final long CPU_ELEMENTS_PER_ITEM = 1 << 15;
    private static final long CPU_ITEMS_PER_UNIT = 8;
    private static final long CPU_UNCACHED_BYTES = 16 << 20;
    private static final long CPU_TILE_PACKS = 256;
    private static final long CPU_MAX_SHUFFLED_LENGTH = 4;

    /** A normalise reads its tile twice, so the tile should stay in the cache. */
    private static final long CPU_NORMALIZE_TILE_BYTES = 4 << 20;

    private final Reduction reduction;
    private final Limits limits;
    private final boolean partial;
    private final boolean normalizes;
    private final Dim along;

    /** Whether packs lie along the vectors, rather than across them. */
    private final boolean rows;

    private final List<Dim> walk;
    private final PackedAxis axis;

    /** Along one vector; a pack of columns takes one element of each. */
    private final long packs;

    private int group = 1;
    private long lanes = 1;
    private long tilePacks = 1;
    private long unitsPerGroup;
    private long chunkPacks;

    private StrandLaunch(Reduction reduction, Dim along, List<Dim> others, boolean partial, Limits limits) {
        this.reduction = reduction;
        this.limits = limits;
        this.partial = partial;
        this.along = along;
        normalizes = !partial && reduction.kind() == Reduction.Kind.NORMALIZE;
        walk = Dim.sorted(others, false);
        rows = !reduction.isMasked() && suitsRows();
        Dim packed = rows ? along : takeColumns();
        axis = limits.cooperative() ? gpuAxis(packed) : PackedAxis.ofNeighbours(packed, PackedAxis.CPU_WIDTH, false);
        packs = rows ? axis.packs() : along.size();
        if (limits.cooperative()) {
            shareOnGpu();
        } else {
            shareOnCpu();
        }
    }

    /**
     * Chooses how to share out the work.
     *
     * @param others the dimensions that tell this launch's vectors apart
     * @param partial whether to write partial sums; without, the launch is usable only if it {@link #suffices}
     */
    static StrandLaunch of(Reduction reduction, Dim along, List<Dim> others, boolean partial, Limits limits) {
        return new StrandLaunch(reduction, along, others, partial, limits);
    }

    static long powerOfTwoFrom(long value) {
        return value <= 1 ? 1 : Long.highestOneBit(value - 1) << 1;
    }

    /** Whether this launch can do the whole job, and better than a split would. */
    boolean suffices() {
        // Unaligned stores leave sectors part-filled, which costs more than a split if they are narrow or come late.
        boolean costly = packs > lanes * BLOCK || (axis.packs() < BLOCK && packs > BLOCK * BLOCK);
        boolean scatters = limits.cooperative() && normalizes && !rows && !axis.aligned() && costly;
        return chunks() == 1 && !scatters;
    }

    long chunks() {
        return Math.max(Math.ceilDiv(packs, chunkPacks), 1);
    }

    void add(Port target, Plan.Builder plan) {
        String name = limits.cooperative() ? "reduce_gpu" : rows ? "reduce_rows_cpu" : "reduce_columns_cpu";
        String file = name.substring("reduce_".length()) + ".cl";
        boolean narrow = Port.allowNarrowIndex(limits, reduction.in(), reduction.aux(), target);
        boolean loops = !normalizes || packs > lanes * BLOCK;
        Variant variant = axis.define(reduction.variant(limits, partial, target.type(), file))
                .type("IN", reduction.in().type())
                .flag("NARROW_INDEX", narrow)
                .flag("ROWS", rows)
                .flag("SCALE_IS_SPLAT", normalizes && axis.gap().aux() == 0)
                .define("BLOCK", (limits.cooperative() ? loops : !rows) ? SMALL_BLOCK : BLOCK);
        if (limits.cooperative()) {
            variant.define("GROUP", group).flag("LONG_STRANDS", loops);
        } else if (!rows
                && !reduction.isMasked()
                && along.in() == 1
                && axis.gap().in() == packs
                && packs <= CPU_MAX_SHUFFLED_LENGTH) {
            variant.define("ROW_LENGTH", packs);
        } else if (!rows && normalizes) {
            variant.flag("LARGE", target.layout().spanBytes() >= CPU_UNCACHED_BYTES);
        }
        boolean stepsByPack = rows && axis.aligned();
        long chunkSteps = rows && !stepsByPack ? chunkPacks * axis.width() : chunkPacks;
        Argument geometry = new Struct()
                .longs(units(), stepsByPack ? packs : along.size(), chunkSteps)
                .longs(unitsPerRow(), tilePacks, unitsPerGroup, lanes)
                .streams(stepsByPack ? axis.step() : along)
                .axis(axis)
                .walk(walk)
                .value(narrow);
        plan.launch(
                variant.kernel(name),
                new Range(2, groups() * group, chunks(), 1, group, 1, 1),
                reduction.arguments(target, geometry));
    }

    private boolean suitsRows() {
        if (limits.cooperative()) {
            return walk.isEmpty() || (along.in() < walk.getFirst().in() && along.size() > BLOCK);
        }
        return along.in() == 1 && along.size() >= PackedAxis.CPU_WIDTH;
    }

    /** Takes the innermost dimension, but under a mask only one along which the mask is constant. */
    private Dim takeColumns() {
        for (int i = 0; i < walk.size(); i++) {
            if (!reduction.isMasked() || walk.get(i).aux() == 0) {
                return walk.remove(i);
            }
        }
        return Dim.SINGLE;
    }

    private PackedAxis gpuAxis(Dim packed) {
        Port in = reduction.in();
        Port out = reduction.out();
        boolean writesPacks = normalizes || (!partial && !rows);
        // Every stride that must be a whole number of packs, in one word.
        long strides = packed.size();
        for (Dim dim : walk) {
            strides |= dim.in() | (writesPacks ? dim.out() : 0);
        }
        if (!rows) {
            strides |= along.in() | (writesPacks ? along.out() : 0);
        }
        int widest = PackedAxis.alignedWidth(in.type(), writesPacks ? out.type() : in.type());
        int width = (int) Long.lowestOneBit(strides | widest);
        int spreadWidth = in.type() == DType.F64 ? 2 : GPU_SPREAD_WIDTH;
        boolean aligned = width >= Math.min(spreadWidth, widest)
                && packed.in() == 1
                && in.layout().aligned()
                && (!writesPacks || (packed.out() == 1 && out.layout().aligned()));
        return aligned ? PackedAxis.ofNeighbours(packed, width, true) : PackedAxis.spread(packed, spreadWidth);
    }

    private void shareOnGpu() {
        long sumBytes = (rows ? 1L : axis.width()) * reduction.real().byteSize();
        int usual = limits.groupSize((int) Math.min(GPU_GROUP, limits.localBytes() / 2 / sumBytes));
        int largest = normalizes
                ? limits.groupSize((int) Math.min(GPU_MAX_GROUP, limits.localBytes() / 2 / sumBytes))
                : usual;
        long wantedAcross =
                normalizes ? (axis.aligned() ? GPU_NORMALIZE_ACROSS : 2L * GPU_NORMALIZE_ACROSS) : GPU_ACROSS;
        long across = rows ? 1 : Math.min(powerOfTwoFrom(Math.min(axis.packs(), wantedAcross)), usual);
        long wantedItems = (long) limits.computeUnits() * GPU_GROUPS_PER_UNIT * usual;
        // Long strands spread a work-item's fixed costs, as long as there are enough to fill the device.
        long perLane = Math.clamp(units() * packs / wantedItems, SMALL_BLOCK, normalizes ? BLOCK : GPU_PACKS_PER_LANE);
        lanes = powerOfTwoFrom(Math.ceilDiv(packs, normalizes && packs > perLane * usual / across ? BLOCK : perLane));
        if (rows) {
            // Fewer lanes than this would read less than a sector of memory from each row.
            lanes = Math.max(lanes, Math.min(axis.aligned() ? 4 : 8, powerOfTwoFrom(packs)));
        }
        lanes = Math.min(lanes, largest / across);
        group = (int) Math.max(usual, lanes * across);
        unitsPerGroup = group / lanes;
        if (!rows && axis.packs() < unitsPerGroup) {
            unitsPerGroup -= unitsPerGroup % axis.packs();
        }
        // One launch of half as many groups beats the two or three of a split.
        long wantedGroups = wantedItems / group;
        boolean enough = groups() * 2 >= wantedGroups || (!partial && packs <= 4 * lanes * BLOCK);
        cutIntoChunks(enough ? 1 : Math.min(Math.ceilDiv(wantedGroups, groups()), GPU_MAX_CHUNKS), lanes * BLOCK);
    }

    private void shareOnCpu() {
        if (!rows) {
            long packBytes =
                    Math.max(packs, 1) * axis.width() * reduction.in().type().byteSize();
            long widest =
                    normalizes ? Math.clamp(CPU_NORMALIZE_TILE_BYTES / packBytes, 8, CPU_TILE_PACKS) : CPU_TILE_PACKS;
            tilePacks = Math.ceilDiv(axis.packs(), Math.ceilDiv(axis.packs(), widest));
        }
        long stepElements = tilePacks * axis.width();
        unitsPerGroup = Math.max(CPU_ELEMENTS_PER_ITEM / Math.max(packs * stepElements, 1), 1);
        long wantedItems = limits.computeUnits() * CPU_ITEMS_PER_UNIT;
        boolean enough = groups() >= (normalizes ? limits.computeUnits() : wantedItems);
        long leastPacks = Math.ceilDiv(4 * CPU_ELEMENTS_PER_ITEM, stepElements * 2 * BLOCK) * 2 * BLOCK;
        cutIntoChunks(enough ? 1 : Math.ceilDiv(wantedItems, groups()), leastPacks);
    }

    private void cutIntoChunks(long wanted, long multiple) {
        chunkPacks = Math.max(Math.ceilDiv(Math.ceilDiv(packs, wanted), multiple), 1) * multiple;
    }

    private long unitsPerRow() {
        return rows ? 1 : Math.ceilDiv(axis.packs(), tilePacks);
    }

    private long units() {
        return unitsPerRow() * Dim.count(walk);
    }

    private long groups() {
        return Math.ceilDiv(units(), unitsPerGroup);
    }
}
