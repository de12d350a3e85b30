package io.gatun.internal.op.resize.fixed;

import io.gatun.internal.geometry.Extent;
import io.gatun.internal.op.resize.Sampling;
import io.gatun.internal.op.resize.Taps;

/** Pillow's weights, of 22 fractional bits, or torchvision's, which are the same rounded to fewer. */
final class PillowTaps implements AxisTaps {
    private static final int BITS = 22;

    /** The bits of a weight's second short, where one does not hold it. */
    private static final int LOW_BITS = 11;

    /** The outputs whose weights are held at once while the largest is sought. */
    private static final int PIECE = 4096;

    private final Taps taps;
    private final int lowest;
    private final int inputs;
    private final int bits;

    PillowTaps(Sampling sampling, Extent extent, int alignment) {
        taps = Taps.ofPillow(sampling, extent, extent.firstVisible(), extent.visible());
        int low = Integer.MAX_VALUE;
        int high = 0;
        for (int output = 0; output < taps.outputs(); output++) {
            low = Math.min(low, taps.first(output));
            high = Math.max(high, taps.first(output) + taps.width());
        }
        lowest = low / alignment * alignment;
        inputs = high - lowest;
        bits = sampling.library() == Sampling.Library.TORCHVISION ? shortBits(sampling, extent, taps) : BITS;
    }

    static void requireFits(Sampling sampling, Extent extent) {
        boolean weighsAll = sampling.library() == Sampling.Library.TORCHVISION;
        Taps.requirePillowFits(
                sampling, extent, weighsAll ? extent.endInside() - extent.firstInside() : extent.visible());
    }

    /** Torchvision gives an axis as many fractional bits as keep its largest weight, visible or not, in a short. */
    private static int shortBits(Sampling sampling, Extent extent, Taps visible) {
        long outputs = extent.endInside();
        double top = 0;
        // An enlargement can be huge. No weight of one reaches 2, so the first that reaches 1 decides.
        for (long from = extent.firstInside(); from < outputs && (top < 1 || extent.step() >= 1); from += PIECE) {
            Taps piece = extent.visible() == outputs && outputs <= PIECE
                    ? visible
                    : Taps.ofPillow(sampling, extent, from, Math.min(PIECE, outputs - from));
            for (int output = 0; output < piece.outputs(); output++) {
                for (int tap = 0; tap < piece.width(); tap++) {
                    top = Math.max(top, piece.weight(output, tap));
                }
            }
        }
        int fitting = 0;
        while (fitting < BITS && (int) (0.5 + top * (2 << fitting)) <= Short.MAX_VALUE) {
            fitting++;
        }
        return fitting;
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
        return cooperative ? inFours() : inPairs();
    }

    private int first(int output) {
        return taps.first(output) - lowest;
    }

    /** Zero outside the output's window. */
    private int weight(int output, int tap) {
        double weight = tap < 0 ? 0 : taps.weight(output, tap);
        return (int) (weight * (1 << bits) + (weight < 0 ? -0.5 : 0.5)) << (BITS - bits);
    }

    /** Cuts the inputs into steps of {@code size}. Each output reads {@code count} of them, from one that never falls. */
    private final class Steps {
        final int[] first = new int[taps.outputs()];
        int count = 1;

        Steps(int size) {
            int start = Integer.MAX_VALUE;
            for (int output = first.length - 1; output >= 0; output--) {
                start = Math.min(start, first(output) / size);
                first[output] = start;
                int last = taps.width() - 1;
                while (last > 0 && weight(output, last) == 0) {
                    last--;
                }
                count = Math.max(count, (first(output) + last) / size - start + 1);
            }
            for (int output = 0; output < first.length; output++) {
                first[output] = Math.min(first[output], Math.ceilDiv(inputs, size) - count);
            }
        }
    }

    /** The table of {@code gpu.cl}. */
    private Table inFours() {
        int outputs = taps.outputs();
        Steps fours = new Steps(4);
        int[] words = new int[outputs * (4 * fours.count + 1)];
        for (int output = 0; output < outputs; output++) {
            for (int tap = 0; tap < 4 * fours.count; tap++) {
                words[4 * (tap / 4 * outputs + output) + tap % 4] =
                        weight(output, 4 * fours.first[output] + tap - first(output));
            }
            words[4 * fours.count * outputs + output] = fours.first[output];
        }
        return new Table(taps.width(), fours.count, 1, 0, words);
    }

    /** The table of {@code cpu.cl}. */
    private Table inPairs() {
        Steps pairs = new Steps(2);
        int anyBits = 1 << BITS;
        int largest = 0;
        for (int output = 0; output < taps.outputs(); output++) {
            for (int tap = 0; tap < taps.width(); tap++) {
                int weight = weight(output, tap);
                anyBits |= weight;
                largest = Math.max(largest, Math.abs(weight));
            }
        }
        int zeros = Integer.numberOfTrailingZeros(anyBits);
        int digits = largest >> zeros <= Short.MAX_VALUE ? 1 : 2;
        int shift = digits == 1 ? zeros : LOW_BITS;
        int[] words = new int[taps.outputs() * (1 + pairs.count * digits)];
        int at = 0;
        for (int output = 0; output < taps.outputs(); output++) {
            int firstPair = pairs.first[output];
            words[at++] = firstPair;
            for (int pair = firstPair; pair < firstPair + pairs.count; pair++) {
                int even = weight(output, 2 * pair - first(output));
                int odd = weight(output, 2 * pair + 1 - first(output));
                words[at++] = pairOf(even >> shift, odd >> shift);
                if (digits == 2) {
                    words[at++] = pairOf(even & ((1 << shift) - 1), odd & ((1 << shift) - 1));
                }
            }
        }
        return new Table(taps.width(), pairs.count, digits, shift, words);
    }

    private static int pairOf(int first, int second) {
        return (first & 0xffff) | second << Short.SIZE;
    }
}
