package io.gatun.internal.op.resize;

import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Tables;
import java.util.List;
import java.util.stream.IntStream;

/** The vertical tables of a GPU's tiles, which count from each band's lowest input row so that 32 bits are enough. */
final class RowBands {
    static final long MAX_OFFSET = 0xFFFF_FFFFL;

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

    /** The most rows of a band, in whole batches. */
    int pitch(int batch) {
        return Math.ceilDiv(bands.widestSpan(), batch) * batch;
    }

    /** Adds {@code BAND_PARAMETERS} of {@code tiling.cl}. A band's offsets are padded to {@code pitch} with its last. */
    List<Argument> arguments(Plan.Builder plan, int pitch) {
        return List.of(
                Tables.longs(plan, lowest.length, band -> used.row(lowest[band]) * rowStride),
                bands.spans(plan),
                Tables.ints(plan, lowest.length * pitch, i ->
                        (int) offset(i / pitch, Math.min(i % pitch, spans[i / pitch] - 1))),
                Argument.Value.ofInt(pitch));
    }

    /** Adds, for each of those rows, its weight in each output row of the band. */
    Argument weights(Plan.Builder plan, int pitch, boolean isDouble) {
        int size = bands.size();
        return Tables.reals(plan, isDouble, lowest.length * pitch * size, i -> {
            int band = i / size / pitch;
            int y = Math.min(band * size + i % size, rows.outputs() - 1);
            int tap = lowest[band] + i / size % pitch - used.first(y);
            return tap < 0 ? 0 : rows.weight(y, tap);
        });
    }

    /** Adds each output row's {@code RowBlend}, and a spare one. Where a row has one tap, that is its lower one. */
    Argument blends(Plan.Builder plan, boolean isDouble) {
        return Tables.words(plan, isDouble, 4 * (rows.outputs() + 1), i -> {
            int y = Math.min(i / 4, rows.outputs() - 1);
            if (i % 4 >= 2) {
                return used.first(y) + rows.width() - 1L - lowest[y / bands.size()];
            }
            return Tables.bitsOf(rows.width() == 1 ? i % 2 : rows.roundedWeight(y, i % 2, isDouble), isDouble);
        });
    }

    private long offset(int band, int row) {
        return (used.row(lowest[band] + row) - used.row(lowest[band])) * rowStride;
    }
}
