package io.gatun.internal.op.preprocess;

import java.io.Serializable;

/** How a preprocess turns a pixel's bytes into a model's numbers. */
public record Colouring(boolean fromBgr, boolean toBgr, Rgb fill, double scale, Rgb mean, Rgb std)
        implements Serializable {
    public static final Colouring DEFAULT =
            new Colouring(false, false, new Rgb(0, 0, 0), 1 / 255.0, new Rgb(0, 0, 0), new Rgb(1, 1, 1));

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
            if (fill.get(colour) < 0 || fill.get(colour) > 255) {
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

    /** Returns the number for a level of a colour, rounded to float after each step as torchvision's is. */
    float value(int colour, int level) {
        return ((float) (level * scale) - (float) mean.get(colour)) / (float) std.get(colour);
    }

    @Override
    public String toString() {
        return (fromBgr ? "BGR" : "RGB") + " to " + (toBgr ? "BGR" : "RGB") + ", fill " + fill + ", scale " + scale
                + ", mean " + mean + ", std " + std;
    }
}
