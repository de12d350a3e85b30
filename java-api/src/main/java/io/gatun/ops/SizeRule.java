package io.gatun.ops;

import io.gatun.internal.geometry.Sizing;
import io.gatun.internal.geometry.Sizing.Rule;
import java.io.Serializable;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The size to which a {@link Preprocess} resizes each picture. No side becomes less than 1. Instances are immutable, and a
 * size below 1 throws {@link IllegalArgumentException}.
 */
public final class SizeRule implements Serializable {
    private static final long serialVersionUID = 1;

    /** Everything that was set. */
    final Sizing sizing;

    /** The resizes that come before it. */
    @SuppressWarnings("serial") // The JDK's own lists are serializable.
    final List<Sizing> earlier;

    private SizeRule(List<Sizing> earlier, Sizing sizing) {
        this.earlier = earlier;
        this.sizing = sizing;
    }

    private static SizeRule of(Rule rule, long first, long second) {
        return new SizeRule(List.of(), new Sizing(rule, first, second, 1, RoundingMode.HALF_EVEN, 1));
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
     * {@return the rule that fits a picture in a box, as timm and OpenCLIP do} It differs from {@link #within} only where
     * a side comes to a half.
     *
     * @param height the box's height
     * @param width the box's width
     */
    public static SizeRule fitting(int height, int width) {
        return of(Rule.FITTING, height, width);
    }

    /**
     * {@return the rule that gives the smallest size that covers a box, keeping the aspect ratio, as timm does}
     *
     * @param height the box's height
     * @param width the box's width
     */
    public static SizeRule covering(int height, int width) {
        return of(Rule.COVERING, height, width);
    }

    /**
     * {@return the rule that shrinks a picture into a box and enlarges none, as Pixtral does} Sides round down.
     *
     * @param height the box's height
     * @param width the box's width
     */
    public static SizeRule atMost(int height, int width) {
        return of(Rule.AT_MOST, height, width);
    }

    /**
     * {@return Donut's rule: if a picture passes a box, its longer side is cut down to the box's side there}
     *
     * @param height the box's height
     * @param width the box's width
     */
    public static SizeRule thumbnail(int height, int width) {
        return of(Rule.THUMBNAIL, height, width);
    }

    /**
     * {@return the rule that sets the longer side and makes the shorter one even, as Idefics3 does}
     *
     * @param length the resized longer side; more than 4096 counts as that
     */
    public static SizeRule longerSideEven(int length) {
        return of(Rule.LONGER_SIDE_EVEN, length, length);
    }

    /**
     * {@return the rule that gives the most whole patches within a budget, keeping the aspect ratio}
     *
     * @param side a patch's side
     * @param most the budget
     * @param rounding {@code CEILING} as in SigLIP 2, or {@code FLOOR} as in Gemma 4
     */
    public static SizeRule patches(int side, int most, RoundingMode rounding) {
        if (rounding != RoundingMode.CEILING && rounding != RoundingMode.FLOOR) {
            throw new IllegalArgumentException("the rounding is " + rounding + "; expected CEILING or FLOOR");
        }
        return of(Rule.PATCHES, 1, most).multipleOf(side, rounding);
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
        return multipleOf(n, RoundingMode.HALF_EVEN);
    }

    /**
     * {@return this rule with each side rounded to a multiple of {@code n}, and to at least {@code n}}
     *
     * @param n such as a model's patch size
     * @param rounding {@code HALF_EVEN}, {@code FLOOR} or {@code CEILING}
     */
    public SizeRule multipleOf(int n, RoundingMode rounding) {
        return new SizeRule(earlier, sizing.withMultiple(n, rounding));
    }

    /**
     * {@return this rule with no side shorter than a length} With {@link #pixels}, a picture that has one is first taken
     * as enlarged, as in GLM-4V.
     *
     * @param length the least for each side
     */
    public SizeRule atLeast(int length) {
        return new SizeRule(
                earlier,
                new Sizing(
                        sizing.rule(), sizing.first(), sizing.second(), sizing.multiple(), sizing.rounding(), length));
    }

    /**
     * {@return the rule that resizes by this one, and then resizes that result} The pixels differ from those of one resize.
     *
     * @param next the rule of the second resize
     */
    public SizeRule then(SizeRule next) {
        return new SizeRule(
                Stream.of(earlier, List.of(sizing), next.earlier)
                        .flatMap(List::stream)
                        .toList(),
                next.sizing);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SizeRule that && sizing.equals(that.sizing) && earlier.equals(that.earlier);
    }

    @Override
    public int hashCode() {
        return sizing.toString().hashCode();
    }

    @Override
    public String toString() {
        return earlier.stream().map(each -> each + ", then ").collect(Collectors.joining()) + sizing;
    }
}
