package io.gatun.internal.op.preprocess;

import io.gatun.internal.op.resize.Sampling;
import io.gatun.internal.op.resize.Taps;
import java.nio.IntBuffer;

/** The visible part of one axis's table, in Pillow's fixed point and in the order that {@code passes.cl} reads. */
public final class FixedTaps {
    private static final int BITS = 22;

    private final Taps taps;
    private final int lowest;
    private final int inputs;
    private final int bits;

    public FixedTaps(Sampling sampling, Extent extent) {
        taps = Taps.ofPillow(sampling, extent.source(), extent.resized(), extent.firstVisible(), extent.visible());
        int low = Integer.MAX_VALUE;
        int high = 0;
        for (int output = 0; output < taps.outputs(); output++) {
            low = Math.min(low, taps.first(output));
            high = Math.max(high, taps.first(output) + taps.width());
        }
        lowest = low;
        inputs = high - low;
        bits = sampling.library() == Sampling.Library.TORCHVISION ? shortBits(sampling, extent) : BITS;
    }

    static boolean supports(Sampling sampling) {
        return sampling.library().isLikePillow();
    }

    /** Refuses an axis whose table would pass the limits, without building it. */
    static void requireFits(Sampling sampling, Extent extent) {
        boolean weighsAll = sampling.library() == Sampling.Library.TORCHVISION;
        Taps.requirePillowFits(
                sampling, extent.source(), extent.resized(), weighsAll ? extent.resized() : extent.visible());
    }

    /** Torchvision gives an axis as many fractional bits as keep its largest weight, visible or not, in a short. */
    private int shortBits(Sampling sampling, Extent extent) {
        Taps all = extent.visible() == extent.resized()
                ? taps
                : Taps.ofPillow(sampling, extent.source(), extent.resized(), 0, extent.resized());
        double top = 0;
        for (int output = 0; output < all.outputs(); output++) {
            for (int tap = 0; tap < all.width(); tap++) {
                top = Math.max(top, all.weight(output, tap));
            }
        }
        int fitting = 0;
        while (fitting < BITS && (int) (0.5 + top * (2 << fitting)) <= Short.MAX_VALUE) {
            fitting++;
        }
        return fitting;
    }

    /** The first input that is read; the table counts from it. */
    public int lowest() {
        return lowest;
    }

    /** The inputs from the first that is read to the last. */
    public int inputs() {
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
                    table.put((int) (weight * (1 << bits) + (weight < 0 ? -0.5 : 0.5)) << (BITS - bits));
                }
            }
        }
        for (int output = 0; output < taps.outputs(); output++) {
            table.put(taps.first(output) - lowest);
        }
    }
}
