package io.gatun.ops;

import io.gatun.DType;
import io.gatun.internal.geometry.Cut;
import io.gatun.internal.geometry.Outline;
import io.gatun.internal.geometry.Recipe;
import io.gatun.internal.geometry.Recipe.Preparation;
import io.gatun.internal.geometry.RegionCuts;
import io.gatun.internal.op.preprocess.Arrangement;
import io.gatun.internal.op.preprocess.Colouring;
import io.gatun.internal.op.preprocess.Colouring.Rgb;
import io.gatun.internal.op.preprocess.PreprocessPlanner;
import io.gatun.internal.op.preprocess.RecipeAccessor;
import io.gatun.internal.op.preprocess.RegionPlanner;
import io.gatun.internal.op.resize.FloatTaps;
import io.gatun.internal.op.resize.Preset;
import java.io.Serializable;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How {@code Ops.preprocess} makes a model's input of U8 pictures: it resizes each by a {@link SizeRule}, puts it in a
 * frame, and maps each level v to {@code (v * scale - mean) / std}. Pictures are HWC with 3 channels, 1 (grey, which is
 * repeated), or 4 or 2 (the same with alpha, which is dropped); or they are video frames, with {@link #from}. The result
 * always has 3 channels.
 *
 * <p>Unless set, the filter is Pillow's bilinear, the anchor {@link Anchor#CENTER_EVEN}, the scale 1 / 255, the mean 0,
 * the std 1, the fill black, and the result F32, RGB and NCHW. Colours are always given as red, green, blue, whatever the
 * order in memory. Instances are immutable: each switch returns a changed copy, or throws
 * {@link IllegalArgumentException} for a value out of range.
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
     * @param picture the picture's size
     * @param frame the result's height and width
     */
    public record Placement(double scaleX, double scaleY, long offsetX, long offsetY, Size picture, Size frame)
            implements Serializable {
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

    /**
     * The size of a picture, in pixels.
     *
     * @param height its rows
     * @param width its columns
     */
    public record Size(long height, long width) implements Serializable {
        static Size of(io.gatun.internal.geometry.Size size) {
            return new Size(size.height(), size.width());
        }

        io.gatun.internal.geometry.Size internal() {
            return new io.gatun.internal.geometry.Size(height, width);
        }
    }

    /** Where a resized picture goes in its frame. The centres differ only where the sides differ by an odd number. */
    public enum Anchor {
        /** As torchvision's {@code CenterCrop}: a crop's start rounds to even, and the smaller margin comes first. */
        CENTER_EVEN,
        /** As transformers' torchvision backend: a crop's start rounds down, and the smaller margin comes first. */
        CENTER_DOWN,
        /** As transformers' Pillow backend: a crop's start rounds down, and the larger margin comes first. */
        CENTER_FLOOR,
        /** In the top left corner, so that the bottom and the right are cropped or filled. */
        TOP_LEFT
    }

    /** A filter that resizes in floating point, with no rounding to whole levels. */
    public enum FloatFilter {
        /** PyTorch's {@code interpolate} with {@code mode="bilinear"}. */
        BILINEAR,
        /** The same with {@code mode="bicubic"}. */
        BICUBIC,
        /** {@link #BILINEAR} with {@code antialias=True}, as in DINOv3. */
        BILINEAR_ANTIALIAS,
        /** {@link #BICUBIC} with {@code antialias=True}. */
        BICUBIC_ANTIALIAS,
        /** {@link #BILINEAR} after torchvision's Gaussian blur, as in OWLv2. */
        BLURRED_TORCHVISION,
        /** scikit-image's {@code resize}, which blurs too, as in OWLv2 with transformers' Pillow backend. */
        BLURRED_SKIMAGE
    }

    static {
        new RecipeAccessor() {
            @Override
            protected PreprocessPlanner open(Object recipe) {
                return ((Preprocess) recipe).planner;
            }
        }.install();
    }

    /** Everything that was set. */
    final PreprocessPlanner planner;

    private Preprocess(PreprocessPlanner planner) {
        this.planner = planner;
    }

    /**
     * {@return a recipe that resizes by a rule} Until it is given a frame, each resized picture is its own, so the pictures
     * of a batch must come to one size or be cut into {@link #patches}.
     *
     * @param rule the size to which each picture is resized
     */
    public static Preprocess of(SizeRule rule) {
        return new Preprocess(new PreprocessPlanner(
                null,
                new Recipe(
                        new Preparation(false, null, Objects.requireNonNull(rule, "rule").earlier),
                        rule.sizing,
                        Recipe.Anchor.CENTER_EVEN,
                        null,
                        0,
                        null),
                Preset.PILLOW_BILINEAR,
                null,
                Colouring.DEFAULT,
                new Arrangement(DType.F32, false, null)));
    }

    /** {@return torchvision's ImageNet recipe: bilinear to a shorter side of 256, the central 224 by 224, normalised} */
    public static Preprocess imagenet() {
        return centerCrop(256, 224, 224).mean(0.485, 0.456, 0.406).std(0.229, 0.224, 0.225);
    }

    /**
     * {@return OpenAI's recipe for CLIP: bicubic to a shorter side of 224, the central 224 by 224, normalised} The crop is
     * torchvision's, which for a quarter of all widths is one pixel off Hugging Face's.
     */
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
        return of(SizeRule.shorterSide(shorterSide)).frame(height, width);
    }

    /**
     * {@return a recipe that resizes the whole picture to the frame, whatever its aspect ratio}
     *
     * @param height the result's height
     * @param width the result's width
     */
    public static Preprocess stretch(int height, int width) {
        return of(SizeRule.fixed(height, width));
    }

    /**
     * {@return a recipe that fits the whole picture in the frame, keeps its aspect ratio and fills the margins} A YOLO
     * detector needs {@link #yolo}, which has other pixels.
     *
     * @param height the result's height
     * @param width the result's width
     */
    public static Preprocess letterbox(int height, int width) {
        return of(SizeRule.within(height, width, RoundingMode.HALF_EVEN)).frame(height, width);
    }

    /**
     * {@return the letterbox of Ultralytics' YOLO: OpenCV's linear filter, margins of level 114, and values from 0 to 1}
     *
     * @param height the result's height
     * @param width the result's width
     */
    public static Preprocess yolo(int height, int width) {
        return letterbox(height, width).filter(Resize.Method.OPENCV_LINEAR).fill(114, 114, 114);
    }

    /**
     * {@return this recipe for video frames} The pixels that it reads are converted to RGB before they are resized, and
     * {@link #fromBgr} has no effect.
     *
     * @param format how the frames are stored
     */
    public Preprocess from(Yuv format) {
        return new Preprocess(planner.with(Objects.requireNonNull(format, "format").format));
    }

    /**
     * {@return this recipe with a frame of one size} A resized picture is cropped where it is larger, and filled round where
     * it is smaller.
     *
     * @param height the result's height
     * @param width the result's width
     */
    public Preprocess frame(int height, int width) {
        return new Preprocess(planner.with(planner.recipe().withFrame(height, width)));
    }

    /**
     * {@return this recipe with a frame of the largest resized height and width in each batch}
     *
     * @param multiple what both are rounded up to a multiple of; 1 for no rounding
     */
    public Preprocess frameLargest(int multiple) {
        return new Preprocess(planner.with(planner.recipe().withLargestFrame(multiple)));
    }

    /**
     * {@return this recipe with another place for a picture in its frame}
     *
     * @param anchor the place
     */
    public Preprocess anchor(Anchor anchor) {
        Recipe f = planner.recipe();
        return new Preprocess(planner.with(new Recipe(
                f.preparation(),
                f.sizing(),
                Recipe.Anchor.valueOf(anchor.name()),
                f.fixed(),
                f.multiple(),
                f.tiles())));
    }

    /**
     * {@return this recipe with each picture cut into tiles} It must already have a frame of one size, which is a tile's.
     *
     * @param rule how many tiles a picture gets, and how it lies in them
     */
    public Preprocess tiles(Tiles rule) {
        Recipe f = planner.recipe();
        return new Preprocess(
                planner.with(new Recipe(f.preparation(), f.sizing(), f.anchor(), f.fixed(), f.multiple(), rule.rule)));
    }

    /**
     * {@return this recipe with each picture padded to a square before it is resized} The padding has the {@link #fill}.
     *
     * @param anchor the picture's place in the square
     */
    public Preprocess padToSquare(Anchor anchor) {
        Preparation p = planner.recipe().preparation();
        return with(new Preparation(p.turns(), Recipe.Anchor.valueOf(anchor.name()), p.resizes()));
    }

    /**
     * {@return this recipe with a quarter turn clockwise for a wide picture in a tall frame, or a tall one in a wide frame}
     * It must already have a frame of one size.
     */
    public Preprocess turnToFit() {
        Preparation p = planner.recipe().preparation();
        return with(new Preparation(true, p.square(), p.resizes()));
    }

    /**
     * {@return this recipe with another filter}
     *
     * @param method one of the {@code PILLOW_} or {@code TORCHVISION_} presets, {@code TORCH_NEAREST_EXACT} or {@code OPENCV_LINEAR}
     */
    public Preprocess filter(Resize.Method method) {
        return new Preprocess(planner.with(Preset.valueOf(method.name())));
    }

    /**
     * {@return this recipe with its last resize in floating point} It cannot be cut into {@link #patches}.
     *
     * @param filter it replaces any earlier {@link #filter}, as a later one replaces it
     */
    public Preprocess inFloats(FloatFilter filter) {
        return new Preprocess(planner.with(FloatTaps.valueOf(filter.name())));
    }

    /**
     * {@return this recipe with another colour in the margins} It is normalised as the picture's pixels are.
     *
     * @param red a level from 0 to 255
     * @param green a level from 0 to 255
     * @param blue a level from 0 to 255
     */
    public Preprocess fill(int red, int green, int blue) {
        return with(planner.colouring().withFill(new Rgb(red, green, blue), false));
    }

    /**
     * {@return this recipe with margins that are added after normalising} It replaces any {@link #fill}.
     *
     * @param value the number in every channel of the margins, such as 0
     */
    public Preprocess fillNormalized(double value) {
        return with(planner.colouring().withFill(new Rgb(value, value, value), true));
    }

    /**
     * {@return this recipe with another factor on the levels}
     *
     * @param factor 1 / 255.0 for values from 0 to 1, or 1 for a model that takes levels
     */
    public Preprocess scale(double factor) {
        Colouring c = planner.colouring();
        return with(c.withNumbers(factor, c.mean(), c.std()));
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
        return with(c.withNumbers(c.scale(), new Rgb(red, green, blue), c.std()));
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
        return with(c.withNumbers(c.scale(), c.mean(), new Rgb(red, green, blue)));
    }

    /** {@return this recipe for pictures whose channels are BGR or BGRA, as OpenCV's are} */
    public Preprocess fromBgr() {
        return with(planner.colouring().withOrder(true, planner.colouring().toBgr()));
    }

    /** {@return this recipe with the result's channels in the order blue, green, red} */
    public Preprocess toBgr() {
        return with(planner.colouring().withOrder(planner.colouring().fromBgr(), true));
    }

    /**
     * {@return this recipe with another type of result}
     *
     * @param resultType F32, F16, or U8 for the levels themselves, with no scale, mean or std
     */
    public Preprocess dtype(DType resultType) {
        Arrangement a = planner.arrangement();
        return new Preprocess(planner.with(new Arrangement(resultType, a.channelsLast(), a.patches())));
    }

    /** {@return this recipe with an NHWC result} */
    public Preprocess channelsLast() {
        Arrangement a = planner.arrangement();
        return new Preprocess(planner.with(new Arrangement(a.type(), true, a.patches())));
    }

    /**
     * {@return this recipe with a result of one row for each square patch, as Qwen2-VL takes} The shape is
     * {@code [patches, 3 * repeats * size * size]}, and the pictures, which may differ in size, follow one another. A row
     * has the axes channel, repeat, y, x; with {@link #channelsLast}, the channel comes last.
     *
     * @param size a patch's side; the frame's sides must be multiples of {@code size * merge}
     * @param merge the side, in patches, of the blocks whose patches come together; 1 for row by row
     * @param repeats how often each patch is repeated, for a model that takes a picture as a still video
     */
    public Preprocess patches(int size, int merge, int repeats) {
        Arrangement a = planner.arrangement();
        return new Preprocess(planner.with(
                new Arrangement(a.type(), a.channelsLast(), new Arrangement.Patches(size, merge, repeats))));
    }

    /** {@return whether this recipe takes RGB pictures, as files give, and not {@link #fromBgr} ones or video frames} */
    public boolean takesRgb() {
        return planner.video() == null && !planner.colouring().fromBgr();
    }

    /** {@return whether the result's shape follows from the number of pictures alone, whatever their sizes} */
    public boolean hasFixedShape() {
        return planner.recipe().constantFrame() != null;
    }

    /**
     * {@return the shape of the result for a batch}
     *
     * @param pictures the number of pictures
     * @throws IllegalArgumentException unless the recipe {@link #hasFixedShape}
     */
    public long[] shape(long pictures) {
        return planner.shape(pictures);
    }

    /**
     * {@return the shape of the result for a batch of pictures of given sizes}
     *
     * @param pictures at least one
     * @throws IllegalArgumentException if the recipe would refuse pictures of these sizes
     */
    public long[] shape(List<Size> pictures) {
        return planner.shape(cuts(pictures), 1);
    }

    /**
     * {@return the size to which this recipe resizes a picture, before it is cropped or filled round}
     *
     * @param height the picture's height
     * @param width the picture's width
     */
    public Size resized(long height, long width) {
        return Size.of(planner.recipe().resized(new Size(height, width).internal()));
    }

    /**
     * {@return how many {@link #tiles} a picture gets down and across} An overview is not counted.
     *
     * @param height the picture's height
     * @param width the picture's width
     */
    public Size tileGrid(long height, long width) {
        return Size.of(planner.recipe().grid(new Size(height, width).internal()));
    }

    /**
     * {@return where this recipe puts a picture, for mapping detections back to it}
     *
     * @param height the picture's height
     * @param width the picture's width
     * @throws IllegalArgumentException if the place depends on the batch, as in the centre of {@link #frameLargest}
     */
    public Placement placement(long height, long width) {
        if (planner.recipe().multiple() > 0 && planner.recipe().anchor() != Recipe.Anchor.TOP_LEFT) {
            throw new IllegalArgumentException("a picture's place in the centre of frameLargest depends on its batch:"
                    + " call placements with the sizes of all the batch's pictures");
        }
        return placements(List.of(new Size(height, width))).getFirst();
    }

    /**
     * {@return where this recipe puts each picture of a batch}
     *
     * @param pictures their sizes
     * @throws IllegalArgumentException if the recipe has tiles, or turns a picture or centres it in a square
     */
    public List<Placement> placements(List<Size> pictures) {
        if (planner.recipe().tiles() != null) {
            throw new IllegalArgumentException(
                    "a picture has a place in each of its tiles; expected a recipe without tiles");
        }
        List<List<Cut>> cuts = pictures.isEmpty() ? List.of() : cuts(pictures);
        return IntStream.range(0, cuts.size())
                .mapToObj(index ->
                        placementOf(pictures.get(index), cuts.get(index).getFirst()))
                .toList();
    }

    /**
     * {@return the way back from each region's frame to the picture}
     *
     * @param regions those of one call of {@code Ops.preprocess}
     */
    public List<Region.Placement> regionPlacements(List<Region> regions) {
        // The picture's size decides only what is fill.
        RegionCuts cuts = new RegionCuts(planner.recipe(), new Size(1, 1).internal(), outlines(regions), 0);
        return IntStream.range(0, regions.size())
                .mapToObj(index -> new Region.Placement(cuts.back(index)))
                .toList();
    }

    RegionPlanner plannerOf(List<Region> regions) {
        return new RegionPlanner(planner, outlines(regions));
    }

    private static List<Outline> outlines(List<Region> regions) {
        return regions.stream().map(region -> region.outline).toList();
    }

    private List<List<Cut>> cuts(List<Size> pictures) {
        return planner.cuts(pictures.stream().map(Size::internal).toList());
    }

    private static Placement placementOf(Size picture, Cut cut) {
        double scaleX = cut.columns().scale();
        double scaleY = cut.rows().scale();
        for (Cut stage = cut.stage(); stage != null; stage = stage.stage()) {
            if (stage.warp() != null
                    || stage.rows().offset() != 0
                    || stage.columns().offset() != 0) {
                throw new IllegalArgumentException(
                        "a picture that is turned, or centred in a square, has no whole offsets:"
                                + " call regionPlacements with a box of the whole picture");
            }
            scaleX *= stage.columns().scale();
            scaleY *= stage.rows().scale();
        }
        return new Placement(
                scaleX, scaleY, cut.columns().offset(), cut.rows().offset(), picture, Size.of(cut.frame()));
    }

    private Preprocess with(Preparation changed) {
        return new Preprocess(planner.with(planner.recipe().with(changed)));
    }

    private Preprocess with(Colouring changed) {
        return new Preprocess(planner.with(changed));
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
        return "Preprocess[" + (planner.video() == null ? "" : planner.video() + ", ") + planner.recipe() + ", "
                + Objects.requireNonNullElse(planner.floats(), planner.filter()) + ", " + planner.colouring() + ", "
                + planner.arrangement() + "]";
    }
}
