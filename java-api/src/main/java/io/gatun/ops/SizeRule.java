package io.gatun.ops;

import io.gatun.internal.geometry.Sizing;
import io.gatun.internal.geometry.Sizing.Rule;
import java.io.Serializable;
import java.math.RoundingMode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The size to which a {@link Preprocess} resizes each picture. No side becomes less than 1. Instances are immutable, and a
 * size below 1 throws {@link IllegalArgumentException}.
 */
public final class SizeRule implements Serializable {
    private static final long serialVersionUID = 1;

    /** Everything that was set. */
    final Sizing sizing;

    private SizeRule(Sizing sizing) {
        this.sizing = sizing;
    }

    private static SizeRule of(Rule rule, long first, long second) {
        return new SizeRule(new Sizing(rule, first, second, 1));
    }

    /** {@return the rule that keeps each picture's size} */
    public static SizeRule original() {
        return pixels(1, Long.MAX_VALUE);
    }

    /**
     * {@return the rule that gives one size, whatever the aspect ratio}
     *
     * @param height the resized height
     * @param width the resized width
     */
    public static SizeRule fixed(int height, int width) {
        return of(Rule.FIXED, height, width);
    }

    /**
     * {@return the rule that sets the shorter side and keeps the aspect ratio} The longer side is rounded down.
     *
     * @param length the resized shorter side
     */
    public static SizeRule shorterSide(int length) {
        return of(Rule.SHORTER_SIDE, length, Long.MAX_VALUE);
    }

    /**
     * {@return the rule that sets the shorter side, or less where the longer would pass a cap} It rounds as DETR does.
     *
     * @param length the resized shorter side
     * @param cap the most for the longer side
     */
    public static SizeRule shorterSide(int length, int cap) {
        return of(Rule.SHORTER_SIDE, length, cap);
    }

    /**
     * {@return the rule that sets the longer side and keeps the aspect ratio} A half rounds up, as in SAM.
     *
     * @param length the resized longer side
     */
    public static SizeRule longerSide(int length) {
        return within(length, length, RoundingMode.HALF_UP);
    }

    /**
     * {@return the rule that gives the largest size within a box, keeping the aspect ratio}
     *
     * @param height the box's height
     * @param width the box's width
     * @param rounding {@code HALF_EVEN} as in YOLO, {@code HALF_UP} or {@code FLOOR}
     */
    public static SizeRule within(int height, int width, RoundingMode rounding) {
        Rule rule = switch (Objects.requireNonNull(rounding, "rounding")) {
            case HALF_EVEN -> Rule.WITHIN_HALF_EVEN;
            case HALF_UP -> Rule.WITHIN_HALF_UP;
            case FLOOR -> Rule.WITHIN_FLOOR;
            default ->
                throw new IllegalArgumentException(
                        "the rounding is " + rounding + "; expected HALF_EVEN, HALF_UP or FLOOR");
        };
        return of(rule, height, width);
    }

    /**
     * {@return the rule that reaches either the height or the width, whichever needs a scale nearer to 1} It keeps the
     * aspect ratio, as DPT does.
     *
     * @param height the height to reach
     * @param width the width to reach
     */
    public static SizeRule leastChange(int height, int width) {
        return of(Rule.LEAST_CHANGE, height, width);
    }

    /**
     * {@return the rule that resizes only a picture with too few or too many pixels, keeping its aspect ratio} With
     * {@link #multipleOf} it is Qwen2-VL's.
     *
     * @param least the fewest pixels
     * @param most the most pixels, at least {@code least}
     */
    public static SizeRule pixels(long least, long most) {
        return of(Rule.PIXELS, least, most);
    }

    /**
     * {@return this rule with each side made a multiple of {@code n}} It takes the nearest, a tie to even, and at least
     * {@code n}; {@link #pixels} rounds into its budget.
     *
     * @param n such as a model's patch size
     */
    public SizeRule multipleOf(int n) {
        return new SizeRule(new Sizing(sizing.rule(), sizing.first(), sizing.second(), n));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SizeRule that && sizing.equals(that.sizing);
    }

    @Override
    public int hashCode() {
        return sizing.toString().hashCode();
    }

    @Override
    public String toString() {
        return sizing.toString();
    }
}
