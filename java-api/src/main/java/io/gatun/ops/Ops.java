package io.gatun.ops;

import static io.gatun.ops.Dispatch.view;

import io.gatun.DType;
import io.gatun.DeviceImage;
import io.gatun.Tensor;
import io.gatun.internal.op.elementwise.ConvertPlanner;
import io.gatun.internal.op.elementwise.HypotPlanner;
import io.gatun.internal.op.image.ImagePlanners;
import io.gatun.internal.op.reduce.PoolPlanner;
import io.gatun.internal.op.reduce.ReducePlanner;
import io.gatun.internal.op.reduce.Reduction;
import io.gatun.internal.op.resize.ArgmaxPlanner;
import io.gatun.internal.op.resize.fixed.FixedResizePlanner;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The operators. Each queues its work and returns at once, unless a tensor is {@linkplain io.gatun.Context#wrap
 * wrapped}. Each has a form that returns a new tensor, and an {@code Into} form that fills one of the caller's.
 *
 * <p>Inputs and outputs may be any views, all from one context. An output must not share memory with an input, except
 * where a method says that it may be the input itself. No intermediate sum or square overflows or underflows, and the
 * same call on the same device gives the same bits.
 */
public final class Ops {
    private Ops() {}

    /**
     * Returns {@code sqrt(x * x + y * y)} for each pair of elements, broadcast as in NumPy. Infinity wins over NaN.
     *
     * @param x F16, F32 or F64
     * @param y of the same type
     * @return a new tensor, which the caller closes
     */
    public static Tensor hypot(Tensor x, Tensor y) {
        return Dispatch.run(HypotPlanner.INSTANCE, x, y);
    }

    /**
     * Writes {@link #hypot(Tensor, Tensor)} to {@code out}.
     *
     * @param x F16, F32 or F64
     * @param y of the same type
     * @param out of the result's type and shape; it may be {@code x} or {@code y} itself
     */
    public static void hypotInto(Tensor x, Tensor y, Tensor out) {
        Dispatch.into(HypotPlanner.INSTANCE, x, y, out);
    }

    /**
     * Returns the Euclidean length of each vector over {@code axes}: shape {@code [8, 3]} over axis 1 gives {@code [8]}.
     * An empty vector has length zero, and infinity wins over NaN.
     *
     * @param x F16, F32 or F64
     * @param axes the axes to reduce
     * @return a new tensor, which the caller closes
     */
    public static Tensor length(Tensor x, Axes axes) {
        return Dispatch.run(new ReducePlanner(Reduction.Kind.LENGTH, axes.list, axes.kept), x);
    }

    /**
     * Writes {@link #length(Tensor, Axes)} to {@code out}.
     *
     * @param x F16, F32 or F64
     * @param axes the axes to reduce
     * @param out of the result's type and shape
     */
    public static void lengthInto(Tensor x, Axes axes, Tensor out) {
        Dispatch.into(new ReducePlanner(Reduction.Kind.LENGTH, axes.list, axes.kept), x, out);
    }

    /**
     * Returns the mean over {@code axes}. The mean of no elements is NaN.
     *
     * @param x F16, F32 or F64, or U8, whose mean is F32
     * @param axes the axes to reduce
     * @return a new tensor, which the caller closes
     */
    public static Tensor mean(Tensor x, Axes axes) {
        return Dispatch.run(new ReducePlanner(Reduction.Kind.MEAN, axes.list, axes.kept), x);
    }

    /**
     * Writes {@link #mean(Tensor, Axes)} to {@code out}.
     *
     * @param x F16, F32 or F64, or U8, whose mean is F32
     * @param axes the axes to reduce
     * @param out of the result's type and shape
     */
    public static void meanInto(Tensor x, Axes axes, Tensor out) {
        Dispatch.into(new ReducePlanner(Reduction.Kind.MEAN, axes.list, axes.kept), x, out);
    }

