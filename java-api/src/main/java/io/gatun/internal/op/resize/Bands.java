package io.gatun.internal.op.resize;

import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Tables;
import java.util.function.IntUnaryOperator;

/**
 * The outputs of an axis in runs of {@code size}, and the span of inputs that each run reads.
 *
 * @param first each output's first tap, of {@code taps} that follow one another
 */
record Bands(int outputs, IntUnaryOperator first, int taps, int size) {
    /** Returns the longest bands, up to this size, that read at most {@code capacity} inputs: no less than the taps. */
    Bands within(long capacity) {
        int fits = 1;
        int tooLong = size + 1;
        for (int tried = size; fits + 1 < tooLong; tried = (fits + tooLong) / 2) {
            if (new Bands(outputs, first, taps, tried).widestSpan() <= capacity) {
                fits = tried;
            } else {
                tooLong = tried;
            }
        }
        return new Bands(outputs, first, taps, fits);
    }

    int count() {
        return Math.ceilDiv(outputs, size);
    }

    int widestSpan() {
        int widest = 0;
        for (int band = 0; band < count(); band++) {
            widest = Math.max(widest, span(band));
        }
        return widest;
    }

    /** Adds a table of each band's lowest input and its count of inputs. */
    Argument spans(Plan.Builder plan) {
        return Tables.ints(plan, 2 * count(), i -> i % 2 == 0 ? lowest(i / 2) : span(i / 2));
    }

    int lowest(int band) {
        int lowest = Integer.MAX_VALUE;
        for (int output = band * size; output < Math.min((band + 1) * size, outputs); output++) {
            lowest = Math.min(lowest, first.applyAsInt(output));
        }
        return lowest;
    }

    int span(int band) {
        int highest = 0;
        for (int output = band * size; output < Math.min((band + 1) * size, outputs); output++) {
            highest = Math.max(highest, first.applyAsInt(output));
        }
        return highest + taps - lowest(band);
    }
}
