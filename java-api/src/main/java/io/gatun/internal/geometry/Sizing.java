package io.gatun.internal.geometry;

import java.io.Serializable;
import java.math.RoundingMode;

/**
 * The arithmetic of a size rule. The order of its floating-point operations is that of the library that the rule comes
 * from, since their rounding decides some sizes.
 *
 * @param first with {@code second}: a height and a width, the shorter side and its cap, or the fewest and most pixels or patches
 * @param rounding to a multiple
 */
public record Sizing(Rule rule, long first, long second, int multiple, RoundingMode rounding, int shortest)
        implements Serializable {
    /** Idefics3 resizes to no longer side. */
    private static final int MAX_EVEN_SIDE = 4096;

    public enum Rule {
        FIXED,
        SHORTER_SIDE,
        WITHIN_HALF_EVEN,
        WITHIN_HALF_UP,
        WITHIN_FLOOR,
        LEAST_CHANGE,
        FITTING,
        COVERING,
        AT_MOST,
        THUMBNAIL,
        LONGER_SIDE_EVEN,
        PIXELS,
        PATCHES
    }

    public Sizing {
        if (first < 1 || second < 1 || multiple < 1 || shortest < 1) {
            throw new IllegalArgumentException("cannot preprocess to " + describe(rule, first, second, multiple)
                    + (shortest < 1 ? " with sides of " + shortest : "") + ": expected 1 or more");
        }
        if (rule == Rule.PIXELS && first > second) {
            throw new IllegalArgumentException(
                    "cannot preprocess to " + describe(rule, first, second, multiple) + ": expected the fewest first");
        }
    }

    public Sizing withMultiple(int n, RoundingMode mode) {
        if (mode != RoundingMode.HALF_EVEN && mode != RoundingMode.FLOOR && mode != RoundingMode.CEILING) {
            throw new IllegalArgumentException("the rounding is " + mode + "; expected HALF_EVEN, FLOOR or CEILING");
        }
        return new Sizing(rule, first, second, n, mode, shortest);
    }

    /** Whether every picture gets one size. */
    boolean isConstant() {
        // A tie between two multiples can fall either way.
        return rule == Rule.FIXED
                && (rounding != RoundingMode.HALF_EVEN || (first % multiple == 0 && second % multiple == 0));
    }

    static void requireSides(Size picture) {
        if (Math.min(picture.height(), picture.width()) < 1
                || Math.max(picture.height(), picture.width()) > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("cannot preprocess a picture of height " + picture.height()
                    + " and width " + picture.width() + ": expected 1 to " + Integer.MAX_VALUE);
        }
    }

    Size resized(Size picture) {
        requireSides(picture);
        long height = picture.height();
        long width = picture.width();
        double down = (double) first / height;
        double across = (double) second / width;
        double within = Math.min(down, across);
        double least = Math.abs(1 - across) < Math.abs(1 - down) ? across : down;
        double tall = (double) height / first;
        double wide = (double) width / second;
        return switch (rule) {
            case FIXED -> nearest(down * height, across * width);
            case SHORTER_SIDE -> byShorterSide(height, width);
            case WITHIN_HALF_EVEN -> nearest(height * within, width * within);
            case WITHIN_HALF_UP -> nearest(Math.floor(height * within + 0.5), Math.floor(width * within + 0.5));
            case WITHIN_FLOOR -> nearest(Math.floor(height * within), Math.floor(width * within));
            case LEAST_CHANGE -> nearest(least * height, least * width);
            case FITTING -> nearest(height / Math.max(tall, wide), width / Math.max(tall, wide));
            case COVERING -> nearest(height / Math.min(tall, wide), width / Math.min(tall, wide));
            case AT_MOST -> {
                double ratio = Math.max(Math.max(tall, wide), 1);
                yield nearest(Math.floor(height / ratio), Math.floor(width / ratio));
            }
            case THUMBNAIL -> thumbnail(height, width);
            case LONGER_SIDE_EVEN -> byEvenSides(height, width);
            case PIXELS -> {
                double grow = Math.max((double) shortest / Math.min(height, width), 1);
                yield inBudget((long) (height * grow), (long) (width * grow));
            }
            case PATCHES ->
                rounding == RoundingMode.FLOOR ? inWholePatches(height, width) : inCoveringPatches(height, width);
        };
    }

    private Size byShorterSide(long height, long width) {
        long shorter = Math.min(height, width);
        long longer = Math.max(height, width);
        double newShorter = (double) first;
        double newLonger = (double) Math.floorDiv(first * longer, shorter);
        if ((double) longer / shorter * first > (double) second) {
            double exact = (double) second * shorter / longer;
            newShorter = Math.rint(exact);
            // YOLOS, which alone rounds down to a multiple, keeps the size of no tall picture.
            boolean keeps = (long) newShorter == shorter && (rounding != RoundingMode.FLOOR || width >= height);
            newLonger = keeps ? (double) longer : Math.floor(exact * longer / shorter);
        }
        return width < height ? nearest(newLonger, newShorter) : nearest(newShorter, newLonger);
    }

    private Size inBudget(long height, long width) {
        double rows = Math.rint((double) height / multiple) * multiple;
        double columns = Math.rint((double) width / multiple) * multiple;
        double area = (double) height * width;
        if (rows * columns > (double) second) {
            double shrink = Math.sqrt(area / second);
            return ofSteps(Math.floor(height / shrink / multiple), Math.floor(width / shrink / multiple));
        }
        if (rows * columns < (double) first && first > 1) {
            double grow = Math.sqrt(first / area);
            return ofSteps(Math.ceil(height * grow / multiple), Math.ceil(width * grow / multiple));
        }
        return nearest((double) height, (double) width);
    }

    private Size thumbnail(long height, long width) {
        long rows = Math.min(height, first);
        long columns = Math.min(width, second);
        boolean fits = rows == height && columns == width;
        return nearest(
                fits || width <= height ? (double) rows : (double) Math.floorDiv(height * columns, width),
                fits || height <= width ? (double) columns : (double) Math.floorDiv(width * rows, height));
    }

    private Size byEvenSides(long height, long width) {
        boolean wide = width >= height;
        double aspect = (double) width / height;
        long longer = first;
        long shorter = (long) (wide ? longer / aspect : longer * aspect);
        shorter = Math.max(shorter + shorter % 2, 1);
        if (longer > MAX_EVEN_SIDE) {
            shorter = (long)
                    (wide ? MAX_EVEN_SIDE / ((double) longer / shorter) : MAX_EVEN_SIDE * ((double) shorter / longer));
            longer = MAX_EVEN_SIDE;
        }
        return wide ? nearest((double) shorter, (double) longer) : nearest((double) longer, (double) shorter);
    }

    /** Gemma 4's. */
    private Size inWholePatches(long height, long width) {
        double scale = Math.sqrt((double) second * multiple * multiple / (height * width));
        double rows = Math.floor(scale * height / multiple);
        double columns = Math.floor(scale * width / multiple);
        if (rows == 0) {
            return ofSteps(1, (double) Math.min(width / height, second));
        }
        return columns == 0 ? ofSteps((double) Math.min(height / width, second), 1) : ofSteps(rows, columns);
    }

    /** SigLIP 2's search for the largest scale, whose bounds decide some sizes. */
    private Size inCoveringPatches(long height, long width) {
        double low = 1e-5 / 10;
        for (double high = 100; high - low >= 1e-5; ) {
            double scale = (low + high) / 2;
            if (Math.ceil(height * scale / multiple) * Math.ceil(width * scale / multiple) <= (double) second) {
                low = scale;
            } else {
                high = scale;
            }
        }
        return ofSteps(Math.ceil(height * low / multiple), Math.ceil(width * low / multiple));
    }

    private Size nearest(double height, double width) {
        return ofSteps(steps(Math.max(height, shortest)), steps(Math.max(width, shortest)));
    }

    private double steps(double side) {
        return switch (rounding) {
            case FLOOR -> Math.floor(Math.rint(side) / multiple);
            case CEILING -> Math.ceil(Math.rint(side) / multiple);
            default -> Math.rint(side / multiple);
        };
    }

    private Size ofSteps(double down, double across) {
        return new Size((long) (Math.max(down, 1) * multiple), (long) (Math.max(across, 1) * multiple));
    }

    private static String describe(Rule rule, long first, long second, int multiple) {
        String box = "height " + first + " and width " + second;
        String size = switch (rule) {
            case FIXED -> box;
            case SHORTER_SIDE -> "shorter side " + first + (second == Long.MAX_VALUE ? "" : " with cap " + second);
            case WITHIN_HALF_EVEN, WITHIN_HALF_UP, WITHIN_FLOOR, LEAST_CHANGE, FITTING, COVERING, AT_MOST, THUMBNAIL ->
                rule + " of " + box;
            case LONGER_SIDE_EVEN -> "longer side " + first + " and an even shorter one";
            case PATCHES -> "at most " + second + " patches";
            case PIXELS ->
                first == 1 && second == Long.MAX_VALUE ? "the original size" : first + " to " + second + " pixels";
        };
        return multiple == 1 ? size : size + " in multiples of " + multiple;
    }

    @Override
    public String toString() {
        return describe(rule, first, second, multiple)
                + (rounding == RoundingMode.HALF_EVEN ? "" : " by " + rounding)
                + (shortest == 1 ? "" : ", at least " + shortest);
    }
}