    /**
     * Divides each vector by its Euclidean length. A zero vector gives zeros.
     *
     * @param x F16, F32 or F64
     * @param options the axes of a vector, and any epsilon
     * @return a new tensor, which the caller closes
     */
    public static Tensor normalize(Tensor x, Normalize options) {
        return Dispatch.run(options.planner, x);
    }

    /**
     * Writes {@link #normalize(Tensor, Normalize)} to {@code out}.
     *
     * @param x F16, F32 or F64
     * @param options the axes of a vector, and any epsilon
     * @param out of the result's type and shape; it may be {@code x} itself
     */
    public static void normalizeInto(Tensor x, Normalize options, Tensor out) {
        Dispatch.into(options.planner, x, out);
    }

    /**
     * Divides each vector by its Euclidean length, and multiplies by {@code scale}.
     *
     * @param x F16, F32 or F64
     * @param scale of the same type, with rank 0 or that of {@code x}, such as {@code [1, C, 1, 1]}; it is broadcast
     * @param options the axes of a vector, and any epsilon
     * @return a new tensor, which the caller closes
     */
    public static Tensor normalize(Tensor x, Tensor scale, Normalize options) {
        return Dispatch.run(options.planner, x, scale);
    }

    /**
     * Writes {@link #normalize(Tensor, Tensor, Normalize)} to {@code out}.
     *
     * @param x F16, F32 or F64
     * @param scale of the same type, with rank 0 or that of {@code x}, such as {@code [1, C, 1, 1]}; it is broadcast
     * @param options the axes of a vector, and any epsilon
     * @param out of the result's type and shape; it may be {@code x} itself
     */
    public static void normalizeInto(Tensor x, Tensor scale, Normalize options, Tensor out) {
        Dispatch.into(options.planner, x, scale, out);
    }

    /**
     * Resizes the height and width of pictures or feature maps.
     *
     * @param x F16, F32 or F64 or U8, with or without the batch axis, in the layout that {@code options} names
     * @param options the size and the convention
     * @return a new tensor, which the caller closes
     */
    public static Tensor resize(Tensor x, Resize options) {
        return Dispatch.run(FixedResizePlanner.ifNeeded(options.planner, x.dtype()), x);
    }

    /**
     * Writes {@link #resize(Tensor, Resize)} to {@code out}.
     *
     * @param x F16, F32 or F64 or U8, with or without the batch axis, in the layout that {@code options} names
     * @param options the size and the convention
     * @param out of the result's type and shape
     */
    public static void resizeInto(Tensor x, Resize options, Tensor out) {
        Dispatch.into(FixedResizePlanner.ifNeeded(options.planner, x.dtype()), x, out);
    }

    /**
     * Returns each pixel's class after a resize: exactly the index of the largest channel of {@link #resize(Tensor,
     * Resize)}, without storing the resized logits. The lowest index wins a tie, and NaN counts as the largest value.
     *
     * @param logits F16, F32 or F64, with or without the batch axis, in the layout that {@code options} names
     * @param options the size and the convention
     * @return a new I32 tensor of shape {@code [N, H, W]} or {@code [H, W]}, which the caller closes
     */
    public static Tensor resizeArgmax(Tensor logits, Resize options) {
        return Dispatch.run(new ArgmaxPlanner(options.planner, DType.I32, null), logits);
    }

    /**
     * Writes {@link #resizeArgmax} to {@code out}.
     *
     * @param logits F16, F32 or F64, with or without the batch axis, in the layout that {@code options} names
     * @param options the size and the convention
     * @param out of the result's shape; I32, I64, or U8 for up to 256 classes
     */
    public static void resizeArgmaxInto(Tensor logits, Resize options, Tensor out) {
        Dispatch.into(new ArgmaxPlanner(options.planner, out.dtype(), null), logits, out);
    }

