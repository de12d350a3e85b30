package io.gatun.internal.op.reduce;

import io.gatun.DType;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Dim;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.PackedAxis;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import io.gatun.internal.plan.Struct;
import io.gatun.internal.plan.Variant;
import java.util.ArrayList;
import java.util.List;

/** Plans one launch of a kernel built on {@code strands.cl}, which explains strands, units and chunks. */
final class StrandLaunch {
    /** The packs that a GPU's work-item holds in registers, as in {@code gpu.cl}. */
    private static final int BLOCK = 8;

    private static final int GPU_LEAST_PACKS_PER_ITEM = 4;
    private static final int GPU_PACKS_PER_ITEM = 16;

    private static final int GPU_GROUP = 256;

    /** For aligned rows that are normalised. Small groups wait less at their barriers, while they hold their rows. */
    private static final int GPU_NORMALIZE_GROUP = 64;

    private static final int GPU_MAX_GROUP = 1024;
    private static final int GPU_SPREAD_WIDTH = 4;
    private static final int GPU_GROUPS_PER_UNIT = 16;
    private static final int GPU_MAX_CHUNKS = 65535;

    /** A split has no more groups than run at once, which also leaves few sums to merge. */
    private static final int GPU_SPLIT_GROUPS_PER_UNIT = 4;

    /** The packs side by side that make a group's reads long enough; a normalise gives some up to hold its vectors. */
    private static final int GPU_ACROSS = 32;

    private static final int GPU_NORMALIZE_ACROSS = 16;

    private static final long CPU_ELEMENTS_PER_ITEM = 1 << 15;
    private static final long CPU_ITEMS_PER_UNIT = 2;
    private static final long CPU_TILE_PACKS = 256;
    private static final long CPU_LEAST_TILE_PACKS = 8;
    private static final long CPU_MAX_SHUFFLED_LENGTH = 4;

    /** Work in fewer pieces is cut into twice as many. Cuts change a sum's bits, so they ignore the count of cores. */
    private static final long CPU_ENOUGH_PIECES = 16;

    /** A normalise reads its tile twice, so the tile should stay in the cache. */
    private static final long CPU_NORMALIZE_TILE_BYTES = 4 << 20;

    /** Where its output passes the cache, a work-item fetches each tile while it writes the one before. */
    private static final long CPU_STREAMED_TILE_BYTES = 768 << 10;

    private static final long CPU_STREAMED_TILES = 8;

    /** Shorter rows have too many partly written cache lines. */
    private static final long CPU_LEAST_STREAMED_PACKS = 48;

    private final Reduction reduction;
    private final Limits limits;
    private final boolean partial;
    private final boolean normalizes;
    private final List<Dim> within;

    /** Whether a vector spans several dimensions; {@link #along} then has only their count of elements. */
    private final boolean nested;

    private final Dim along;

    /** Whether packs lie along the vectors, rather than across them. */
    private final boolean rows;

    private final List<Dim> walk;
    private final PackedAxis axis;

    /** Along one vector; a pack of columns takes one element of each. */
    private final long packs;

    private int group = 1;
    private long team = 1;
    private long tilePacks = 1;
    private long unitsPerGroup;
    private long chunkPacks;

    /**
     * Chooses how to share out the work.
     *
     * @param within the dimensions that this launch reduces
     * @param others those that tell its vectors apart
     * @param partial whether to write partial sums; without, the launch is usable only if it {@link #suffices}
     */
    StrandLaunch(Reduction reduction, List<Dim> within, List<Dim> others, boolean partial, Limits limits) {
        this.reduction = reduction;
        this.limits = limits;
        this.partial = partial;
        this.within = within;
        nested = within.size() > 1;
        along = nested ? Dim.SINGLE.withSize(Dim.count(within)) : within.getFirst();
        normalizes = !partial && reduction.kind() == Reduction.Kind.NORMALIZE;
        walk = Dim.sorted(others, false);
        rows = !nested && !reduction.isMasked() && suitsRows();
        Dim packed = rows ? along : takeColumns();
        axis = limits.cooperative() ? gpuAxis(packed) : PackedAxis.ofNeighbours(packed, PackedAxis.CPU_WIDTH, false);
        packs = rows ? axis.packs() : along.size();
        if (limits.cooperative()) {
            shareOnGpu();
        } else {
            shareOnCpu();
        }
    }

    static long powerOfTwoFrom(long value) {
        return value <= 1 ? 1 : Long.highestOneBit(value - 1) << 1;
    }

