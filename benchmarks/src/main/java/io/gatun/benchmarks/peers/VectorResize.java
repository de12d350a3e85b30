package io.gatun.benchmarks.peers;

import static io.gatun.benchmarks.peers.Floats.LANES;
import static io.gatun.benchmarks.peers.Floats.SPECIES;

import io.gatun.benchmarks.work.Work;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import jdk.incubator.vector.FloatVector;

/** A linear resize of planes in the Vector API: each source line is resized once, by gathers, and lines are blended. */
final class VectorResize {
    private final Work.Linear work;
    private final int[] lefts;
    private final float[] fractions;

    VectorResize(Work.Linear work) {
        this.work = work;
        lefts = new int[work.width()];
        fractions = new float[work.width()];
        for (int i = 0; i < lefts.length; i++) {
            double column = Work.Linear.coordinate(i, work.sourceWidth(), work.width());
            lefts[i] = (int) column;
            fractions[i] = (float) (column - lefts[i]);
        }
    }

    void planes(HostOperands operands, long first, long end) {
        int height = work.sourceHeight();
        // One more than the width, for the last column's neighbour of weight 0.
        float[] source = new float[work.sourceWidth() + 1];
        float[][] lines = new float[2][lefts.length];
        for (long plane = first; plane < end; plane++) {
            int resizedUpTo = 0;
            for (int y = 0; y < work.height(); y++) {
                double row = Work.Linear.coordinate(y, height, work.height());
                int top = (int) row;
                int bottom = Math.min(top + 1, height - 1);
                for (int line = Math.max(resizedUpTo, top); line <= bottom; line++) {
                    resizeLine(operands.x(), plane * height + line, source, lines[line % 2]);
                }
                resizedUpTo = bottom + 1;
                long at = (plane * work.height() + y) * lefts.length;
                blend(lines[top % 2], lines[bottom % 2], (float) (row - top), operands.out(), at);
            }
        }
    }

    private void resizeLine(MemorySegment x, long line, float[] source, float[] resized) {
        int width = source.length - 1;
        MemorySegment.copy(x, ValueLayout.JAVA_FLOAT, line * width * Float.BYTES, source, 0, width);
        for (int next = 0; next < resized.length; next += LANES) {
            int i = Math.min(next, resized.length - LANES);
            FloatVector left = FloatVector.fromArray(SPECIES, source, 0, lefts, i);
            FloatVector right = FloatVector.fromArray(SPECIES, source, 1, lefts, i);
            right.sub(left)
                    .fma(FloatVector.fromArray(SPECIES, fractions, i), left)
                    .intoArray(resized, i);
        }
    }

    private static void blend(float[] top, float[] bottom, float fraction, MemorySegment out, long at) {
        for (int next = 0; next < top.length; next += LANES) {
            int i = Math.min(next, top.length - LANES);
            FloatVector upper = FloatVector.fromArray(SPECIES, top, i);
            Floats.store(
                    FloatVector.fromArray(SPECIES, bottom, i)
                            .sub(upper)
                            .mul(fraction)
                            .add(upper),
                    out,
                    at + i);
        }
    }
}
