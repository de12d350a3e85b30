package io.gatun.ops;

import io.gatun.DType;
import io.gatun.internal.op.preprocess.Colouring;
import io.gatun.internal.op.preprocess.Colouring.Rgb;
import io.gatun.internal.op.preprocess.Framing;
import io.gatun.internal.op.preprocess.Framing.Fit;
import io.gatun.internal.op.preprocess.PreprocessPlanner;
import io.gatun.internal.op.resize.Sampling;
import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How {@code Ops.preprocess} makes a model's input of U8 pictures: it resizes each as Pillow does, centres it in a frame,
 * and maps each level v to {@code (v * scale - mean) / std}. Pictures are HWC with 3 channels, 1 (grey, which is repeated),
 * or 4 or 2 (the same with alpha, which is dropped); the result always has 3.
 *
 * <p>Unless set, the filter is bilinear, the scale 1 / 255, the mean 0, the std 1, the fill black, and the result F32, RGB
 * and NCHW. Colours are always given as red, green, blue, whatever the order in memory. Instances are immutable: each
 * switch returns a changed copy, or throws {@link IllegalArgumentException} for a value out of range.
 */
public final class Preprocess implements Serializable {
    private static final long serialVersionUID = 1;

    /**
     * Where a picture lies in the result: its point (x, y) is at {@code (x * scaleX + offsetX, y * scaleY + offsetY)}.
     * Coordinates are in pixels from the top left corner, so the first pixel's centre is (0.5, 0.5).
     *
     * @param scaleX the resized width over the picture's
     * @param scaleY the resized height over the picture's
     * @param offsetX the margin on the left, or minus the columns that were cropped there
     * @param offsetY the margin at the top, or minus the rows that were cropped there
     */
    public record Placement(double scaleX, double scaleY, long offsetX, long offsetY) implements Serializable {
        /**
         * {@return the picture's x for an x in the result}
         *
         * @param x a horizontal coordinate in the result, such as the edge of a detected box
         */
        public double sourceX(double x) {
            return (x - offsetX) / scaleX;
        }

        /**
         * {@return the picture's y for a y in the result}
         *
         * @param y a vertical coordinate in the result
         */
        public double sourceY(double y) {
            return (y - offsetY) / scaleY;
        }
    }

    /** Everything that was set. */
    final PreprocessPlanner planner;

    private Preprocess(Framing framing, Resize.Method filter, Colouring colouring, DType type, boolean channelsLast) {
        planner = new PreprocessPlanner(framing, filter, colouring, type, channelsLast);
    }

    private static Preprocess of(Framing framing) {
        return new Preprocess(framing, Resize.Method.PILLOW_BILINEAR, Colouring.DEFAULT, DType.F32, false);
    }

    /** {@return torchvision's ImageNet recipe: bilinear to a shorter side of 256, the central 224 by 224, normalised} */
    public static Preprocess imagenet() {
        return centerCrop(256, 224, 224).mean(0.485, 0.456, 0.406).std(0.229, 0.224, 0.225);
    }

    /** {@return CLIP's recipe: bicubic to a shorter side of 224, the central 224 by 224, normalised} */
    public static Preprocess clip() {
        return centerCrop(224, 224, 224)
                .filter(Resize.Method.PILLOW_BICUBIC)
                .mean(0.48145466, 0.4578275, 0.40821073)
                .std(0.26862954, 0.26130258, 0.27577711);
    }

    /**
     * {@return a recipe that keeps the aspect ratio and takes the centre} Sizes and offsets are those of torchvision's
     * {@code Resize(shorterSide)} and {@code CenterCrop}. A frame larger than the resized picture is filled round it.
     *
     * @param shorterSide the length to which the picture's shorter side is resized
     * @param height the result's height
     * @param width the result's width
     */
    public static Preprocess centerCrop(int shorterSide, int height, int width) {
        return of(new Framing(Fit.CROP, shorterSide, height, width));
    }

    /**
     * {@return a recipe that resizes the whole picture to the frame, whatever its aspect ratio}
     *
     * @param height the result's height
     * @param width the result's width
     */
    public static Preprocess stretch(int height, int width) {
        return of(new Framing(Fit.STRETCH, 0, height, width));
    }

    /**
     * {@return a recipe that fits the whole picture in the frame, keeps its aspect ratio and fills the margins}
     *
     * @param height the result's height
     * @param width the result's width
     */
    public static Preprocess letterbox(int height, int width) {
        return of(new Framing(Fit.LETTERBOX, 0, height, width));
    }

