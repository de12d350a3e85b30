package io.gatun.internal.op.resize;

import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import io.gatun.internal.plan.Struct;
import io.gatun.internal.plan.Tables;
import io.gatun.internal.plan.Variant;
import java.util.ArrayList;
import java.util.List;

/** Lays out the launch of a resize in floating point; {@code taps.cl} explains planes, rows and elements. */
final class ResizeLaunch {
    /** Longer sums are compensated, so that their error does not grow with their length. */
    private static final int MAX_PLAIN_TAPS = 512;

    /** Up to this many taps for each output, or the second number in all, a pass for each axis would save nothing. */
    private static final int MAX_DIRECT_TAPS = 64;

    private static final int MAX_DIRECT_WORK = 1 << 13;

    private static final int GROUP_SIZE = 128;
    private static final int MAX_BAND_ROWS = 32;

    /** The input rows of a GPU's tile, if the taps allow: few enough that local memory does not limit occupancy. */
    private static final int BLEND_TILE_ROWS = 18;

    private static final int FILTER_TILE_ROWS = 27;

    /** With more taps down than this, a GPU sums down first, which leaves fewer rows to sum across. */
    private static final int MAX_TILE_TAPS = 8;

    /** The same for rows too short to keep a group busy, where a tile takes several planes. */
    private static final int MAX_SHORT_TILE_TAPS = 32;

    /** The input elements that a group sums down, if the taps across allow. */
    private static final int LINE_REALS = 2304;

    /** The sums whose loads a GPU work-item has in flight together. */
    private static final int BLEND_BATCH = 9;

    private static final int FILTER_BATCH = 6;

    private static final int STRAIGHT_BATCH = 2;
    private static final int STRAIGHT_BAND_ROWS = 4 * STRAIGHT_BATCH;

    /** Tiles count planes in 31 bits. */
    private static final long MAX_TILED_PLANES = 1L << 30;

    private static final int GROUPS_PER_UNIT = 8;
    private static final long CPU_CACHE_BYTES = 32 << 10;

    /** Beyond this many weights in an interleaved row, channels are taken as planes, which share one row's table. */
    private static final long MAX_INTERLEAVED_WEIGHTS = 1 << 22;

    private final ResizeParameters parameters;
    private final Pictures in;
    private final Pictures out;
    private final Layout outLayout;
    private final Taps rows;
    private final Taps columns;
    private final Limits limits;
    private final Plan.Builder plan;

    private final UsedRows used;
    private final boolean isDouble;
    private final int realBytes;
    private final boolean blend;
    private final int inner;
    private final int elements;
    private final long planes;

    ResizeLaunch(ResizeParameters parameters, Limits limits, Plan.Builder plan) {
        this.parameters = parameters;
        in = parameters.in();
        out = parameters.out();
        outLayout = parameters.target().layout();
        rows = parameters.rows();
        columns = parameters.columns();
        this.limits = limits;
        this.plan = plan;
        used = new UsedRows(rows);
        isDouble = parameters.isDouble();
        realBytes = isDouble ? Double.BYTES : Float.BYTES;
        blend = parameters.isBlend();
        long channels = out.channels().size();
        long longestRow = limits.cooperative() ? 1 << 30 : MAX_INTERLEAVED_WEIGHTS / taps(columns);
        boolean interleaved = (out.channels().stride() < out.columns().stride() || columns.outputs() == 1)
                && channels * columns.outputs() <= longestRow;
        inner = interleaved ? (int) channels : 1;
        elements = columns.outputs() * inner;
        planes = out.batch().size() * channels / inner;
    }

