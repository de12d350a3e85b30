package io.gatun.huggingface;

import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Preprocess.Anchor;
import io.gatun.ops.Preprocess.Size;
import io.gatun.ops.Resize.Method;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;

/**
 * A Hugging Face model's image processor, read from its config. {@code Ops.preprocess(pictures, processor.recipe())} gives
 * the {@code pixel_values} that transformers' {@code AutoImageProcessor} does. Instances are immutable.
 *
 * <p>Reading throws {@link IllegalArgumentException}, and names the cause, for text that is not JSON, an unknown
 * processor, or a setting that would change the pixels and is not supported.
 */
public final class ImageProcessor {
    /** The library with which transformers resizes. The two differ by a level or two in some pixels. */
    public enum Backend {
        /** Transformers 5's default, and {@code use_fast=True} in 4. */
        TORCHVISION,
        /** {@code backend="pil"} in transformers 5, and {@code use_fast=False} in 4. */
        PIL
    }

    private static final String PIXEL_VALUES = "pixel_values";
    private static final String PIXEL_MASK = "pixel_mask";
    private static final String IMAGE_GRID = "image_grid_thw";

    /** By Pillow's number for each, which is what {@code resample} holds. */
    private static final Map<Integer, Method> PILLOW_FILTERS = Map.of(
            0, Method.PILLOW_NEAREST,
            1, Method.PILLOW_LANCZOS,
            2, Method.PILLOW_BILINEAR,
            3, Method.PILLOW_BICUBIC,
            4, Method.PILLOW_BOX);

    private static final Map<Integer, Method> TORCHVISION_FILTERS =
            Map.of(1, Method.TORCHVISION_LANCZOS, 2, Method.TORCHVISION_BILINEAR, 3, Method.TORCHVISION_BICUBIC);

    private final Settings settings;
    private final Preprocess recipe;

    private ImageProcessor(Settings settings, Backend backend) {
        this.settings = settings;
        for (Object refused : settings.processor().list("refuses")) {
            if (settings.flag(refused.toString())) {
                throw settings.refusal(refused.toString(), "that is not supported");
            }
        }
        boolean pillow = Objects.requireNonNull(backend, "backend") == Backend.PIL
                && settings.processor().hasPillowBackend();
        Preprocess framed = new Geometry(settings).recipe(pillow ? Anchor.CENTER_FLOOR : Anchor.CENTER_DOWN);
        recipe = coloured(settings.flag("do_resize") ? framed.filter(filter(settings, pillow)) : framed, settings);
    }

    /**
     * {@return a model's processor, with the torchvision backend}
     *
     * @param path the model's folder, its {@code preprocessor_config.json}, or a {@code processor_config.json} that nests it
     * @throws IOException if a file cannot be read
     */
    public static ImageProcessor read(Path path) throws IOException {
        return read(path, Backend.TORCHVISION);
    }

    /**
     * {@return a model's processor}
     *
     * @param path the model's folder, its {@code preprocessor_config.json}, or a {@code processor_config.json} that nests it
     * @param backend the backend whose pixels to give
     * @throws IOException if a file cannot be read
     */
    public static ImageProcessor read(Path path, Backend backend) throws IOException {
        return new ImageProcessor(Configs.read(path), backend);
    }

    /**
     * {@return a model's processor, with the torchvision backend}
     *
     * @param json the text of a {@code preprocessor_config.json}, or of a {@code processor_config.json} that nests it
     */
    public static ImageProcessor parse(String json) {
        return parse(json, Backend.TORCHVISION);
    }

    /**
     * {@return a model's processor}
     *
     * @param json the text of a {@code preprocessor_config.json}, or of a {@code processor_config.json} that nests it
     * @param backend the backend whose pixels to give
     */
    public static ImageProcessor parse(String json, Backend backend) {
        return new ImageProcessor(Configs.parse(json), backend);
    }

    /** {@return the recipe for the model's {@code pixel_values}} */
    public Preprocess recipe() {
        return recipe;
    }

    /** {@return {@code pixel_values}, and then {@code pixel_mask} or {@code image_grid_thw} if the processor gives one} */
    public List<String> inputNames() {
        Geometry.Rule rule = settings.processor().rule();
        if (rule == Geometry.Rule.DETECTION && settings.flag("do_pad")) {
            return List.of(PIXEL_VALUES, PIXEL_MASK);
        }
        return rule == Geometry.Rule.PATCHES ? List.of(PIXEL_VALUES, IMAGE_GRID) : List.of(PIXEL_VALUES);
    }

