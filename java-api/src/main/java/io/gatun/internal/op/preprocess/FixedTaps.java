package io.gatun.internal.op.preprocess;

import io.gatun.internal.op.preprocess.Framing.Extent;
import io.gatun.internal.op.resize.Sampling;
import io.gatun.internal.op.resize.Taps;
import java.nio.IntBuffer;

/** The visible part of one axis's table, in Pillow's fixed point and in the order that {@code passes.cl} reads. */
final class FixedTaps {
    private static final double ONE = 1 << 22;

    private final Taps taps;
    private final int lowest;
    private final int inputs;

    FixedTaps(Sampling sampling, Extent extent) {
        taps = Taps.ofPillow(sampling, extent.source(), extent.resized(), extent.firstVisible(), extent.visible());
        int low = Integer.MAX_VALUE;
        int high = 0;
        for (int output = 0; output < taps.outputs(); output++) {
            low = Math.min(low, taps.first(output));
            high = Math.max(high, taps.first(output) + taps.width());
        }
        lowest = low;
        inputs = high - low;
    }

    /** The first input that is read; the table counts from it. */
    int lowest() {
        return lowest;
    }

    /** The inputs from the first that is read to the last. */
    int inputs() {
        return inputs;
    }

    int taps() {
        return taps.width();
    }

    /** The weights of an output, in fours. */
    int fours() {
        return Math.ceilDiv(taps.width(), 4);
    }

    /** The table's size, in fours of ints. */
    long size() {
        return (long) taps.outputs() * fours() + Math.ceilDiv(taps.outputs(), 4);
    }

    /** Writes the table at an index in fours of ints. */
    void writeTo(IntBuffer table, long at) {
        table.position((int) (4 * at));
        for (int four = 0; four < fours(); four++) {
            for (int output = 0; output < taps.outputs(); output++) {
                for (int tap = 4 * four; tap < 4 * four + 4; tap++) {
                    double weight = taps.weight(output, tap);
                    table.put((int) (weight * ONE + (weight < 0 ? -0.5 : 0.5)));
                }
            }
        }
        for (int output = 0; output < taps.outputs(); output++) {
            table.put(taps.first(output) - lowest);
        }
    }
}
