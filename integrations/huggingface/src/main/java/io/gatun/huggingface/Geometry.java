package io.gatun.huggingface;

import io.gatun.ops.Preprocess;
import io.gatun.ops.Preprocess.Anchor;
import io.gatun.ops.Preprocess.Size;
import io.gatun.ops.SizeRule;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads where a processor puts pixels: its resize, then its centre crop, then its padding. */
final class Geometry {
    /** How a processor reads {@code size}. */
    enum Rule {
        PLAIN,
        /** The shorter side needs a cap, and padding comes with a mask. */
        DETECTION,
        LONGER_SIDE,
        /** The size is that of a crop, which takes a share of the resized picture. */
        CROP_SHARE,
        /** The size, and any padding, are rounded to multiples. */
        MULTIPLE,
        /** The size is a budget of pixels, and the result is cut into patches. */
        PATCHES
    }

    private static final String SHORTEST = "shortest_edge";
    private static final String LONGEST = "longest_edge";

    /** From this size on, ConvNeXt stretches a picture and does not crop it. */
    private static final int STRETCHED_SIDE = 384;

    /** Pictures that show how tall and how wide a size rule can make one. */
    private static final List<Size> EXTREMES = List.of(new Size(1 << 30, 1), new Size(1, 1 << 30));

    private final Settings settings;
    private final Rule rule;

    Geometry(Settings settings) {
        this.settings = settings;
        rule = settings.processor().rule();
    }

    /** Takes the anchor of a centre crop, in which the backends differ. */
    Preprocess recipe(Anchor centre) {
        boolean resizes = settings.flag("do_resize");
        Preprocess recipe = Preprocess.of(resizes ? sizeRule() : SizeRule.original());
        if (rule == Rule.PATCHES) {
            return recipe.patches(
                    settings.count("patch_size"), settings.count("merge_size"), settings.count("temporal_patch_size"));
        }
        Optional<Size> crop = crop(resizes);
        if (crop.isPresent()) {
            if (settings.flag("do_pad")
                    && settings.has("pad_size")
                    && !box("pad_size").equals(crop.get())) {
                throw settings.refusal("pad_size", "padding after a centre crop is not supported");
            }
            return framed(recipe, crop.get()).anchor(centre);
        }
        return settings.flag("do_pad") ? padded(recipe) : recipe;
    }

    private SizeRule sizeRule() {
        Map<String, Integer> size = new HashMap<>(settings.size("size", settings.flag("default_to_square")));
        if (settings.value("size") instanceof Number && settings.has("max_size")) {
            size.put(LONGEST, settings.count("max_size"));
        }
        return switch (rule) {
            case PLAIN, DETECTION -> plain(size);
            case LONGER_SIDE -> SizeRule.longerSide(part("size", size, LONGEST));
            case CROP_SHARE -> {
                int side = part("size", size, SHORTEST);
                yield side >= STRETCHED_SIDE ? SizeRule.fixed(side, side) : SizeRule.shorterSide(beforeCrop(side));
            }
            case MULTIPLE -> {
                int height = part("size", size, "height");
                int width = part("size", size, "width");
                boolean keepsAspect = settings.flag("keep_aspect_ratio");
                yield (keepsAspect ? SizeRule.leastChange(height, width) : SizeRule.fixed(height, width))
                        .multipleOf(settings.count("ensure_multiple_of"));
            }
            case PATCHES -> budget(size);
        };
    }