    /**
     * {@return this recipe with another filter}
     *
     * @param method one of the {@code PILLOW_} presets
     */
    public Preprocess filter(Resize.Method method) {
        if (Sampling.of(Objects.requireNonNull(method, "method")).library() != Sampling.Library.PILLOW) {
            throw new IllegalArgumentException("preprocess's filter is " + method + "; expected a PILLOW_ preset");
        }
        return new Preprocess(planner.framing(), method, planner.colouring(), planner.type(), planner.channelsLast());
    }

    /**
     * {@return this recipe with another colour in the margins} It is normalised as the picture's pixels are.
     *
     * @param red a level from 0 to 255
     * @param green a level from 0 to 255
     * @param blue a level from 0 to 255
     */
    public Preprocess fill(int red, int green, int blue) {
        Colouring c = planner.colouring();
        return with(new Colouring(c.fromBgr(), c.toBgr(), new Rgb(red, green, blue), c.scale(), c.mean(), c.std()));
    }

    /**
     * {@return this recipe with another factor on the levels}
     *
     * @param factor 1 / 255.0 for values from 0 to 1, or 1 for a model that takes levels
     */
    public Preprocess scale(double factor) {
        Colouring c = planner.colouring();
        return with(new Colouring(c.fromBgr(), c.toBgr(), c.fill(), factor, c.mean(), c.std()));
    }

    /**
     * {@return this recipe with other means, which are subtracted after scaling}
     *
     * @param red the red channel's mean
     * @param green the green channel's mean
     * @param blue the blue channel's mean
     */
    public Preprocess mean(double red, double green, double blue) {
        Colouring c = planner.colouring();
        return with(new Colouring(c.fromBgr(), c.toBgr(), c.fill(), c.scale(), new Rgb(red, green, blue), c.std()));
    }

    /**
     * {@return this recipe with other standard deviations, which divide last}
     *
     * @param red the red channel's, above 0
     * @param green the green channel's, above 0
     * @param blue the blue channel's, above 0
     */
    public Preprocess std(double red, double green, double blue) {
        Colouring c = planner.colouring();
        return with(new Colouring(c.fromBgr(), c.toBgr(), c.fill(), c.scale(), c.mean(), new Rgb(red, green, blue)));
    }

    /** {@return this recipe for pictures whose channels are BGR or BGRA, as OpenCV's are} */
    public Preprocess fromBgr() {
        Colouring c = planner.colouring();
        return with(new Colouring(true, c.toBgr(), c.fill(), c.scale(), c.mean(), c.std()));
    }

    /** {@return this recipe with the result's channels in the order blue, green, red} */
    public Preprocess toBgr() {
        Colouring c = planner.colouring();
        return with(new Colouring(c.fromBgr(), true, c.fill(), c.scale(), c.mean(), c.std()));
    }

    /**
     * {@return this recipe with another type of result}
     *
     * @param resultType F32 or F16
     */
    public Preprocess dtype(DType resultType) {
        if (resultType != DType.F32 && resultType != DType.F16) {
            throw new IllegalArgumentException("cannot preprocess to " + resultType + ": expected F32 or F16");
        }
        return new Preprocess(
                planner.framing(), planner.filter(), planner.colouring(), resultType, planner.channelsLast());
    }

    /** {@return this recipe with an NHWC result} */
    public Preprocess channelsLast() {
        return new Preprocess(planner.framing(), planner.filter(), planner.colouring(), planner.type(), true);
    }

    /**
     * {@return the shape of the result for a batch}
     *
     * @param pictures the number of pictures
     */
    public long[] shape(long pictures) {
        return planner.shape(pictures);
    }

    /**
     * {@return where this recipe puts a picture, for mapping detections back to it}
     *
     * @param height the picture's height
     * @param width the picture's width
     */
    public Placement placement(long height, long width) {
        Framing.Extents extents = planner.framing().place(height, width);
        return new Placement(
                (double) extents.columns().resized() / width,
                (double) extents.rows().resized() / height,
                extents.columns().offset(),
                extents.rows().offset());
    }

    private Preprocess with(Colouring changed) {
        return new Preprocess(planner.framing(), planner.filter(), changed, planner.type(), planner.channelsLast());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Preprocess that && planner.equals(that.planner);
    }

    @Override
    public int hashCode() {
        return planner.hashCode();
    }

    @Override
    public String toString() {
        return "Preprocess[" + planner.framing() + ", " + planner.filter() + ", " + planner.colouring() + ", "
                + planner.type() + (planner.channelsLast() ? " NHWC]" : " NCHW]");
    }
}