    void add() {
        boolean plainSums = Math.max(rows.width(), columns.width()) <= MAX_PLAIN_TAPS;
        int groupSize = limits.groupSize(GROUP_SIZE);
        // Some drivers keep a little of the local memory for themselves.
        long localReals = limits.localBytes() * 15 / 16 / realBytes;
        int cachedRows = Integer.highestOneBit(2 * rows.width() - 1);
        long cachedBlocks = Math.min(localReals, CPU_CACHE_BYTES / realBytes) / cachedRows / ColumnBlocks.LANES;
        long inputRowReach = in.columns().reach() + (inner - 1) * in.channels().stride();
        long lineColumns = Math.min(localReals, Math.max(LINE_REALS, 2L * columns.width() * inner)) / inner;
        long tileRows = localReals / groupSize / batch() * batch();
        int tileTaps = in.columns().size() * inner < 2L * groupSize ? MAX_SHORT_TILE_TAPS : MAX_TILE_TAPS;
        if (plainSums && limits.cooperative() && rows.width() > tileTaps && columns.width() <= lineColumns) {
            addLines(groupSize, lineColumns);
        } else if (plainSums && limits.cooperative() && rows.width() <= tileRows && planes <= MAX_TILED_PLANES) {
            addTiles(
                    groupSize,
                    Math.min(tileRows, blend ? BLEND_TILE_ROWS : Math.max(FILTER_TILE_ROWS, 3 * rows.width())));
        } else if (plainSums && !limits.cooperative() && cachedBlocks > 0 && inputRowReach < Integer.MAX_VALUE) {
            addStrips(cachedRows, (int) cachedBlocks);
        } else {
            addGeneral(groupSize);
        }
    }

    /** Serves any taps and any strides. */
    private void addGeneral(int groupSize) {
        if ((long) rows.width() * columns.width() <= Math.max(MAX_DIRECT_TAPS, MAX_DIRECT_WORK / outLayout.count())) {
            launch("direct", Range.ofGroups(Math.ceilDiv(outLayout.count(), groupSize), groupSize), List.of());
        } else {
            new AxisPasses(parameters, limits, plan).add();
        }
    }

    private void addTiles(int groupSize, long tileRows) {
        int width = Math.min(Integer.highestOneBit(2 * elements - 1), groupSize);
        int tiles = Math.ceilDiv(elements, width);
        long groupsPerBand = tiles * Math.ceilDiv(planes, groupSize / width);
        Bands bands = isStraight()
                ? bandsOf(STRAIGHT_BAND_ROWS)
                : bandsOf(Math.min(bandRowsToFill(groupsPerBand), MAX_BAND_ROWS))
                        .within(tileRows);
        RowBands tables = new RowBands(rows, used, bands, in.rows().stride());
        if (!tables.offsetsFit()) {
            addGeneral(groupSize);
            return;
        }
        Struct tiling = new Struct("Tiling")
                .put("tiles", divisor(tiles))
                .put("bands", divisor(bands.count()))
                .put("planes_per_picture", divisor(out.channels().size() / inner))
                .put("inner", divisor(inner))
                .put("band_rows", bands.size())
                .put("width_bits", Integer.numberOfTrailingZeros(width));
        List<Argument> arguments = new ArrayList<>(List.of(plan.value(tiling, false), tables.starts(plan)));
        arguments.addAll(
                isStraight() ? List.of(tables.blendsInInput(plan, isDouble)) : tileArguments(tables, width, groupSize));
        launch(isStraight() ? "blend" : "gpu", Range.ofGroups(groupsPerBand * bands.count(), groupSize), arguments);
    }

    private List<Argument> tileArguments(RowBands tables, int width, int groupSize) {
        int pitch = Math.ceilDiv(tables.bands().widestSpan(), batch()) * batch();
        long strides = out.batch().stride()
                | out.rows().stride()
                | (inner == 1 ? out.channels().stride() : 0);
        boolean quads = outLayout.aligned() && !isDouble && isRowDense() && (strides | elements | width) % 4 == 0;
        Argument spans = tables.bands().spans(plan);
        return List.of(
                blend ? tables.blendsInTile(plan, isDouble, groupSize) : spans,
                spans,
                tables.offsets(plan, pitch),
                Argument.Value.ofInt(pitch),
                Argument.Value.ofInt(quads ? 1 : 0),
                new Argument.Local((long) pitch * groupSize * realBytes));
    }

    private Bands bandsOf(int size) {
        return new Bands(rows.outputs(), used::first, rows.width(), size);
    }

