package io.gatun.internal.op.resize;

import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Tables;
import java.util.function.IntBinaryOperator;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** The vertical tables of a GPU's tiles, which count from each band's lowest input row so that 32 bits are enough. */
final class RowBands {
    private static final long MAX_OFFSET = 0xFFFF_FFFFL;

    private final Taps rows;
    private final UsedRows used;
    private final Bands bands;
    private final long rowStride;
    private final int[] lowest;
    private final int[] spans;

    RowBands(Taps rows, UsedRows used, Bands bands, long rowStride) {
        this.rows = rows;
        this.used = used;
        this.bands = bands;
        this.rowStride = rowStride;
        lowest = IntStream.range(0, bands.count()).map(bands::lowest).toArray();
        spans = IntStream.range(0, bands.count()).map(bands::span).toArray();
    }

    Bands bands() {
        return bands;
    }

    boolean offsetsFit() {
        return IntStream.range(0, lowest.length).allMatch(band -> offset(band, spans[band] - 1) <= MAX_OFFSET);
    }

    Argument starts(Plan.Builder plan) {
        return Tables.longs(plan, lowest.length, band -> used.row(lowest[band]) * rowStride);
    }

    /** Adds the offsets of each band's rows, padded to {@code pitch} with its last. */
    Argument offsets(Plan.Builder plan, int pitch) {
        return Tables.ints(plan, lowest.length * pitch, i ->
                (int) offset(i / pitch, Math.min(i % pitch, spans[i / pitch] - 1)));
    }

    /** Adds each output row's blend, with its taps as offsets in the input. */
    Argument blendsInInput(Plan.Builder plan, boolean isDouble) {
        return blends(plan, isDouble, (band, row) -> (int) offset(band, row));
    }

    /** Adds each output row's blend, with its taps as offsets in a tile whose rows are {@code pitch} apart. */
    Argument blendsInTile(Plan.Builder plan, boolean isDouble, int pitch) {
        return blends(plan, isDouble, (band, row) -> row * pitch);
    }

    private Argument blends(Plan.Builder plan, boolean isDouble, IntBinaryOperator place) {
        IntToLongFunction entry = i -> {
            int y = Math.min(i / 4, rows.outputs() - 1);
            int band = y / bands.size();
            if (i % 4 >= 2) {
                return place.applyAsInt(band, used.first(y) - lowest[band] + Math.min(i % 2, rows.width() - 1));
            }
            return Tables.bitsOf(rows.roundedWeight(y, i % 2, isDouble), isDouble);
        };
        return Tables.words(plan, isDouble, 4 * bands.count() * bands.size(), entry);
    }

    private long offset(int band, int row) {
        return (used.row(lowest[band] + row) - used.row(lowest[band])) * rowStride;
    }
}
