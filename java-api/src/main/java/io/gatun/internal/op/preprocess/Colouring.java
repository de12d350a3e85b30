package io.gatun.internal.op.preprocess;

import io.gatun.DType;
import io.gatun.internal.op.resize.fixed.FixedLaunches;
import java.io.Serializable;
import java.nio.IntBuffer;

/**
 * How a preprocess turns a pixel's bytes into a model's numbers.
 *
 * @param fill the margins' levels, or if {@code fillIsFinal} their numbers
 */
public record Colouring(boolean fromBgr, boolean toBgr, Rgb fill, boolean fillIsFinal, double scale, Rgb mean, Rgb std)
        implements Serializable {
    private static final int LEVELS = 256;

    public static final Colouring DEFAULT =
            new Colouring(false, false, new Rgb(0, 0, 0), false, 1 / 255.0, new Rgb(0, 0, 0), new Rgb(1, 1, 1));

    public record Rgb(double red, double green, double blue) implements Serializable {
        /** Returns red for 0, green for 1 and blue for 2. */
        public double get(int colour) {
            return colour == 0 ? red : colour == 1 ? green : blue;
        }

        @Override
        public String toString() {
            return "(" + red + ", " + green + ", " + blue + ")";
        }
    }

    public Colouring {
        if (!Float.isFinite((float) scale)) {
            throw new IllegalArgumentException("the scale is " + scale + "; expected a finite float");
        }
        for (int colour = 0; colour < 3; colour++) {
            if (!Float.isFinite((float) fill.get(colour))) {
                throw new IllegalArgumentException("the fill is " + fill + "; expected finite floats");
            }
            if (!fillIsFinal && (fill.get(colour) < 0 || fill.get(colour) > 255)) {
                throw new IllegalArgumentException("the fill colour is " + fill + "; expected levels from 0 to 255");
            }
            if (!Float.isFinite((float) mean.get(colour))) {
                throw new IllegalArgumentException("the mean is " + mean + "; expected finite floats");
            }
            float deviation = (float) std.get(colour);
            if (!(deviation > 0 && Float.isFinite(deviation))) {
                throw new IllegalArgumentException("the std is " + std + "; expected finite floats above 0");
            }
        }
    }

    public Colouring withOrder(boolean from, boolean to) {
        return new Colouring(from, to, fill, fillIsFinal, scale, mean, std);
    }

    public Colouring withFill(Rgb changed, boolean isFinal) {
        return new Colouring(fromBgr, toBgr, changed, isFinal, scale, mean, std);
    }

    public Colouring withNumbers(double newScale, Rgb newMean, Rgb newStd) {
        return new Colouring(fromBgr, toBgr, fill, fillIsFinal, newScale, newMean, newStd);
    }

    /** Returns the colouring of RGB levels that are resized again. A fill that is final becomes the nearest level. */
    Colouring forStage() {
        return DEFAULT.withFill(new Rgb(fillLevel(0), fillLevel(1), fillLevel(2)), false);
    }

    /** Returns the fill's levels, with the first channel's in the lowest byte. */
    int packedFill(boolean bgr) {
        return fillLevel(bgr ? 2 : 0) | fillLevel(1) << Byte.SIZE | fillLevel(bgr ? 0 : 2) << Short.SIZE;
    }

    private int fillLevel(int colour) {
        double level = fillIsFinal ? (fill.get(colour) * std.get(colour) + mean.get(colour)) / scale : fill.get(colour);
        return Math.clamp((long) Math.rint(level), 0, LEVELS - 1);
    }

    /** Returns the {@code values} of {@code job.cl}: for each channel, the bits of its 256 levels and its margin, and its formula. */
    int[] table(DType type) {
        // The first part has 16 bits, so that its product with a level is exact.
        float high = Float.intBitsToFloat(Float.floatToRawIntBits((float) scale) & ~0xff);
        float low = (float) (scale - high);
        boolean computable = true;
        for (int level = 0; level < LEVELS; level++) {
            computable &= Float.compare(level * high + level * low, (float) (level * scale)) == 0;
        }
        IntBuffer bits = IntBuffer.allocate(Arrangement.COLOURS * FixedLaunches.VALUES);
        for (int channel = 0; channel < Arrangement.COLOURS; channel++) {
            int colour = toBgr ? Arrangement.COLOURS - 1 - channel : channel;
            for (int i = 0; i <= LEVELS; i++) {
                double level = i == LEVELS ? fill.get(colour) : i;
                float value = i == LEVELS && fillIsFinal ? (float) level : value(colour, level);
                bits.put(
                        switch (type) {
                            case U8 -> Math.clamp((long) Math.rint(level), 0, LEVELS - 1);
                            case F16 -> Float.floatToFloat16(value);
                            default -> Float.floatToRawIntBits(value);
                        });
            }
            for (double number : new double[] {high, low, mean.get(colour), computable ? std.get(colour) : 0}) {
                bits.put(Float.floatToRawIntBits((float) number));
            }
        }
        return bits.array();
    }

    /** Returns the number for a level of a colour, rounded to float after each step as torchvision's is. */
    private float value(int colour, double level) {
        return ((float) (level * scale) - (float) mean.get(colour)) / (float) std.get(colour);
    }

    @Override
    public String toString() {
        return (fromBgr ? "BGR" : "RGB") + " to " + (toBgr ? "BGR" : "RGB")
                + (fillIsFinal ? ", normalised fill " : ", fill ") + fill + ", scale " + scale + ", mean " + mean
                + ", std " + std;
    }
}
