package io.gatun.internal.op.resize;

import java.util.Arrays;

/** The input rows that a resize reads, numbered in rising order, so that kernels never touch the others. */
final class UsedRows {
    private final int[] first;
    private final int[] rows;

    UsedRows(Taps taps) {
        int outputs = taps.outputs();
        int width = taps.width();
        first = new int[outputs];
        int[] starts = new int[outputs];
        Arrays.setAll(starts, taps::first);
        Arrays.sort(starts);
        int[] used = new int[(int) Math.min((long) outputs * width, (long) starts[outputs - 1] + width)];
        int count = 0;
        int next = 0;
        for (int start : starts) {
            for (next = Math.max(next, start); next < start + width; next++) {
                used[count++] = next;
            }
        }
        rows = Arrays.copyOf(used, count);
        Arrays.setAll(first, output -> Arrays.binarySearch(rows, taps.first(output)));
    }

    int count() {
        return rows.length;
    }

    /** Returns the input row that has a number. */
    int row(int number) {
        return rows[number];
    }

    /** Returns the number of an output row's first tap; its other taps follow. */
    int first(int output) {
        return first[output];
    }
}
