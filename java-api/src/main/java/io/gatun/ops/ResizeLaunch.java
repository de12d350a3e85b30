package io.gatun.ops;

import io.gatun.DType;
import io.gatun.internal.Argument;
import io.gatun.internal.Layout;
import io.gatun.internal.Limits;
import io.gatun.internal.Plan;
import io.gatun.internal.Range;
import java.util.ArrayList;
import java.util.List;

/** Lays out the one launch of a resize in floating point; {@code resize.cl} explains planes, rows and elements. */
final class ResizeLaunch {
    /** Longer sums go to the direct kernel, whose error does not grow with their length. */
    private static final int MAX_PLAIN_TAPS = 512;

    private static final int GROUP_SIZE = 128;
    private static final int MAX_BAND_ROWS = 32;

    /** The input rows of a GPU's tile, if the taps allow: few enough that local memory does not limit occupancy. */
    private static final int TILE_ROWS = 27;

    /** With more taps down than this, a GPU sums down first, which leaves fewer rows to sum across. */
    private static final int MAX_TILE_TAPS = 8;

    /** The same for rows too short to keep a group busy, where a tile takes several planes. */
    private static final int MAX_SHORT_TILE_TAPS = 32;

    /** The input elements that a group sums down, if the taps across allow. */
    private static final int LINE_REALS = 2304;

    /** The sums whose loads a GPU work-item has in flight together. */
    private static final int BLEND_BATCH = 9;

    private static final int FILTER_BATCH = 6;

    private static final int GROUPS_PER_UNIT = 8;
    private static final long CPU_CACHE_BYTES = 32 << 10;

    /** Beyond this many weights in an interleaved row, channels are taken as planes, which share one row's table. */
    private static final long MAX_INTERLEAVED_WEIGHTS = 1 << 22;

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

    ResizeLaunch(
            Pictures in, Pictures out, Layout outLayout, Taps rows, Taps columns, Limits limits, Plan.Builder plan) {
        this.in = in;
        this.out = out;
        this.outLayout = outLayout;
        this.rows = rows;
        this.columns = columns;
        this.limits = limits;
        this.plan = plan;
        used = new UsedRows(rows);
        isDouble = outLayout.type() == DType.F64;
        realBytes = isDouble ? Double.BYTES : Float.BYTES;
        blend = rows.isBlend() && columns.isBlend();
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
        int tileTaps = in.columns().size() * inner < 2L * groupSize ? MAX_SHORT_TILE_TAPS : MAX_TILE_TAPS;
        if (plainSums && limits.cooperative() && rows.width() > tileTaps && columns.width() <= lineColumns) {
            addLines(groupSize, lineColumns);
        } else if (plainSums && limits.cooperative() && rows.width() <= localReals / groupSize) {
            addTiles(groupSize, (int) Math.min(localReals / groupSize, Math.max(TILE_ROWS, 3 * rows.width())));
        } else if (plainSums && !limits.cooperative() && cachedBlocks > 0 && inputRowReach < Integer.MAX_VALUE) {
            addStrips(cachedRows, (int) cachedBlocks);
        } else {
            long groups = Math.ceilDiv(outLayout.count(), groupSize);
            launch("direct", Range.ofGroups(groups, groupSize), List.of());
        }
    }

    private void addTiles(int groupSize, int tileRows) {
        int lanes = Math.min(Integer.highestOneBit(2 * elements - 1), groupSize);
        int tiles = Math.ceilDiv(elements, lanes);
        long groupsPerBand = tiles * Math.ceilDiv(planes, groupSize / lanes);
        int tallest = Math.min(bandRowsToFill(groupsPerBand), MAX_BAND_ROWS);
        Bands bands = new Bands(rows.outputs(), used::first, rows.width(), tallest).within(tileRows);
        long strides = out.batch().stride()
                | out.rows().stride()
                | (inner == 1 ? out.channels().stride() : 0);
        boolean quads = outLayout.aligned() && !isDouble && isRowDense() && (strides | elements | lanes) % 4 == 0;
        launch(
                "gpu",
                Range.ofGroups(groupsPerBand * bands.count(), groupSize),
                List.of(
                        Argument.Value.ofLongs(
                                tiles, bands.count(), bands.size(), Integer.numberOfTrailingZeros(lanes)),
                        Argument.Value.ofInt(quads ? 1 : 0),
                        bands.spans(plan),
                        new Argument.Local((long) bands.widestSpan() * groupSize * realBytes)));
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
        List<Argument> arguments = new ArrayList<>(List.of(
                Argument.Value.ofLongs(strips, bands, bandRows, stripBlocks),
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
        Variant variant = new Variant(limits, "resize.cl", "resize_" + shape + ".cl")
                .type("T", outLayout.type())
                .flag("BLEND", blend)
                .define("BATCH", blend ? BLEND_BATCH : FILTER_BATCH)
                .define("GROUP_SIZE", range.groupX());
        List<Argument> arguments = new ArrayList<>(List.of(
                new Argument.Operand(0),
                new Argument.Operand(1),
                geometry(),
                Tables.ints(plan, columns.outputs(), columns::first),
                weights(columns),
                Tables.ints(plan, rows.outputs(), used::first),
                weights(rows),
                Tables.longs(
                        plan,
                        used.count(),
                        number -> used.row(number) * in.rows().stride())));
        arguments.addAll(shapeArguments);
        plan.launch(variant.kernel("resize_" + shape), range, arguments);
    }

    private Argument weights(Taps axis) {
        int taps = taps(axis);
        return Tables.reals(
                plan, isDouble, axis.outputs() * taps, i -> axis.roundedWeight(i / taps, i % taps, isDouble));
    }

    private Argument geometry() {
        return Argument.Value.ofLongs(
                planes,
                out.channels().size() / inner,
                inner,
                rows.outputs(),
                elements,
                in.batch().stride(),
                in.channels().stride(),
                in.columns().stride(),
                out.batch().stride(),
                out.channels().stride(),
                out.rows().stride(),
                out.columns().stride(),
                columns.width(),
                rows.width(),
                Math.getExponent(rows.gain() * columns.gain()) + 2);
    }
}