    /** Whether output rows share so few input rows that keeping those in local memory does not pay. */
    private boolean isStraight() {
        return blend && 4L * used.count() >= 5L * rows.outputs();
    }

    private int batch() {
        return isStraight() ? STRAIGHT_BATCH : blend ? BLEND_BATCH : FILTER_BATCH;
    }

    /** Returns a divisor, and the multiplier and shift that divide any number below 2^31 by it. */
    private static Struct divisor(long value) {
        int shift = 31 + Long.SIZE - Long.numberOfLeadingZeros(value - 1);
        return new Struct("Divisor")
                .put("value", value)
                .put("multiplier", Math.ceilDiv(1L << shift, value))
                .put("shift", shift);
    }

    private void addLines(int groupSize, long lineColumns) {
        Bands longest = new Bands(columns.outputs(), columns::first, columns.width(), columns.outputs());
        Bands parts = longest.within(lineColumns);
        int outputs = columns.outputs();
        launch(
                "shrink",
                Range.ofGroups(planes * rows.outputs() * parts.count(), groupSize),
                List.of(
                        Argument.Value.ofInt(parts.count()),
                        Argument.Value.ofInt(parts.size()),
                        parts.spans(plan),
                        Tables.reals(
                                plan,
                                isDouble,
                                outputs * columns.width(),
                                i -> columns.weight(i % outputs, i / outputs)),
                        new Argument.Local((long) parts.widestSpan() * inner * realBytes)));
    }

    private void addStrips(int cachedRows, int cachedBlocks) {
        int blocks = Math.ceilDiv(elements, ColumnBlocks.LANES);
        int stripBlocks = Math.ceilDiv(blocks, Math.ceilDiv(blocks, cachedBlocks));
        int strips = Math.ceilDiv(blocks, stripBlocks);
        int bandRows = bandRowsToFill(planes * strips);
        int bands = Math.ceilDiv(rows.outputs(), bandRows);
        Struct tiling = new Struct("Strips")
                .put("strips", strips)
                .put("bands", bands)
                .put("band_rows", bandRows)
                .put("strip_blocks", stripBlocks);
        List<Argument> arguments = new ArrayList<>(List.of(
                plan.value(tiling, false),
                Argument.Value.ofInt(cachedRows),
                Argument.Value.ofInt(isRowDense() ? 1 : 0)));
        arguments.addAll(new ColumnBlocks(columns, in, inner).addTo(plan, taps(columns), isDouble));
        arguments.add(new Argument.Local((long) cachedRows * stripBlocks * ColumnBlocks.LANES * realBytes));
        launch("cpu", Range.ofGroups(planes * strips * bands, 1), arguments);
    }

    /** Returns the tallest band that gives every compute unit several groups. Tall bands repeat the least work. */
    private int bandRowsToFill(long groupsPerBand) {
        long bands = Math.ceilDiv((long) limits.computeUnits() * GROUPS_PER_UNIT, groupsPerBand);
        return (int) Math.max(Math.ceilDiv(rows.outputs(), bands), Math.min(rows.outputs(), 4));
    }

    private boolean isRowDense() {
        return (inner == 1 || out.channels().stride() == 1)
                && (columns.outputs() == 1 || out.columns().stride() == inner);
    }

    private int taps(Taps axis) {
        return blend ? 2 : axis.width();
    }

    private void launch(String shape, Range range, List<Argument> shapeArguments) {
        Variant variant = new Variant(limits, "resize/" + shape + ".cl", "resize_" + shape)
                .types(outLayout.type(), outLayout.type());
        // The direct kernel is too rare to have a variant for blends.
        boolean direct = shape.equals("direct");
        if (!direct) {
            variant.flag("BLEND", blend);
        }
        if (shape.equals("gpu") || shape.equals("blend")) {
            variant.define("BATCH", batch());
        }
        List<Argument> arguments = parameters.arguments(used, inner, blend && !direct, plan);
        arguments.addAll(shapeArguments);
        variant.launch(plan, range, arguments);
    }
}