    /**
     * Returns the mask of a model with one channel: 1 where the resized value is above a threshold, and otherwise 0, also for
     * NaN. The resized values are not stored.
     *
     * @param logits F16, F32 or F64, with one channel, with or without the batch axis, in the layout that {@code options} names
     * @param options the size and the convention
     * @param threshold 0 for logits, or 0.5 for probabilities; it is rounded to F32 unless they are F64
     * @return a new U8 tensor {@code [N, H, W]} or {@code [H, W]}, which the caller closes
     */
    public static Tensor resizeThreshold(Tensor logits, Resize options, double threshold) {
        return Dispatch.run(new ArgmaxPlanner(options.planner, DType.U8, threshold), logits);
    }

    /**
     * Writes {@link #resizeThreshold} to {@code out}.
     *
     * @param logits F16, F32 or F64, with one channel, with or without the batch axis, in the layout that {@code options} names
     * @param options the size and the convention
     * @param threshold 0 for logits, or 0.5 for probabilities
     * @param out of the result's shape; U8, I32 or I64
     */
    public static void resizeThresholdInto(Tensor logits, Resize options, double threshold, Tensor out) {
        Dispatch.into(new ArgmaxPlanner(options.planner, out.dtype(), threshold), logits, out);
    }

    /**
     * Finds the best rows of a corpus for each query, by scoring every row. Of equal scores the lower row comes first,
     * and a NaN score comes last.
     *
     * @param corpus F16 or F32, of shape {@code [N, D]}
     * @param queries F16 or F32, of shape {@code [Q, D]}
     * @param options the score, and how many rows to find
     * @return new tensors, which the caller closes
     */
    public static Matches search(Tensor corpus, Tensor queries, Search options) {
        return Dispatch.search(options.planner, corpus, queries);
    }

    /**
     * Does {@link #search(Tensor, Tensor, Search)} among the rows whose mask is not zero.
     *
     * @param corpus F16 or F32, of shape {@code [N, D]}
     * @param queries F16 or F32, of shape {@code [Q, D]}
     * @param mask I64, I32 or U8, of shape {@code [N]}
     * @param options the score, and how many rows to find
     * @return new tensors, which the caller closes
     */
    public static Matches search(Tensor corpus, Tensor queries, Tensor mask, Search options) {
        return Dispatch.search(options.planner, corpus, queries, mask);
    }

    /**
     * Writes {@link #search(Tensor, Tensor, Search)} to {@code out}.
     *
     * @param corpus F16 or F32, of shape {@code [N, D]}
     * @param queries F16 or F32, of shape {@code [Q, D]}
     * @param options the score, and how many rows to find
     * @param out of the result's types and shape
     */
    public static void searchInto(Tensor corpus, Tensor queries, Search options, Matches out) {
        Dispatch.into(options.planner, corpus, queries, out.rows(), out.scores());
    }

    /**
     * Writes {@link #search(Tensor, Tensor, Tensor, Search)} to {@code out}.
     *
     * @param corpus F16 or F32, of shape {@code [N, D]}
     * @param queries F16 or F32, of shape {@code [Q, D]}
     * @param mask I64, I32 or U8, of shape {@code [N]}
     * @param options the score, and how many rows to find
     * @param out of the result's types and shape
     */
    public static void searchInto(Tensor corpus, Tensor queries, Tensor mask, Search options, Matches out) {
        Dispatch.into(options.planner, corpus, queries, mask, out.rows(), out.scores());
    }

    /**
     * Returns, in shape {@code [B, D]}, the mean of the tokens whose mask is not zero, and zeros where there are none.
     * Other tokens never affect the result, even NaN ones.
     *
     * @param tokens F16, F32 or F64, of shape {@code [B, T, D]}
     * @param mask I64, I32 or U8, of shape {@code [B, T]}
     * @return a new tensor, which the caller closes
     */
    public static Tensor maskedMean(Tensor tokens, Tensor mask) {
        return Dispatch.run(new PoolPlanner(null), tokens, mask);
    }