    private SizeRule plain(Map<String, Integer> size) {
        Set<String> parts = size.keySet();
        if (settings.flag("use_square_size")) {
            // Transformers 4 makes a square of the config's size, and 5 of the default.
            if (!size.equals(settings.processor().row().get("size"))) {
                throw settings.refusal("use_square_size", "it is supported only with the default size");
            }
            return SizeRule.fixed(part("size", size, SHORTEST), part("size", size, SHORTEST));
        }
        if (parts.equals(Set.of("height", "width"))) {
            return SizeRule.fixed(part("size", size, "height"), part("size", size, "width"));
        }
        if (parts.equals(Set.of("max_height", "max_width"))) {
            return SizeRule.within(
                    part("size", size, "max_height"), part("size", size, "max_width"), RoundingMode.FLOOR);
        }
        if (parts.equals(Set.of(SHORTEST, LONGEST))) {
            return SizeRule.shorterSide(part("size", size, SHORTEST), part("size", size, LONGEST));
        }
        if (parts.equals(Set.of(SHORTEST)) && rule == Rule.PLAIN) {
            return SizeRule.shorterSide(part("size", size, SHORTEST));
        }
        throw settings.refusal(
                "size",
                "expected height and width, max_height and max_width, or shortest_edge "
                        + (rule == Rule.PLAIN ? "with or without" : "and") + " longest_edge");
    }

    private int beforeCrop(int side) {
        double before = side / settings.positive("crop_pct");
        if (before < 1 || before > Integer.MAX_VALUE) {
            throw settings.refusal("crop_pct", "expected a share such as 0.875");
        }
        return (int) before;
    }

    private SizeRule budget(Map<String, Integer> size) {
        int least = pixels(size, "min_pixels", SHORTEST);
        int most = pixels(size, "max_pixels", LONGEST);
        if (least > most) {
            throw settings.refusal(
                    settings.has("max_pixels") ? "max_pixels" : "size", "expected at least " + least + " pixels");
        }
        long block = (long) settings.count("patch_size") * settings.count("merge_size");
        return SizeRule.pixels(least, most).multipleOf(Math.clamp(block, 1, Integer.MAX_VALUE));
    }

    /** A bound of a budget has had three places over the years. */
    private int pixels(Map<String, Integer> size, String key, String edge) {
        return settings.has(key) ? settings.count(key) : part("size", size, size.containsKey(key) ? key : edge);
    }

    private Optional<Size> crop(boolean resizes) {
        Optional<Size> asked = settings.flag("do_center_crop") ? Optional.of(box("crop_size")) : Optional.empty();
        int side = rule == Rule.CROP_SHARE && resizes ? part("size", settings.size("size", false), SHORTEST) : 0;
        if (side == 0 || side >= STRETCHED_SIDE) {
            return asked;
        }
        Size own = new Size(side, side);
        if (!asked.orElse(own).equals(own)) {
            throw settings.refusal("do_center_crop", "a second crop, after that of crop_pct, is not supported");
        }
        return Optional.of(own);
    }

    private Preprocess padded(Preprocess recipe) {
        Preprocess zeros = recipe.fillNormalized(0);
        if (rule == Rule.MULTIPLE) {
            return settings.has("size_divisor")
                    ? zeros.frameLargest(settings.count("size_divisor")).anchor(Anchor.CENTER_DOWN)
                    : recipe;
        }
        if (!settings.has("pad_size")) {
            return zeros.frameLargest(1).anchor(Anchor.TOP_LEFT);
        }
        Size frame = box("pad_size");
        for (Size extreme : EXTREMES) {
            Size resized = recipe.resized(extreme.height(), extreme.width());
            // A frame would crop such a picture, where transformers fails.
            if (resized.height() > frame.height() || resized.width() > frame.width()) {
                throw settings.refusal("pad_size", "expected room for every picture that size allows");
            }
        }
        return framed(zeros, frame).anchor(Anchor.TOP_LEFT);
    }

    private Size box(String key) {
        Map<String, Integer> size = settings.size(key, true);
        return new Size(part(key, size, "height"), part(key, size, "width"));
    }

    private int part(String key, Map<String, Integer> size, String name) {
        Integer part = size.get(name);
        if (part == null) {
            throw settings.refusal(key, "expected it to have " + name);
        }
        return part;
    }

    private static Preprocess framed(Preprocess recipe, Size frame) {
        return recipe.frame((int) frame.height(), (int) frame.width());
    }
}