    /** Whether this launch can do the whole job, and better than a split would. */
    boolean suffices() {
        // Unaligned stores leave sectors part-filled, which costs more than a split if they are narrow or come late.
        boolean costly = packs > team * BLOCK || (axis.packs() < BLOCK && packs > BLOCK * BLOCK);
        boolean scatters = limits.cooperative() && normalizes && !rows && !axis.aligned() && costly;
        return chunks() == 1 && !scatters;
    }

    long chunks() {
        return Math.max(Math.ceilDiv(packs, chunkPacks), 1);
    }

    void add(KernelTensor target, Plan.Builder plan) {
        String name = limits.cooperative() ? "gpu" : rows ? "rows_cpu" : "columns_cpu";
        boolean narrow = KernelTensor.allowNarrowIndex(limits, reduction.in(), reduction.aux(), target);
        boolean scaled = normalizes && reduction.aux() != null;
        Variant variant = reduction
                .variant(limits, name, partial, reduction.in().type(), target.type())
                .flag("PARTIAL", partial)
                .flag("SCALED", scaled);
        List<Argument> arguments = reduction.arguments(target, plan.value(geometry(target), narrow), plan);
        if (limits.cooperative() || !rows) {
            variant.flag("NESTED", nested).define("SPLAT", scaled && !nested ? axis.splat() & PackedAxis.SPLAT_AUX : 0);
            arguments.add(plan.value(Dim.walk(within), narrow));
        }
        if (limits.cooperative()) {
            variant.define("V", axis.width())
                    .flag("ALIGNED", axis.aligned())
                    .flag("NARROW_INDEX", narrow)
                    .flag("ROWS", rows)
                    .flag("LONG_STRANDS", !normalizes || packs > team * BLOCK);
        } else if (!rows) {
            variant.define("ROW_LENGTH", shufflesRows() ? packs : 0);
        }
        variant.launch(plan, new Range(2, groups() * group, chunks(), 1, group, 1, 1), arguments);
    }

    private Struct geometry(KernelTensor target) {
        boolean stepsByPack = rows && axis.aligned();
        KernelTensor aux = reduction.aux();
        return new Struct("StrandGeometry")
                .put("units", units())
                .put("steps", stepsByPack ? packs : along.size())
                .put("chunk_steps", rows && !stepsByPack ? chunkPacks * axis.width() : chunkPacks)
                .put("units_per_row", unitsPerRow())
                .put("tile_packs", tilePacks)
                .put("units_per_group", unitsPerGroup)
                .put("team", team)
                .put("step", (stepsByPack ? axis.step() : along).offsets())
                .put("axis", axis.struct())
                .put("rows", Dim.walk(walk))
                .put("mask_bytes", aux == null ? 0 : aux.type().byteSize())
                .put("uncached", target.outgrowsCache() ? 1 : 0);
    }

    /** Dense rows of 2 to 4 are twice as fast with a variant for their length, so the common cases have one. */
    private boolean shufflesRows() {
        DType type = reduction.in().type();
        boolean common = type == DType.U8
                || (type != DType.F64 && type == reduction.out().type());
        boolean dense = along.in() == 1 && axis.gap().in() == packs;
        return common && dense && !partial && reduction.aux() == null && packs >= 2 && packs <= CPU_MAX_SHUFFLED_LENGTH;
    }

    private boolean suitsRows() {
        if (limits.cooperative()) {
            return walk.isEmpty() || (along.in() < walk.getFirst().in() && along.size() > BLOCK);
        }
        return along.in() == 1 && along.size() >= PackedAxis.CPU_WIDTH;
    }

    /** Takes the innermost dimension, but under a mask only one along which the mask is constant. */
    private Dim takeColumns() {
        // Finding a nested step costs a CPU more than gathering a pack does, so packs should be full.
        if (nested
                && !limits.cooperative()
                && walk.size() > 1
                && walk.getFirst().size() < PackedAxis.CPU_WIDTH) {
            return walk.remove(Dim.longest(walk));
        }
        for (int i = 0; i < walk.size(); i++) {
            if (!reduction.isMasked() || walk.get(i).aux() == 0) {
                return walk.remove(i);
            }
        }
        return Dim.SINGLE;
    }