    /**
     * Writes {@link #maskedMean(Tensor, Tensor)} to {@code out}.
     *
     * @param tokens F16, F32 or F64, of shape {@code [B, T, D]}
     * @param mask I64, I32 or U8, of shape {@code [B, T]}
     * @param out of the result's type and shape
     */
    public static void maskedMeanInto(Tensor tokens, Tensor mask, Tensor out) {
        Dispatch.into(new PoolPlanner(null), tokens, mask, out);
    }

    /**
     * Returns the {@linkplain #maskedMean masked mean}, normalised: token embeddings to unit vectors. The tokens are read
     * once, and the mean is not rounded to F16 on the way.
     *
     * @param tokens F16, F32 or F64, of shape {@code [B, T, D]}
     * @param mask I64, I32 or U8, of shape {@code [B, T]}
     * @param options {@code Normalize.over(-1)}, with any epsilon
     * @return a new tensor, which the caller closes
     */
    public static Tensor pool(Tensor tokens, Tensor mask, Normalize options) {
        return Dispatch.run(new PoolPlanner(Objects.requireNonNull(options, "options").planner), tokens, mask);
    }

    /**
     * Writes {@link #pool(Tensor, Tensor, Normalize)} to {@code out}.
     *
     * @param tokens F16, F32 or F64, of shape {@code [B, T, D]}
     * @param mask I64, I32 or U8, of shape {@code [B, T]}
     * @param options {@code Normalize.over(-1)}, with any epsilon
     * @param out of the result's type and shape
     */
    public static void poolInto(Tensor tokens, Tensor mask, Normalize options, Tensor out) {
        Dispatch.into(new PoolPlanner(Objects.requireNonNull(options, "options").planner), tokens, mask, out);
    }

    /**
     * Turns pictures of any sizes into one batch of model input, by a recipe.
     *
     * @param pictures at least one; each U8 of shape {@code [H, W, C]}, with 1 to 4 channels, or as {@link Yuv} says
     * @param options the recipe
     * @return a new tensor, which the caller closes
     */
    public static Tensor preprocess(List<Tensor> pictures, Preprocess options) {
        return Dispatch.run(options.planner, withOut(pictures));
    }

    /**
     * Writes {@link #preprocess(List, Preprocess)} to {@code out}.
     *
     * @param pictures at least one; each U8 of shape {@code [H, W, C]}, with 1 to 4 channels, or as {@link Yuv} says
     * @param options the recipe
     * @param out of the result's type and shape
     */
    public static void preprocessInto(List<Tensor> pictures, Preprocess options, Tensor out) {
        Dispatch.into(options.planner, withOut(pictures, out));
    }

    /**
     * Turns pictures of one size into one batch of model input, by a recipe.
     *
     * @param pictures U8 of shape {@code [N, H, W, C]}, or {@code [H, W, C]} for one, with 1 to 4 channels; or
     *     as {@link Yuv} says
     * @param options the recipe
     * @return a new tensor, which the caller closes
     */
    public static Tensor preprocess(Tensor pictures, Preprocess options) {
        return Dispatch.run(options.planner, pictures);
    }

    /**
     * Writes {@link #preprocess(Tensor, Preprocess)} to {@code out}.
     *
     * @param pictures U8 of shape {@code [N, H, W, C]}, or {@code [H, W, C]} for one, with 1 to 4 channels; or
     *     as {@link Yuv} says
     * @param options the recipe
     * @param out of the result's type and shape
     */
    public static void preprocessInto(Tensor pictures, Preprocess options, Tensor out) {
        Dispatch.into(options.planner, pictures, out);
    }

