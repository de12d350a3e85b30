package io.gatun.huggingface;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.imageio.PictureDecoder;
import io.gatun.imageio.PreprocessedBatch;
import io.gatun.internal.json.Json;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Preprocess.Size;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A Hugging Face model's image processor, read from its config. {@link #process(List)} gives the tensors that transformers'
 * {@code AutoImageProcessor} does. timm's and OpenCLIP's configs are read too. Instances are immutable.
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

    private final Settings settings;
    private final boolean pillow;
    private final Preprocess recipe;
    private final Stacking stacking;
    private final Map<String, Extra> extras = new LinkedHashMap<>();

    private ImageProcessor(Settings settings, Backend backend) {
        this.settings = settings;
        Processor processor = settings.processor();
        for (String list : List.of("refuses", "requires")) {
            for (Object key : processor.list(list)) {
                if (settings.flag(key.toString()) == list.equals("refuses")) {
                    throw settings.refusal(key.toString(), "that is not supported");
                }
            }
        }
        Objects.requireNonNull(backend, "backend");
        pillow = (processor.row().containsKey("backend") ? processor.constant("backend", Backend.class) : backend)
                == Backend.PIL;
        recipe = coloured(framed(settings, pillow), settings);
        stacking = processor.constant("stacking", Stacking.class);
        Json.object(processor.row().get("gives"))
                .forEach((name, kind) -> extras.put(name.toString(), Extra.valueOf(kind.toString())));
        extras.values().removeIf(extra -> !extra.isGiven(settings));
    }

    /**
     * {@return a model's processor, with the torchvision backend}
     *
     * @param path the model's folder, or the config in it
     * @throws IOException if a file cannot be read
     */
    public static ImageProcessor read(Path path) throws IOException {
        return read(path, Backend.TORCHVISION);
    }

    /**
     * {@return a model's processor}
     *
     * @param path the model's folder, or the config in it
     * @param backend the backend whose pixels to give
     * @throws IOException if a file cannot be read
     */
    public static ImageProcessor read(Path path, Backend backend) throws IOException {
        return new ImageProcessor(Configs.read(path), backend);
    }

    /**
     * {@return a model's processor, with the torchvision backend}
     *
     * @param json the text of a config
     */
    public static ImageProcessor parse(String json) {
        return parse(json, Backend.TORCHVISION);
    }

    /**
     * {@return a model's processor}
     *
     * @param json the text of a config
     * @param backend the backend whose pixels to give
     */
    public static ImageProcessor parse(String json, Backend backend) {
        return new ImageProcessor(Configs.parse(json), backend);
    }

    /**
     * {@return this processor with one setting changed, as a keyword argument does in Python}
     *
     * @param setting its name in the config, such as {@code do_pan_and_scan}
     * @param value as in JSON: a {@code Boolean}, a {@code Number}, a {@code String}, a {@code List} or a {@code Map}
     */
    public ImageProcessor with(String setting, Object value) {
        return new ImageProcessor(settings.with(setting, value), pillow ? Backend.PIL : Backend.TORCHVISION);
    }

    /**
     * {@return every tensor that transformers gives for a list of pictures} The caller closes it.
     *
     * @param pictures one or more U8 tensors {@code [H, W, C]}; any alpha is dropped
     */
    public ModelInputs process(List<Tensor> pictures) {
        List<Size> sizes = sizesOf(pictures);
        return complete(Ops.preprocess(pictures, recipe), sizes);
    }

    /**
     * {@return the same for picture files} Transparent ones are blended over white where this processor does that.
     *
     * @param context the context that is to own the tensors
     * @param files one or more
     * @throws IOException with the index of the first file that cannot be read
     */
    public ModelInputs process(Context context, List<Path> files) throws IOException {
        try {
            PreprocessedBatch batch = adapt(new PictureDecoder()).preprocessFiles(context, files, recipe);
            Map.Entry<Integer, IOException> failure = batch.failures().firstEntry();
            if (failure != null) {
                batch.close();
                throw new IOException(
                        "picture " + failure.getKey() + ": "
                                + failure.getValue().getMessage(),
                        failure.getValue());
            }
            return complete(batch.tensor(), batch.sizes());
        } catch (UncheckedIOException interrupted) {
            throw Objects.requireNonNull(interrupted.getCause());
        }
    }

    /**
     * {@return a decoder that blends over white if this processor does, and is otherwise as given}
     *
     * @param decoder with any limits and formats
     */
    public PictureDecoder adapt(PictureDecoder decoder) {
        return settings.flag("blends_over_white") ? decoder.blendOver(255, 255, 255) : decoder;
    }

    /**
     * {@return the recipe for the model's {@code pixel_values}}
     *
     * @throws IllegalStateException if the processor then pads or regroups the frames, which only {@code process} does
     */
    public Preprocess recipe() {
        if (stacking != Stacking.AS_THEY_COME) {
            throw new IllegalStateException("no recipe alone gives the pixel_values of "
                    + settings.processor().name() + "'s processor: call process");
        }
        return recipe;
    }

    /** {@return the recipe for the pictures' frames or patches, one after another} It is {@link #recipe}, where there is one. */
    public Preprocess flatRecipe() {
        return recipe;
    }

    /** {@return the names of the tensors that the processor gives, with {@code pixel_values} first} */
    public List<String> inputNames() {
        return Stream.concat(Stream.of(PIXEL_VALUES), extras.keySet().stream()).toList();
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
        return extra(PIXEL_MASK, context, sizes);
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
        return extra(IMAGE_GRID, context, sizes);
    }

    @Override
    public String toString() {
        return settings.processor().name() + "ImageProcessor[" + recipe + "]";
    }

    /**
     * {@return every tensor, from the result of {@link #flatRecipe}} Closing it closes that result.
     *
     * @param flat the result, in any type
     * @param sizes those of its pictures, one or more
     */
    public ModelInputs complete(Tensor flat, List<Size> sizes) {
        if (!Arrays.equals(flat.shape(), recipe.shape(sizes))) {
            throw new IllegalArgumentException("the batch is " + flat + "; expected one that flatRecipe() made");
        }
        ModelInputs inputs = new ModelInputs(flat);
        try {
            Extras maker = new Extras(settings, recipe, pillow, flat.context(), sizes);
            inputs.put(
                    PIXEL_VALUES,
                    stacking == Stacking.AS_THEY_COME ? flat : stacking.stack(flat, maker.counts(), settings));
            extras.forEach((name, extra) -> inputs.put(name, maker.make(extra)));
            return inputs;
        } catch (RuntimeException | Error failure) {
            inputs.close();
            throw failure;
        }
    }

    private Tensor extra(String name, Context context, List<Size> sizes) {
        Extra extra = extras.get(name);
        if (extra == null) {
            throw new IllegalStateException(settings.source() + " gives no " + name + ", only " + inputNames());
        }
        return new Extras(settings, recipe, pillow, context, sizes).make(extra);
    }

    private static List<Size> sizesOf(List<Tensor> pictures) {
        if (pictures.isEmpty() || pictures.stream().anyMatch(picture -> picture.rank() != 3 || picture.size(2) > 4)) {
            throw new IllegalArgumentException("the pictures are " + pictures + "; expected one or more HWC pictures");
        }
        return pictures.stream()
                .map(picture -> new Size(picture.size(0), picture.size(1)))
                .toList();
    }

    private static Preprocess framed(Settings settings, boolean pillow) {
        return switch (settings.processor().name()) {
            case OtherLibraries.TIMM -> OtherLibraries.timm(settings);
            case OtherLibraries.OPEN_CLIP -> OtherLibraries.openClip(settings);
            default -> {
                Preprocess framed = new Geometry(settings, pillow).recipe();
                boolean resizes = settings.flag("do_resize") || new Sizes(settings).rule() == Sizes.Rule.SPLIT;
                yield resizes ? Filters.apply(framed, settings, pillow) : framed;
            }
        };
    }

    private static Preprocess coloured(Preprocess framed, Settings settings) {
        boolean rescales = settings.flag("do_rescale");
        boolean normalises = settings.flag("do_normalize");
        // EfficientNet subtracts 1 before it normalises, and divides once more after.
        double offset = rescales && settings.flag("rescale_offset") ? 1 : 0;
        int divisions = (normalises ? 1 : 0) + (settings.flag("include_top") ? 1 : 0);
        double[] mean = normalises ? settings.colours("image_mean") : new double[3];
        double[] std = divisions > 0 ? settings.colours("image_std") : new double[] {1, 1, 1};
        if (Arrays.stream(std).anyMatch(deviation -> (float) deviation <= 0)) {
            throw settings.refusal("image_std", "expected numbers above 0");
        }
        Preprocess recipe = framed.scale(rescales ? settings.positive("rescale_factor") : 1)
                .mean(mean[0] + offset, mean[1] + offset, mean[2] + offset)
                .std(Math.pow(std[0], divisions), Math.pow(std[1], divisions), Math.pow(std[2], divisions))
                .dtype(settings.flag("gives_levels") && !rescales && !normalises ? DType.U8 : DType.F32);
        return settings.flag("do_flip_channel_order") ? recipe.toBgr() : recipe;
    }
}
