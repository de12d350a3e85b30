package io.gatun.internal.op.resize.fixed;

import io.gatun.internal.geometry.Extent;

/** OpenCV's two taps for each output of a linear resize of bytes, which it works out in float. */
final class OpenCvTaps implements AxisTaps {
    private static final int ONE = 1 << 11;
    private static final int MAX_OUTPUTS = 1 << 24;

    private final int outputs;
    private final int lowest;
    private final int inputs;
    private final int[] words;
    private boolean blends;

    OpenCvTaps(Extent extent, int alignment) {
        outputs = (int) extent.visible();
        words = new int[3 * outputs];
        for (int output = 0; output < outputs; output++) {
            fill(extent, output);
        }
        lowest = words[0] / alignment * alignment;
        inputs = words[2 * outputs - 1] + 1 - lowest;
        for (int at = 0; at < 2 * outputs; at++) {
            words[at] -= lowest;
        }
    }

    static void requireFits(Extent extent) {
        if (extent.visible() > MAX_OUTPUTS) {
            throw new IllegalArgumentException("cannot resize an axis of " + extent.source() + " to " + extent.visible()
                    + " with OPENCV_LINEAR: the limit is " + MAX_OUTPUTS + " outputs");
        }
    }

    private void fill(Extent extent, int output) {
        long index = extent.firstVisible() + output;
        long last = extent.source() - 1;
        float x = (float) (extent.start() + (index + 0.5) * (1 / extent.scale()) - 0.5);
        boolean picks = extent.scale() == 1 && extent.start() == Math.rint(extent.start());
        long whole = picks ? (long) extent.start() + index : (long) Math.floor(x);
        // Above the first row and below the last, OpenCV still weighs that row twice, which can lose a level.
        boolean beside = !extent.vertical() && (whole < 0 || whole >= last);
        float part = picks || beside ? 0 : x - (float) whole;
        int near = (int) Math.rint((1 - part) * ONE);
        int far = (int) Math.rint(part * ONE);
        words[output] = (int) Math.clamp(near == 0 ? whole + 1 : whole, 0, last);
        words[outputs + output] = (int) Math.clamp(far == 0 ? whole : whole + 1, 0, last);
        words[2 * outputs + output] = near == 0 ? far : near | far << Short.SIZE;
        blends |= near != 0 && far != 0;
    }

    @Override
    public int lowest() {
        return lowest;
    }

    @Override
    public int inputs() {
        return inputs;
    }

    @Override
    public Table table(boolean cooperative) {
        return new Table(blends ? 2 : 1, 1, 1, 0, words);
    }
}