    /**
     * {@return a batch's {@code pixel_mask}: I64 [N, H, W], with 1 on each picture and 0 on its padding} The caller closes it.
     *
     * @param pictures the HWC pictures of the batch, of which only the sizes are read
     * @throws IllegalStateException unless {@link #inputNames} has it
     */
    public Tensor pixelMask(List<Tensor> pictures) {
        List<Size> sizes = sizesOf(pictures);
        return pixelMask(pictures.getFirst().context(), sizes);
    }

    /**
     * {@return the same from sizes alone, such as those of a batch that was made straight from files}
     *
     * @param context where the result is made
     * @param sizes the size of each picture of the batch
     * @throws IllegalStateException unless {@link #inputNames} has it
     */
    public Tensor pixelMask(Context context, List<Size> sizes) {
        require(PIXEL_MASK);
        long[] shape = recipe.shape(sizes);
        long height = shape[2];
        long width = shape[3];
        long[] row = new long[Math.toIntExact(width)];
        MemorySegment bytes = MemorySegment.ofArray(row);
        Tensor mask = context.allocate(DType.I64, sizes.size(), height, width);
        try (Mapping mapping = mask.map(Access.WRITE)) {
            long offset = 0;
            for (Size size : sizes) {
                Size resized = recipe.resized(size.height(), size.width());
                for (long y = 0; y < height; y++, offset += bytes.byteSize()) {
                    if (y == 0 || y == resized.height()) {
                        long ones = y == 0 ? resized.width() : 0;
                        Arrays.setAll(row, x -> x < ones ? 1 : 0);
                    }
                    MemorySegment.copy(bytes, 0, mapping.segment(), offset, bytes.byteSize());
                }
            }
        } catch (RuntimeException e) {
            mask.close();
            throw e;
        }
        return mask;
    }

    /**
     * {@return a batch's {@code image_grid_thw}: I64 [N, 3], with 1 and each picture's patches down and across} The caller
     * closes it.
     *
     * @param pictures the HWC pictures of the batch, of which only the sizes are read
     * @throws IllegalStateException unless {@link #inputNames} has it
     */
    public Tensor imageGridThw(List<Tensor> pictures) {
        List<Size> sizes = sizesOf(pictures);
        return imageGridThw(pictures.getFirst().context(), sizes);
    }

    /**
     * {@return the same from sizes alone, such as those of a batch that was made straight from files}
     *
     * @param context where the result is made
     * @param sizes the size of each picture of the batch
     * @throws IllegalStateException unless {@link #inputNames} has it
     */
    public Tensor imageGridThw(Context context, List<Size> sizes) {
        require(IMAGE_GRID);
        int patch = settings.count("patch_size");
        long[] grids = sizes.stream()
                .map(size -> recipe.resized(size.height(), size.width()))
                .flatMapToLong(resized -> LongStream.of(1, resized.height() / patch, resized.width() / patch))
                .toArray();
        return context.tensor(grids, sizes.size(), 3);
    }

    @Override
    public String toString() {
        return settings.processor().name() + "ImageProcessor[" + recipe + "]";
    }

    private void require(String input) {
        if (!inputNames().contains(input)) {
            throw new IllegalStateException(settings.source() + " gives no " + input + ", only " + inputNames());
        }
    }

    private static List<Size> sizesOf(List<Tensor> pictures) {
        if (pictures.isEmpty() || pictures.stream().anyMatch(picture -> picture.rank() != 3 || picture.size(2) > 4)) {
            throw new IllegalArgumentException("the pictures are " + pictures + "; expected one or more HWC pictures");
        }
        return pictures.stream()
                .map(picture -> new Size(picture.size(0), picture.size(1)))
                .toList();
    }

    private static Method filter(Settings settings, boolean pillow) {
        Method filter = settings.value("resample") instanceof Number number && number.intValue() == number.doubleValue()
                ? (pillow ? PILLOW_FILTERS : TORCHVISION_FILTERS).get(number.intValue())
                : null;
        if (filter == null) {
            throw settings.refusal(
                    "resample",
                    "expected 1 (Lanczos), 2 (bilinear) or 3 (bicubic), or with the PIL backend 0 (nearest) or 4 (box)");
        }
        return filter;
    }

    private static Preprocess coloured(Preprocess framed, Settings settings) {
        Preprocess recipe = framed.scale(settings.flag("do_rescale") ? settings.positive("rescale_factor") : 1);
        if (settings.flag("do_normalize")) {
            double[] mean = settings.colours("image_mean");
            double[] std = settings.colours("image_std");
            if (Arrays.stream(std).anyMatch(deviation -> (float) deviation <= 0)) {
                throw settings.refusal("image_std", "expected numbers above 0");
            }
            recipe = recipe.mean(mean[0], mean[1], mean[2]).std(std[0], std[1], std[2]);
        }
        return settings.flag("do_flip_channel_order") ? recipe.toBgr() : recipe;
    }
}
