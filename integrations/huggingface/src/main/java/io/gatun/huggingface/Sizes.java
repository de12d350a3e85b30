package io.gatun.huggingface;

import io.gatun.ops.Preprocess.Size;
import io.gatun.ops.SizeRule;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Reads the size to which a processor resizes. */
record Sizes(Settings settings) {
    enum Rule {
        PLAIN,
        /** The shorter side needs a cap. */
        DETECTION,
        ORIGINAL,
        LONGER_SIDE,
        /** The size is that of a crop, which takes a share of the resized picture. */
        CROP_SHARE,
        /** The same, with a crop of its own size. */
        SHARE,
        /** The size, and any padding, are rounded to multiples. */
        MULTIPLE,
        /** The size is a budget of pixels, and the result is cut into patches. */
        PATCHES,
        /** The budget counts patches, and the sides round up. */
        PATCH_COUNT,
        /** The budget counts blocks of patches, and the sides round down. */
        BLOCK_COUNT,
        /** The size bounds the sides, which round up to patches. */
        AT_MOST,
        /** The picture is fitted in a square, which has a colour. */
        SQUARE,
        /** The size is a page's, on which the picture is centred. */
        PAGE,
        /** The size is a tile's, on a canvas from a list. */
        CANVASES,
        /** The size bounds the picture, which is then stretched over tiles. */
        SPLIT
    }

    static final String SHORTEST = "shortest_edge";
    static final String LONGEST = "longest_edge";

    /** From this size on, ConvNeXt stretches a picture and does not crop it. */
    static final int STRETCHED_SIDE = 384;

    Rule rule() {
        return settings.processor().constant("rule", Rule.class);
    }

    SizeRule read() {
        SizeRule first = settings.flag("do_resize") ? resize() : SizeRule.original();
        return rule() == Rule.SPLIT ? first.then(square(part("max_image_size", LONGEST))) : first;
    }

    /** The side of a patch in the result. */
    int patch() {
        return times(
                settings.count("patch_size"),
                settings.flag("pools_patches") ? settings.count("pooling_kernel_size") : 1);
    }

    /** The most patches that a picture has. */
    int patchBudget() {
        if (rule() == Rule.PATCH_COUNT) {
            return settings.count("max_num_patches");
        }
        int pooled = settings.flag("pools_patches") ? 1 : settings.count("pooling_kernel_size");
        return times(settings.count("max_soft_tokens"), times(pooled, pooled));
    }

    int part(String key, String name) {
        return settings.part(key, settings.size(key, settings.flag("default_to_square")), name);
    }

    private SizeRule resize() {
        return switch (rule()) {
            case PLAIN, DETECTION -> divisible(plain());
            case ORIGINAL -> divisible(SizeRule.original());
            case LONGER_SIDE -> SizeRule.longerSide(part("size", LONGEST));
            case CROP_SHARE -> {
                int side = part("size", SHORTEST);
                yield side >= STRETCHED_SIDE ? square(side) : SizeRule.shorterSide(beforeCrop(side));
            }
            case SHARE ->
                settings.has("crop_pct") || settings.has("enlargement")
                        ? SizeRule.shorterSide(beforeCrop(part("size", SHORTEST)))
                        : plain();
            case MULTIPLE -> {
                int height = part("size", "height");
                int width = part("size", "width");
                boolean keepsAspect = settings.flag("keep_aspect_ratio");
                yield (keepsAspect ? SizeRule.leastChange(height, width) : SizeRule.fixed(height, width))
                        .multipleOf(settings.count("ensure_multiple_of"));
            }
            case PATCHES -> budget();
            case PATCH_COUNT -> SizeRule.patches(patch(), patchBudget(), RoundingMode.CEILING);
            case BLOCK_COUNT ->
                SizeRule.patches(
                        times(settings.count("patch_size"), settings.count("pooling_kernel_size")),
                        settings.count("max_soft_tokens"),
                        RoundingMode.FLOOR);
            case AT_MOST -> {
                boolean oneBound = size().containsKey(LONGEST);
                yield SizeRule.atMost(
                                part("size", oneBound ? LONGEST : "height"), part("size", oneBound ? LONGEST : "width"))
                        .multipleOf(settings.side("patch_size"), RoundingMode.CEILING);
            }
            case SQUARE ->
                SizeRule.within(settings.side("size"), settings.side("size"), RoundingMode.HALF_EVEN)
                        .atLeast(settings.count("min_size"));
            case PAGE -> {
                Size page = settings.box("size");
                yield SizeRule.shorterSide((int) Math.min(page.height(), page.width()))
                        .then(SizeRule.thumbnail((int) page.height(), (int) page.width()));
            }
            case CANVASES -> square(size().containsKey(SHORTEST) ? part("size", SHORTEST) : settings.side("size"));
            case SPLIT ->
                size().containsKey(LONGEST)
                        ? SizeRule.longerSideEven(part("size", LONGEST))
                        : SizeRule.fixed(part("size", "height"), part("size", "width"));
        };
    }