    private PackedAxis gpuAxis(Dim packed) {
        KernelTensor in = reduction.in();
        KernelTensor out = reduction.out();
        boolean writesPacks = normalizes || (!partial && !rows);
        // Every stride that must be a whole number of packs, in one word.
        long strides = packed.size();
        List<Dim> across = new ArrayList<>(walk);
        across.addAll(rows ? List.of() : within);
        for (Dim dim : across) {
            strides |= dim.in() | (writesPacks ? dim.out() : 0);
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
        int usual = limits.groupSize((int) Math.min(
                rows && normalizes && axis.aligned() ? GPU_NORMALIZE_GROUP : GPU_GROUP,
                limits.localBytes() / 2 / sumBytes));
        int largest = normalizes
                ? limits.groupSize((int) Math.min(GPU_MAX_GROUP, limits.localBytes() / 2 / sumBytes))
                : usual;
        long wantedAcross =
                normalizes ? (axis.aligned() ? GPU_NORMALIZE_ACROSS : 2L * GPU_NORMALIZE_ACROSS) : GPU_ACROSS;
        long across = rows ? 1 : Math.min(powerOfTwoFrom(Math.min(axis.packs(), wantedAcross)), usual);
        long wantedItems = (long) limits.computeUnits() * GPU_GROUPS_PER_UNIT * GPU_GROUP;
        // Long strands spread a work-item's fixed costs, as long as there are enough to fill the device.
        long perItem = Math.clamp(
                units() * packs / wantedItems, GPU_LEAST_PACKS_PER_ITEM, normalizes ? BLOCK : GPU_PACKS_PER_ITEM);
        team = powerOfTwoFrom(Math.ceilDiv(packs, normalizes && packs > perItem * usual / across ? BLOCK : perItem));
        if (rows) {
            // A smaller team would read less than a sector of memory from each row.
            team = Math.max(team, Math.min(axis.aligned() ? 4 : 8, powerOfTwoFrom(packs)));
        }
        team = Math.min(team, largest / across);
        group = (int) Math.max(usual, team * across);
        unitsPerGroup = group / team;
        if (!rows && axis.packs() < unitsPerGroup) {
            unitsPerGroup -= unitsPerGroup % axis.packs();
        }
        // One launch of half as many groups beats the two or three of a split.
        long wantedGroups = wantedItems / group;
        boolean enough = groups() * 2 >= wantedGroups || (!partial && packs <= 4 * team * BLOCK);
        long chunks = Math.max(wantedGroups * GPU_SPLIT_GROUPS_PER_UNIT / GPU_GROUPS_PER_UNIT / groups(), 2);
        cutIntoChunks(enough ? 1 : Math.min(chunks, GPU_MAX_CHUNKS), team * BLOCK);
    }

    private void shareOnCpu() {
        long packBytes =
                Math.max(packs, 1) * axis.width() * reduction.in().type().byteSize();
        if (!rows) {
            long fitting = Math.clamp(CPU_NORMALIZE_TILE_BYTES / packBytes, CPU_LEAST_TILE_PACKS, CPU_TILE_PACKS);
            cutIntoTiles(normalizes ? fitting : CPU_TILE_PACKS);
        }
        long stepElements = tilePacks * axis.width();
        unitsPerGroup = Math.max(CPU_ELEMENTS_PER_ITEM / Math.max(packs * stepElements, 1), 1);
        // Chunks keep reads long, but cost a normalise two more launches and nested vectors their scratch memory.
        long pieces = groups() * (normalizes || nested ? Math.ceilDiv(tilePacks, CPU_LEAST_TILE_PACKS) : 1);
        long leastPacks = Math.ceilDiv(4 * CPU_ELEMENTS_PER_ITEM, stepElements * 2 * BLOCK) * 2 * BLOCK;
        cutIntoChunks(pieces >= CPU_ENOUGH_PIECES ? 1 : Math.ceilDiv(2 * CPU_ENOUGH_PIECES, groups()), leastPacks);
        if (!rows) {
            // The width of a tile changes no bits, so it may follow the count of cores.
            long tiles = Math.ceilDiv(limits.computeUnits() * CPU_ITEMS_PER_UNIT, chunks() * Dim.count(walk));
            long worthwhile = CPU_ELEMENTS_PER_ITEM / (Math.clamp(packs, 1, chunkPacks) * axis.width());
            long narrowest = Math.max(worthwhile, CPU_LEAST_TILE_PACKS);
            cutIntoTiles(Math.min(tilePacks, Math.max(Math.ceilDiv(axis.packs(), tiles), narrowest)));
        }
        if (!rows && normalizes && reduction.out().outgrowsCache()) {
            cutIntoTiles(Math.clamp(
                    CPU_STREAMED_TILE_BYTES / packBytes, Math.min(CPU_LEAST_STREAMED_PACKS, tilePacks), tilePacks));
            long perItem = units() / (limits.computeUnits() * CPU_ITEMS_PER_UNIT);
            unitsPerGroup = Math.max(unitsPerGroup, Math.min(perItem, CPU_STREAMED_TILES));
        }
    }

    private void cutIntoTiles(long widest) {
        tilePacks = Math.ceilDiv(axis.packs(), Math.ceilDiv(axis.packs(), widest));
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
