package io.gatun.internal.op.resize;

import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Tables;
import java.util.List;

/**
 * The horizontal table in the form that {@code cpu.cl} reads: blocks of 8 output elements, each picked from one
 * window of 8 neighbouring inputs, or from one window for each half, or else gathered one by one.
 */
final class ColumnBlocks {
    static final int LANES = 8;

    private static final int HALF = LANES / 2;
    private static final int GATHERED = -1;

    private final Taps columns;
    private final Pictures in;
    private final int inner;
    private final int elements;

    /** Takes the channels that a row interleaves, and rows whose offsets fit an int. */
    ColumnBlocks(Taps columns, Pictures in, int inner) {
        this.columns = columns;
        this.in = in;
        this.inner = inner;
        elements = columns.outputs() * inner;
    }

    /** Adds the windows, lanes and weights, with {@code taps} weights for each element. */
    List<Argument> addTo(Plan.Builder plan, int taps, boolean isDouble) {
        int blocks = Math.ceilDiv(elements, LANES);
        int[] windows = new int[2 * blocks];
        for (int block = 0; block < blocks; block++) {
            int whole = window(block * LANES, LANES);
            int low = whole != GATHERED ? whole : window(block * LANES, HALF);
            int high = whole != GATHERED ? whole : window(block * LANES + HALF, HALF);
            boolean gathered = low == GATHERED || high == GATHERED;
            windows[2 * block] = gathered ? GATHERED : low;
            windows[2 * block + 1] = gathered ? GATHERED : high;
        }
        return List.of(
                Tables.ints(plan, windows.length, half -> windows[half]),
                Tables.ints(plan, blocks * LANES, element -> offset(element) - Math.max(windows[element / HALF], 0)),
                Tables.reals(plan, isDouble, blocks * taps * LANES, i -> {
                    int element = Math.min(i / (taps * LANES) * LANES + i % LANES, elements - 1);
                    return columns.roundedWeight(element / inner, i / LANES % taps, isDouble);
                }));
    }

    /** Returns the start of a window that holds some elements' first taps and stays in the row for all later ones. */
    private int window(int from, int count) {
        int lowest = Integer.MAX_VALUE;
        int highest = 0;
        for (int element = from; element < from + count; element++) {
            lowest = Math.min(lowest, offset(element));
            highest = Math.max(highest, offset(element));
        }
        long lastFirstTap =
                (in.columns().size() - columns.width()) * in.columns().stride()
                        + (inner - 1) * in.channels().stride();
        long start = Math.min(lowest, lastFirstTap + 1 - LANES);
        return start >= 0 && highest - start < LANES ? (int) start : GATHERED;
    }

    /** Returns where an element's first tap is in its row. The last block's spare lanes repeat the last element. */
    private int offset(int element) {
        int real = Math.min(element, elements - 1);
        return (int) (columns.first(real / inner) * in.columns().stride()
                + real % inner * in.channels().stride());
    }
}
