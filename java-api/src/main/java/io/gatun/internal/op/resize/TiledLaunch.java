package io.gatun.internal.op.resize;

import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Range;
import io.gatun.internal.plan.Struct;
import io.gatun.internal.plan.Tables;
import io.gatun.internal.plan.Variant;
import java.util.List;
import java.util.function.Supplier;

/** Lays out a resize for one of the GPU's kernels on {@code tiling.cl}. Each method says whether its kernel could take it. */
final class TiledLaunch {
    private static final int GROUP_SIZE = 128;
    private static final int MAX_BAND_ROWS = 32;

    /** Tiles count planes in 31 bits. */
    private static final long MAX_PLANES = 1L << 30;

    /** A blend gives each work-item this many elements of a row, unless that leaves less than a tile this wide. */
    private static final int BLEND_COLUMNS = 4;

    private static final int BLEND_WIDTH = 32;
    private static final int BLEND_GROUP_SIZE = 64;

    /** The sums across whose loads it has in flight together; twice as many of bytes, and half of doubles. */
    private static final int BLEND_SUMS = 8;

    /** The bytes of the elements that it reads and writes in one band. Short bands keep a GPU's accesses close together. */
    private static final int BLEND_READ_BYTES = 128;

    private static final int BLEND_WRITTEN_BYTES = 224;

    /** The input rows of a tile, if the taps allow: few enough that local memory does not limit occupancy. */
    private static final int TILE_ROWS = 27;

    /** The input rows whose loads a work-item has in flight together. */
    private static final int TILE_BATCH = 6;

    private static final int LINE_BATCH = 12;

    /** With more taps down than this, a GPU sums down first, which leaves fewer rows to sum across. */
    private static final int MAX_TILE_TAPS = 4;

    /** The same for rows too short to keep a group busy, where a tile takes several planes. */
    private static final int MAX_SHORT_TILE_TAPS = 32;

    private static final int SHORT_ROW = 48;

    /** The input elements that a group sums down, if the taps across allow. */
    private static final int LINE_REALS = 768;

    /** Or this many outputs' taps, so that neighbouring lines overlap little. */
    private static final int LINE_WINDOWS = 20;

    /** The output rows that it sums them down for, if local memory allows. */
    private static final int LINE_BAND_ROWS = 4;

    private final ResizeShape shape;
    private final Taps rows;
    private final Taps columns;
    private final Plan.Builder plan;
    private final int inner;
    private final int groupSize;

    TiledLaunch(ResizeShape shape, Plan.Builder plan) {
        this.shape = shape;
        this.plan = plan;
        rows = shape.parameters.rows();
        columns = shape.parameters.columns();
        inner = shape.inner;
        groupSize = shape.limits.groupSize(shape.blend ? BLEND_GROUP_SIZE : GROUP_SIZE);
    }

    boolean add() {
        boolean shortRows = shape.parameters.in().columns().size() * inner < SHORT_ROW;
        return shape.planes <= MAX_PLANES
                && (addBlend()
                        || (rows.width() > (shortRows ? MAX_SHORT_TILE_TAPS : MAX_TILE_TAPS) && addLines())
                        || addTiles());
    }

    private boolean addBlend() {
        long reach = Math.max(shape.rowReach(shape.parameters.in()), shape.rowReach(shape.parameters.out()));
        if (!shape.blend || !rows.isRising() || reach > RowBands.MAX_OFFSET) {
            return false;
        }
        int perItem = !shape.isDouble && shape.elements >= BLEND_COLUMNS * BLEND_WIDTH
                ? BLEND_COLUMNS
                : shape.elements > BLEND_WIDTH ? 2 : 1;
        int bytes = shape.parameters.source().type().byteSize();
        int width = Math.min(widthFor(Math.ceilDiv(shape.elements, perItem)), BLEND_WIDTH);
        int tiles = Math.ceilDiv(shape.elements, width * perItem);
        RowBands bands = bandsOf(
                Math.min(shape.bandRowsToFill(groupsPerBand(tiles, width)), BLEND_WRITTEN_BYTES / perItem / bytes),
                BLEND_READ_BYTES / perItem / bytes);
        Variant variant = shape.variant("blend")
                .define("COLUMNS", perItem)
                .flag("QUADS", perItem == 4 && bytes < Float.BYTES && allowsQuads());
        int batch = (bytes == 1 ? 2 * BLEND_SUMS : shape.isDouble ? BLEND_SUMS / 2 : BLEND_SUMS) / perItem;
        return launch(variant, true, bands, batch, tiles, width, () -> List.of(bands.blends(plan, shape.isDouble)));
    }

