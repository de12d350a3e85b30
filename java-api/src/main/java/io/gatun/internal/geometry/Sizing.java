package io.gatun.internal.geometry;

import java.io.Serializable;

/**
 * The arithmetic of a size rule. The order of its floating-point operations is that of the library that the rule comes
 * from, since their rounding decides some sizes.
 *
 * @param first with {@code second}: a height and a width, the shorter side and its cap, or the fewest and most pixels
 */
public record Sizing(Rule rule, long first, long second, int multiple) implements Serializable {
    public enum Rule {
        FIXED,
        SHORTER_SIDE,
        WITHIN_HALF_EVEN,
        WITHIN_HALF_UP,
        WITHIN_FLOOR,
        LEAST_CHANGE,
        PIXELS
    }

    public Sizing {
        if (first < 1 || second < 1 || multiple < 1) {
            throw new IllegalArgumentException(
                    "cannot preprocess to " + describe(rule, first, second, multiple) + ": expected 1 or more");
        }
        if (rule == Rule.PIXELS && first > second) {
            throw new IllegalArgumentException(
                    "cannot preprocess to " + describe(rule, first, second, multiple) + ": expected the fewest first");
        }
    }

    /** Whether every picture gets the size {@code first} by {@code second}. */
    boolean isConstant() {
        return rule == Rule.FIXED && first % multiple == 0 && second % multiple == 0;
    }

    public Size resized(long height, long width) {
        if (Math.min(height, width) < 1 || Math.max(height, width) > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("cannot preprocess a picture of height " + height + " and width " + width
                    + ": expected 1 to " + Integer.MAX_VALUE);
        }
        double down = (double) first / height;
        double across = (double) second / width;
        double within = Math.min(down, across);
        double least = Math.abs(1 - across) < Math.abs(1 - down) ? across : down;
        return switch (rule) {
            case FIXED -> nearest(down * height, across * width);
            case SHORTER_SIDE -> byShorterSide(height, width);
            case WITHIN_HALF_EVEN -> nearest(height * within, width * within);
            case WITHIN_HALF_UP -> nearest(Math.floor(height * within + 0.5), Math.floor(width * within + 0.5));
            case WITHIN_FLOOR -> nearest(Math.floor(height * within), Math.floor(width * within));
            case LEAST_CHANGE -> nearest(least * height, least * width);
            case PIXELS -> inBudget(height, width);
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
            newLonger = (long) newShorter == shorter ? (double) longer : Math.floor(exact * longer / shorter);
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
        return nearest(rows, columns);
    }

    private Size nearest(double height, double width) {
        return ofSteps(Math.rint(height / multiple), Math.rint(width / multiple));
    }

    private Size ofSteps(double down, double across) {
        return new Size((long) (Math.max(down, 1) * multiple), (long) (Math.max(across, 1) * multiple));
    }

    private static String describe(Rule rule, long first, long second, int multiple) {
        String box = "height " + first + " and width " + second;
        String size = switch (rule) {
            case FIXED -> box;
            case SHORTER_SIDE -> "shorter side " + first + (second == Long.MAX_VALUE ? "" : " with cap " + second);
            case WITHIN_HALF_EVEN, WITHIN_HALF_UP, WITHIN_FLOOR, LEAST_CHANGE -> rule + " of " + box;
            case PIXELS ->
                first == 1 && second == Long.MAX_VALUE ? "the original size" : first + " to " + second + " pixels";
        };
        return multiple == 1 ? size : size + " in multiples of " + multiple;
    }

    @Override
    public String toString() {
        return describe(rule, first, second, multiple);
    }
}