    private Map<String, Integer> size() {
        Map<String, Integer> size = new HashMap<>(settings.size("size", settings.flag("default_to_square")));
        boolean capsDefault = settings.processor().row().get("max_size") == null
                && settings.config().get("size") == null;
        if ((settings.value("size") instanceof Number || capsDefault) && settings.has("max_size")) {
            size.put(LONGEST, settings.count("max_size"));
        }
        return size;
    }

    private SizeRule plain() {
        Map<String, Integer> size = size();
        Set<String> parts = size.keySet();
        if (settings.flag("use_square_size")) {
            // Transformers 4 makes a square of the config's size, and 5 of the default.
            if (!size.equals(settings.processor().row().get("size"))) {
                throw settings.refusal("use_square_size", "it is supported only with the default size");
            }
            return square(part("size", SHORTEST));
        }
        if (parts.equals(Set.of("height", "width"))) {
            return SizeRule.fixed(part("size", "height"), part("size", "width"));
        }
        if (parts.equals(Set.of("max_height", "max_width"))) {
            return SizeRule.within(part("size", "max_height"), part("size", "max_width"), RoundingMode.FLOOR);
        }
        if (parts.equals(Set.of(SHORTEST, LONGEST))) {
            SizeRule capped = SizeRule.shorterSide(part("size", SHORTEST), settings.part("size", size, LONGEST));
            return settings.has("capped_divisor")
                    ? capped.multipleOf(settings.count("capped_divisor"), RoundingMode.FLOOR)
                    : capped;
        }
        if (parts.equals(Set.of(SHORTEST)) && rule() != Rule.DETECTION) {
            return SizeRule.shorterSide(part("size", SHORTEST));
        }
        throw settings.refusal(
                "size",
                "expected height and width, max_height and max_width, or shortest_edge "
                        + (rule() == Rule.DETECTION ? "and" : "with or without") + " longest_edge");
    }

    private SizeRule divisible(SizeRule rule) {
        return settings.has("size_divisor") && !Integer.valueOf(0).equals(settings.value("size_divisor"))
                ? rule.multipleOf(
                        settings.count("size_divisor"), settings.processor().constant("rounding", RoundingMode.class))
                : rule;
    }

    int beforeCrop(int side) {
        double before = settings.has("enlargement")
                ? settings.positive("enlargement") * side
                : side / settings.positive("crop_pct");
        if (before < 1 || before > Integer.MAX_VALUE) {
            throw settings.refusal("crop_pct", "expected a share such as 0.875");
        }
        return (int) before;
    }

    private SizeRule budget() {
        int least = pixels("min_pixels", SHORTEST);
        int most = pixels("max_pixels", LONGEST);
        if (least > most) {
            throw settings.refusal(
                    settings.has("max_pixels") ? "max_pixels" : "size", "expected at least " + least + " pixels");
        }
        int block = times(times(patch(), settings.count("merge_size")), settings.count("patch_expand_factor"));
        if (!settings.flag("budget_counts_repeats")) {
            return SizeRule.pixels(least, most).multipleOf(block);
        }
        int repeats = settings.count("temporal_patch_size");
        if (repeats > 2 || least % repeats != 0 || most % repeats != 0) {
            throw settings.refusal("temporal_patch_size", "expected 1, or 2 with an even budget of pixels");
        }
        return SizeRule.pixels(least / repeats, most / repeats)
                .multipleOf(block)
                .atLeast(block);
    }

    /** A bound of a budget has had three places over the years. */
    private int pixels(String key, String edge) {
        return settings.has(key) ? settings.count(key) : part("size", size().containsKey(key) ? key : edge);
    }

    private static SizeRule square(int side) {
        return SizeRule.fixed(side, side);
    }

    private static int times(int one, int other) {
        return Math.clamp((long) one * other, 1, Integer.MAX_VALUE);
    }
}