    private boolean addTiles() {
        long tileRows = shape.localReals / groupSize / TILE_BATCH * TILE_BATCH;
        if (rows.width() > tileRows) {
            return false;
        }
        int width = widthFor(shape.elements);
        int tiles = Math.ceilDiv(shape.elements, width);
        RowBands bands = bandsOf(
                Math.min(shape.bandRowsToFill(groupsPerBand(tiles, width)), MAX_BAND_ROWS),
                Math.min(tileRows, Math.max(TILE_ROWS, 3 * rows.width())));
        boolean quads = width % 4 == 0 && allowsQuads();
        return launch(
                shape.variant("gpu"),
                false,
                bands,
                TILE_BATCH,
                tiles,
                width,
                () -> List.of(
                        Argument.Value.ofInt(quads ? 1 : 0),
                        new Argument.Local((long) bands.pitch(TILE_BATCH) * groupSize * shape.realBytes)));
    }

    private boolean addLines() {
        long window = (long) columns.width() * inner;
        if (window > shape.localReals) {
            return false;
        }
        int band = 2 * window * LINE_BAND_ROWS <= shape.localReals ? LINE_BAND_ROWS : 1;
        RowBands bands = bandsOf(band, Long.MAX_VALUE);
        int outputs = columns.outputs();
        Bands parts = new Bands(outputs, columns::first, columns.width(), outputs)
                .within(Math.min(shape.localReals / band, Math.max(LINE_REALS, LINE_WINDOWS * window)) / inner);
        return launch(
                shape.variant("shrink").define("BAND", band),
                false,
                bands,
                LINE_BATCH,
                parts.count(),
                groupSize,
                () -> List.of(
                        bands.weights(plan, bands.pitch(LINE_BATCH), shape.isDouble),
                        Argument.Value.ofInt(parts.size()),
                        parts.spans(plan),
                        Tables.reals(
                                plan,
                                shape.isDouble,
                                outputs * columns.width(),
                                i -> columns.weight(i % outputs, i / outputs)),
                        new Argument.Local((long) parts.widestSpan() * inner * band * shape.realBytes)));
    }

    /** Whether every fourth element of the output starts an aligned store of four. */
    private boolean allowsQuads() {
        Pictures out = shape.parameters.out();
        long strides = out.batch().stride()
                | out.rows().stride()
                | (inner == 1 ? out.channels().stride() : 0);
        return shape.parameters.target().layout().aligned()
                && !shape.isDouble
                && shape.isRowDense()
                && (strides | shape.elements) % 4 == 0;
    }

    private int widthFor(int elements) {
        return Math.min(Integer.highestOneBit(2 * elements - 1), groupSize);
    }

    private long groupsPerBand(int tiles, int width) {
        return tiles * Math.ceilDiv(shape.planes, groupSize / width);
    }

    /** Bands of up to {@code size} output rows that read at most {@code capacity} input rows. */
    private RowBands bandsOf(int size, long capacity) {
        Bands bands = new Bands(rows.outputs(), shape.used::first, rows.width(), size).within(capacity);
        return new RowBands(
                rows, shape.used, bands, shape.parameters.in().rows().stride());
    }

    private boolean launch(
            Variant variant,
            boolean blend,
            RowBands tables,
            int batch,
            int tiles,
            int width,
            Supplier<List<Argument>> more) {
        if (!tables.offsetsFit()) {
            return false;
        }
        Bands bands = tables.bands();
        Struct tiling = new Struct("Tiling")
                .put("tiles", divisor(tiles))
                .put("bands", divisor(bands.count()))
                .put(
                        "planes_per_picture",
                        divisor(shape.parameters.in().channels().size() / inner))
                .put("inner", divisor(inner))
                .put("band_rows", bands.size())
                .put("width_bits", Integer.numberOfTrailingZeros(width));
        List<Argument> arguments = shape.parameters.arguments(shape.used, inner, blend, plan);
        arguments.add(plan.value(tiling, false));
        arguments.addAll(tables.arguments(plan, tables.pitch(batch)));
        arguments.addAll(more.get());
        variant.define("BATCH", batch)
                .launch(plan, Range.ofGroups(groupsPerBand(tiles, width) * bands.count(), groupSize), arguments);
        return true;
    }

    /** Returns a divisor, and the multiplier and shift that divide any number below 2^31 by it. */
    private static Struct divisor(long value) {
        int shift = 31 + Long.SIZE - Long.numberOfLeadingZeros(value - 1);
        return new Struct("Divisor")
                .put("value", value)
                .put("multiplier", Math.ceilDiv(1L << shift, value))
                .put("shift", shift);
    }
}
