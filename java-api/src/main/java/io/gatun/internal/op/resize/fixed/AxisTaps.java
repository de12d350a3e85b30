package io.gatun.internal.op.resize.fixed;

import io.gatun.internal.geometry.Extent;
import io.gatun.internal.op.resize.Preset;
import io.gatun.internal.op.resize.Sampling;

/** The inputs and weights of the outputs that a frame shows on one axis, in a library's fixed point. */
public sealed interface AxisTaps permits PillowTaps, OpenCvTaps {
    /** The weights as a kernel reads them, with the fields of {@code Pass} that describe them. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Table(int taps, int steps, int digits, int shift, int[] words) {
        /** For a pass whose words the host does not make. */
        static final Table NONE = new Table(0, 0, 1, 0, new int[0]);
    }

    /** The first input that is read; the table counts from it. */
    int lowest();

    /** The inputs from the first that is read to the last. */
    int inputs();

    Table table(boolean cooperative);

    static boolean supports(Preset method) {
        return method == Preset.OPENCV_LINEAR || method == Preset.TORCH_NEAREST_EXACT || method.library.isLikePillow();
    }

    /** Refuses an axis whose table would pass the limits, without building it. */
    static void requireFits(Preset method, Extent extent) {
        if (method == Preset.OPENCV_LINEAR) {
            OpenCvTaps.requireFits(extent);
        } else {
            PillowTaps.requireFits(Sampling.of(method), extent);
        }
    }

    /** Returns the taps of an axis, whose {@link #lowest} is a multiple of {@code alignment}. */
    static AxisTaps of(Preset method, Extent extent, int alignment) {
        return method == Preset.OPENCV_LINEAR
                ? new OpenCvTaps(extent, alignment)
                : new PillowTaps(Sampling.of(method), extent, alignment);
    }
}
