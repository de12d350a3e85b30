package io.gatun.ops;

import io.gatun.internal.op.resize.Preset;
import io.gatun.internal.op.resize.ResizeAxis;
import io.gatun.internal.op.resize.ResizePlanner;
import io.gatun.internal.op.resize.Sampling;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How {@code Ops.resize} changes the height and width of a tensor of rank 4 (a batch), 3 (one picture) or 2 (one plane).
 * Instances are immutable: each switch returns a changed copy.
 *
 * <p>To match a library, name its preset: {@code Resize.to(Resize.Method.TORCH_BILINEAR, 224, 224)}. To match an ONNX
 * Resize node, start from {@link #nearest}, {@link #linear} or {@link #cubic}, which have ONNX's defaults, and set the
 * node's attributes. A switch that the method does not have throws {@link IllegalArgumentException}.
 *
 * <p>OpenCV's and Pillow's presets take HWC and NHWC, and all the others CHW and NCHW, unless {@link #channelsLast} or
 * {@link #channelsFirst} states the layout. Without either, a tensor that looks like the other layout is refused: one with
 * more than 4 channels last, or under a channels-first method one whose last axis has at most 4 and follows two longer ones.
 */
public final class Resize implements Serializable {
    private static final long serialVersionUID = 1;

    /** A plain filter, which takes switches, or a preset, which has its library's rules and its library's layout. */
    public enum Method {
        /** The nearest element, as in ONNX. Channels first. */
        NEAREST,
        /** Linear interpolation, as in ONNX. Channels first. */
        LINEAR,
        /** Cubic interpolation, as in ONNX. Channels first. */
        CUBIC,
        /** PyTorch's {@code interpolate(mode="nearest")}. Channels first. */
        TORCH_NEAREST,
        /** PyTorch's {@code interpolate(mode="nearest-exact")}. Channels first. */
        TORCH_NEAREST_EXACT,
        /** PyTorch's {@code interpolate(mode="bilinear")}; takes {@link Coordinates#ALIGN_CORNERS}. Channels first. */
        TORCH_BILINEAR,
        /** PyTorch's {@code interpolate(mode="bicubic")}; takes {@link Coordinates#ALIGN_CORNERS}. Channels first. */
        TORCH_BICUBIC,
        /** PyTorch's {@code interpolate(mode="bilinear", antialias=True)}. Channels first. */
        TORCH_BILINEAR_ANTIALIAS,
        /** PyTorch's {@code interpolate(mode="bicubic", antialias=True)}. Channels first. */
        TORCH_BICUBIC_ANTIALIAS,
        /** OpenCV's {@code INTER_LINEAR}; on U8, bit for bit. Channels last. */
        OPENCV_LINEAR,
        /** OpenCV's {@code INTER_CUBIC} as it is on floats. Channels last. */
        OPENCV_CUBIC,
        /** Pillow's {@code NEAREST}, bit for bit. U8 only, channels last. */
        PILLOW_NEAREST,
        /** Pillow's {@code BOX}, bit for bit. U8 only, channels last. */
        PILLOW_BOX,
        /** Pillow's {@code BILINEAR}, bit for bit. U8 only, channels last. */
        PILLOW_BILINEAR,
        /** Pillow's {@code BICUBIC}, bit for bit. U8 only, channels last. */
        PILLOW_BICUBIC,
        /** Pillow's {@code LANCZOS}, bit for bit. U8 only, channels last. */
        PILLOW_LANCZOS,
        /** Torchvision's antialiased {@code BILINEAR} resize of a tensor on a CPU, bit for bit. U8 only, channels first. */
        TORCHVISION_BILINEAR,
        /** Torchvision's antialiased {@code BICUBIC} resize of a tensor on a CPU, bit for bit. U8 only, channels first. */
        TORCHVISION_BICUBIC,
        /** Torchvision's {@code LANCZOS} resize of a tensor on a CPU, bit for bit. U8 only, channels first. */
        TORCHVISION_LANCZOS
    }

    /** The position that output index i reads on an axis of n inputs and m outputs, at scale s (m / n unless given). */
    public enum Coordinates {
        /** {@code (i + 0.5) / s - 0.5}; the default. */
        HALF_PIXEL,
        /** As {@link #HALF_PIXEL}, but 0 if m is 1. This is ONNX's mode of that name, not what PyTorch does. */
        PYTORCH_HALF_PIXEL,
        /** As {@link #HALF_PIXEL}, shifted so that the centres of input and output coincide. */
        HALF_PIXEL_SYMMETRIC,
        /** {@code i * (n - 1) / (n * s - 1)}, or 0 if m is 1. */
        ALIGN_CORNERS,
        /** {@code i / s}. */
        ASYMMETRIC
    }

    /** How {@link Method#NEAREST} makes an index of a position. */
    public enum Rounding {
        /** To the nearest, a tie downwards; the default. */
        ROUND_PREFER_FLOOR,
        /** To the nearest, a tie upwards. */
        ROUND_PREFER_CEIL,
        /** Downwards. */
        FLOOR,
        /** Upwards. */
        CEIL
    }

    /** Everything that was set. */
    final ResizePlanner planner;

    private Resize(ResizePlanner planner) {
        this.planner = planner;
    }

    private static Resize of(Method method, ResizeAxis height, ResizeAxis width) {
        Sampling sampling = Sampling.of(Preset.valueOf(method.name()));
        return new Resize(new ResizePlanner(sampling, height, width, sampling.library().channelsLast, false));
    }

    /**
     * {@return a resize to a given size}
     *
     * @param method the filter or preset
     * @param height the result's height, 0 or more
     * @param width the result's width, 0 or more
     */
    public static Resize to(Method method, long height, long width) {
        return of(method, ResizeAxis.ofSize("height", height), ResizeAxis.ofSize("width", width));
    }

    /**
     * {@return a resize by factors} Sizes are rounded down, as in ONNX and PyTorch, or with OpenCV's and Pillow's presets
     * to the nearest, a tie to even.
     *
     * @param method the filter or preset
     * @param heightScale the factor on the height, above 0
     * @param widthScale the factor on the width, above 0
     */
    public static Resize by(Method method, double heightScale, double widthScale) {
        return of(method, ResizeAxis.BY_SCALE.withScale(heightScale), ResizeAxis.BY_SCALE.withScale(widthScale));
    }

    /**
     * {@return a resize with {@link Method#NEAREST}} It takes CHW; for an HWC photo, add {@link #channelsLast}.
     *
     * @param height the result's height
     * @param width the result's width
     */
    public static Resize nearest(long height, long width) {
        return to(Method.NEAREST, height, width);
    }

    /**
     * {@return a resize with {@link Method#LINEAR}} It takes CHW; for an HWC photo, add {@link #channelsLast}.
     *
     * @param height the result's height
     * @param width the result's width
     */
    public static Resize linear(long height, long width) {
        return to(Method.LINEAR, height, width);
    }

    /**
     * {@return the linear resize from a model's output back to its picture, which undoes any padding and crop} The output may
     * have any size, and must cover the whole frame. What the crop left out takes the value of the nearest edge.
     *
     * @param placement where the recipe put the picture
     */
    public static Resize back(Preprocess.Placement placement) {
        Preprocess.Size picture = placement.picture();
        Preprocess.Size frame = placement.frame();
        return new Resize(new ResizePlanner(
                Sampling.of(Preset.LINEAR),
                ResizeAxis.ofSize("height", picture.height())
                        .inFrame(placement.scaleY(), (double) placement.offsetY(), frame.height()),
                ResizeAxis.ofSize("width", picture.width())
                        .inFrame(placement.scaleX(), (double) placement.offsetX(), frame.width()),
                false,
                false));
    }

    /**
     * {@return a resize with {@link Method#CUBIC}} It takes CHW; for an HWC photo, add {@link #channelsLast}.
     *
     * @param height the result's height
     * @param width the result's width
     */
    public static Resize cubic(long height, long width) {
        return to(Method.CUBIC, height, width);
    }

    /** {@return this resize on shapes NHWC and HWC} */
    public Resize channelsLast() {
        return new Resize(planner.withLayout(true));
    }

    /** {@return this resize on shapes NCHW and CHW} */
    public Resize channelsFirst() {
        return new Resize(planner.withLayout(false));
    }

    /**
     * {@return this resize with another map from output indices to input positions}
     *
     * @param mode the map; it replaces any earlier one, {@link #affine} included
     */
    public Resize coordinates(Coordinates mode) {
        Sampling changed = planner.sampling().withCoordinates(Sampling.Coordinates.valueOf(mode.name()));
        return new Resize(planner.with(
                changed, planner.height().withoutAffine(), planner.width().withoutAffine()));
    }

    /**
     * {@return this resize with output index i reading position {@code i * step + offset}} With {@link #antialias}, a
     * step above 1 widens the filter by that factor.
     *
     * @param heightStep the input rows per output row
     * @param heightOffset the position that the first output row reads
     * @param widthStep the input columns per output column
     * @param widthOffset the position that the first output column reads
     */
    public Resize affine(double heightStep, double heightOffset, double widthStep, double widthOffset) {
        planner.sampling().requirePlain("affine");
        return new Resize(planner.with(
                planner.sampling().withCoordinates(Sampling.Coordinates.HALF_PIXEL),
                planner.height().withAffine(heightStep, heightOffset),
                planner.width().withAffine(widthStep, widthOffset)));
    }

    /**
     * {@return this resize with given scales in its coordinate map, in place of the ratios of the sizes} A size that was
     * given stays.
     *
     * @param heightScale the scale s of the height, above 0
     * @param widthScale the scale s of the width, above 0
     */
    public Resize scales(double heightScale, double widthScale) {
        planner.sampling().requirePlain("scales");
        return new Resize(planner.with(
                planner.sampling(),
                planner.height().withScale(heightScale),
                planner.width().withScale(widthScale)));
    }

    /**
     * {@return this nearest resize with another rounding}
     *
     * @param rounding how a position becomes an index
     */
    public Resize rounding(Rounding rounding) {
        return with(planner.sampling().withRounding(Sampling.Rounding.valueOf(rounding.name())));
    }

    /**
     * {@return this cubic resize with another coefficient}
     *
     * @param a ONNX's {@code cubic_coeff_a}, from -3 to 3; the default is -0.75
     */
    public Resize cubicCoefficient(double a) {
        return with(planner.sampling().withCoefficient(a));
    }

    /** {@return this resize with its filter widened on an axis that shrinks} As in ONNX, nearest is unaffected. */
    public Resize antialias() {
        return with(planner.sampling().withAntialias());
    }

    /**
     * {@return this resize with no weight on positions outside the input, which otherwise read the edge} As in ONNX,
     * nearest is unaffected.
     */
    public Resize excludeOutside() {
        return with(planner.sampling().withOutsideExcluded());
    }

    private Resize with(Sampling changed) {
        return new Resize(planner.with(changed, planner.height(), planner.width()));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Resize that && planner.equals(that.planner);
    }

    @Override
    public int hashCode() {
        return planner.hashCode();
    }

    @Override
    public String toString() {
        return planner.toString();
    }
}