    /**
     * Turns regions of one picture into one batch of model input. A degenerate region throws, and the message has its index.
     *
     * @param picture U8 of shape {@code [H, W, C]}, with 1 to 4 channels, or a frame as {@link Yuv} says
     * @param regions any number; none give an empty batch
     * @param options the recipe, without tiles
     * @return a new tensor, which the caller closes
     */
    public static Tensor preprocess(Tensor picture, List<Region> regions, Preprocess options) {
        return Dispatch.run(options.plannerOf(regions), picture);
    }

    /**
     * Writes {@link #preprocess(Tensor, List, Preprocess)} to {@code out}.
     *
     * @param picture U8 of shape {@code [H, W, C]}, with 1 to 4 channels, or a frame as {@link Yuv} says
     * @param regions any number; none give an empty batch
     * @param options the recipe, without tiles
     * @param out of the result's type and shape
     */
    public static void preprocessInto(Tensor picture, List<Region> regions, Preprocess options, Tensor out) {
        Dispatch.into(options.plannerOf(regions), picture, out);
    }

    /**
     * Does {@link #preprocess(Tensor, List, Preprocess)} for a video frame in several tensors.
     *
     * @param planes those of one frame, as {@link Yuv#planes} says
     * @param regions any number; none give an empty batch
     * @param options the recipe, without tiles
     * @return a new tensor, which the caller closes
     */
    public static Tensor preprocess(List<Tensor> planes, List<Region> regions, Preprocess options) {
        return Dispatch.run(options.plannerOf(regions), withOut(planes));
    }

    /**
     * Writes {@link #preprocess(List, List, Preprocess)} to {@code out}.
     *
     * @param planes those of one frame, as {@link Yuv#planes} says
     * @param regions any number; none give an empty batch
     * @param options the recipe, without tiles
     * @param out of the result's type and shape
     */
    public static void preprocessInto(List<Tensor> planes, List<Region> regions, Preprocess options, Tensor out) {
        Dispatch.into(options.plannerOf(regions), withOut(planes, out));
    }

    /**
     * Returns a dense copy of a tensor or view, bit for bit.
     *
     * @param x of any type
     * @return a new tensor, which the caller closes
     */
    public static Tensor copy(Tensor x) {
        return Dispatch.run(new ConvertPlanner(x.dtype()), x);
    }

    /**
     * Writes {@link #copy(Tensor)} to {@code out}.
     *
     * @param x of any type
     * @param out of the result's type and shape
     */
    public static void copyInto(Tensor x, Tensor out) {
        Dispatch.into(new ConvertPlanner(x.dtype()), x, out);
    }

    /**
     * Changes the type, rounding to nearest even. A float too large for the new type becomes an infinity; U8 saturates,
     * and takes NaN as 0.
     *
     * @param x F16, F32 or F64 or U8
     * @param dtype one of the same four
     * @return a new tensor, which the caller closes
     */
    public static Tensor convert(Tensor x, DType dtype) {
        return Dispatch.run(new ConvertPlanner(Objects.requireNonNull(dtype, "dtype")), x);
    }

    /**
     * Writes {@link #convert(Tensor, DType)} to {@code out}.
     *
     * @param x F16, F32 or F64 or U8
     * @param dtype one of the same four
     * @param out of the result's type and shape
     */
    public static void convertInto(Tensor x, DType dtype, Tensor out) {
        Dispatch.into(new ConvertPlanner(Objects.requireNonNull(dtype, "dtype")), x, out);
    }

    /**
     * Copies a tensor to an image.
     *
     * @param x F32 or F16, of shape {@code [N, C, H, W]}
     * @return a new image, which the caller closes
     */
    public static DeviceImage pack(Tensor x) {
        return Dispatch.runToImage(ImagePlanners.Packing.PACK, x.context(), view(x));
    }

    /**
     * Writes {@link #pack(Tensor)} to {@code out}.
     *
     * @param x F32 or F16, of shape {@code [N, C, H, W]}
     * @param out of the result's type and shape
     */
    public static void packInto(Tensor x, DeviceImage out) {
        Dispatch.into(ImagePlanners.Packing.PACK, x.context(), view(x), view(out));
    }

    /**
     * Copies an image to an NCHW tensor.
     *
     * @param image the image
     * @return a new tensor, which the caller closes
     */
    public static Tensor unpack(DeviceImage image) {
        return Dispatch.run(ImagePlanners.Packing.UNPACK, image.context(), view(image));
    }

    /**
     * Writes {@link #unpack(DeviceImage)} to {@code out}.
     *
     * @param image the image
     * @param out of the result's type and shape
     */
    public static void unpackInto(DeviceImage image, Tensor out) {
        Dispatch.into(ImagePlanners.Packing.UNPACK, image.context(), view(image), view(out));
    }

    /**
     * Normalises an image across its channels.
     *
     * @param x the image
     * @param options {@code Normalize.over(1)}, with any epsilon
     * @return a new image, which the caller closes
     */
    public static DeviceImage normalize(DeviceImage x, Normalize options) {
        return Dispatch.runToImage(new ImagePlanners.Normalizing(options.planner), x.context(), view(x));
    }

    /**
     * Writes {@link #normalize(DeviceImage, Normalize)} to {@code out}.
     *
     * @param x the image
     * @param options {@code Normalize.over(1)}, with any epsilon
     * @param out another image, of the result's type and shape
     */
    public static void normalizeInto(DeviceImage x, Normalize options, DeviceImage out) {
        Dispatch.into(new ImagePlanners.Normalizing(options.planner), x.context(), view(x), view(out));
    }

    /**
     * Normalises an image across its channels, and multiplies by {@code scale}.
     *
     * @param x the image
     * @param scale of the same type, with rank 0 or 4, such as {@code [1, C, 1, 1]}; it is broadcast
     * @param options {@code Normalize.over(1)}, with any epsilon
     * @return a new image, which the caller closes
     */
    public static DeviceImage normalize(DeviceImage x, Tensor scale, Normalize options) {
        return Dispatch.runToImage(new ImagePlanners.Normalizing(options.planner), x.context(), view(x), view(scale));
    }

    /**
     * Writes {@link #normalize(DeviceImage, Tensor, Normalize)} to {@code out}.
     *
     * @param x the image
     * @param scale of the same type, with rank 0 or 4, such as {@code [1, C, 1, 1]}; it is broadcast
     * @param options {@code Normalize.over(1)}, with any epsilon
     * @param out another image, of the result's type and shape
     */
    public static void normalizeInto(DeviceImage x, Tensor scale, Normalize options, DeviceImage out) {
        Dispatch.into(new ImagePlanners.Normalizing(options.planner), x.context(), view(x), view(scale), view(out));
    }

    /**
     * Resizes an image.
     *
     * @param x the image
     * @param options linear or nearest, without antialias or {@code channelsLast()}
     * @return a new image, which the caller closes
     */
    public static DeviceImage resize(DeviceImage x, Resize options) {
        return Dispatch.runToImage(new ImagePlanners.Resizing(options.planner.forImage()), x.context(), view(x));
    }

    /**
     * Writes {@link #resize(DeviceImage, Resize)} to {@code out}.
     *
     * @param x the image
     * @param options linear or nearest, without antialias or {@code channelsLast()}
     * @param out another image, of the result's type and shape
     */
    public static void resizeInto(DeviceImage x, Resize options, DeviceImage out) {
        Dispatch.into(new ImagePlanners.Resizing(options.planner.forImage()), x.context(), view(x), view(out));
    }

    private static Tensor[] withOut(List<Tensor> pictures, Tensor... out) {
        if (pictures.isEmpty()) {
            throw new IllegalArgumentException("preprocess got an empty list; expected at least one picture");
        }
        List<Tensor> operands = new ArrayList<>(pictures);
        operands.addAll(List.of(out));
        return operands.toArray(new Tensor[0]);
    }
}
