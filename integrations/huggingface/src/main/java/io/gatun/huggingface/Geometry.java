package io.gatun.huggingface;

import io.gatun.huggingface.Sizes.Rule;
import io.gatun.internal.json.Json;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Preprocess.Anchor;
import io.gatun.ops.Preprocess.Size;
import io.gatun.ops.Tiles;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Reads where a processor puts the resized pixels: in a centre crop, in padding, in tiles or in patches. */
final class Geometry {
    /** Pictures that show how tall and how wide a size rule can make one. */
    private static final List<Size> EXTREMES = List.of(new Size(1 << 30, 1), new Size(1, 1 << 30));

    private final Settings settings;
    private final Sizes sizes;
    private final Rule rule;
    private final boolean pillow;

    Geometry(Settings settings, boolean pillow) {
        this.pillow = pillow;
        this.settings = settings;
        sizes = new Sizes(settings);
        rule = sizes.rule();
    }

    Preprocess recipe() {
        Preprocess recipe = Preprocess.of(sizes.read());
        return switch (rule) {
            case PATCHES, PATCH_COUNT, BLOCK_COUNT -> inPatches(recipe);
            case CANVASES -> onCanvas(recipe);
            case SPLIT -> settings.flag("do_image_splitting") ? recipe.tiles(Tiles.cover()) : recipe;
            case SQUARE -> filledWithMean(framed(recipe, settings.box("size")).anchor(Anchor.CENTER_DOWN));
            case PAGE -> {
                Preprocess page = framed(recipe, settings.box("size")).anchor(Anchor.CENTER_DOWN);
                yield settings.flag("do_align_long_axis") ? page.turnToFit() : page;
            }
            default -> tiled(squared(croppedOrPadded(recipe)));
        };
    }

    private Preprocess inPatches(Preprocess recipe) {
        int repeats = settings.count("temporal_patch_size");
        Preprocess patches = recipe.patches(
                sizes.patch(), settings.flag("merges_patches") ? settings.count("merge_size") : 1, repeats);
        if (settings.flag("channels_last") && repeats > 1) {
            throw settings.refusal("temporal_patch_size", "expected 1");
        }
        return settings.flag("channels_last") ? patches.channelsLast() : patches;
    }

    private Preprocess onCanvas(Preprocess recipe) {
        Size tile = recipe.resized(1, 1);
        if (settings.has("crop_size") && !settings.box("crop_size").equals(tile)) {
            throw settings.refusal("crop_size", "expected the same as size");
        }
        String key = "image_grid_pinpoints";
        List<Size> canvases = Json.list(settings.value(key)).stream()
                .map(Json::list)
                .map(pair -> pair.size() == 2
                        ? new Size(settings.count(key, pair.getFirst()), settings.count(key, pair.getLast()))
                        : new Size(1, 1))
                .toList();
        if (canvases.isEmpty()
                || canvases.stream()
                        .anyMatch(canvas -> canvas.height() % tile.height() + canvas.width() % tile.width() != 0)) {
            throw settings.refusal(key, "expected pairs of a height and a width, in multiples of " + tile.height());
        }
        return recipe.tiles(Tiles.leastWaste(canvases));
    }

    private Preprocess tiled(Preprocess recipe) {
        Tiles tiles;
        if (settings.flag("do_pan_and_scan")) {
            tiles = Tiles.panAndScan(
                    settings.count("pan_and_scan_min_crop_size"),
                    settings.count("pan_and_scan_max_num_crops"),
                    settings.positive("pan_and_scan_min_ratio_to_activate"));
        } else if (settings.flag("crop_to_patches")) {
            tiles = Tiles.nearestAspect(settings.count("min_patches"), settings.count("max_patches"));
        } else if (settings.has("max_image_tiles")) {
            tiles = Tiles.leastScaling(settings.count("max_image_tiles"));
        } else {
            return recipe;
        }
        if (!recipe.hasFixedShape()) {
            throw settings.refusal("size", "expected do_resize, and a height and a width for the tiles");
        }
        return recipe.tiles(tiles);
    }

    private Preprocess squared(Preprocess recipe) {
        if (settings.flag("pads_corner_square")) {
            int side = settings.side("size");
            return recipe.frame(side, side).padToSquare(Anchor.TOP_LEFT);
        }
        if (!settings.flag("pads_centred_square")) {
            return recipe;
        }
        Preprocess.Placement square = recipe.placement(1, 1);
        if (settings.flag("do_center_crop")
                && (!settings.flag("do_resize")
                        || square.scaleY() < square.frame().height()
                        || square.scaleX() < square.frame().width())) {
            throw settings.refusal("crop_size", "with do_pad, expected no more than size");
        }
        return filledWithMean(recipe.padToSquare(Anchor.CENTER_DOWN));
    }

    private Preprocess filledWithMean(Preprocess recipe) {
        boolean isGrey = rule == Rule.SQUARE && !pillow && settings.config().get("image_mean") == null;
        int[] levels = Arrays.stream(settings.colours("image_mean"))
                .mapToInt(mean -> isGrey ? 127 : (int) (mean * 255))
                .toArray();
        if (Arrays.stream(levels).anyMatch(level -> level < 0 || level > 255)) {
            throw settings.refusal("image_mean", "it is the padding's colour, so expected numbers from 0 to 1");
        }
        return recipe.fill(levels[0], levels[1], levels[2]);
    }

    private Preprocess croppedOrPadded(Preprocess recipe) {
        Optional<Size> crop = crop();
        if (crop.isEmpty()) {
            return settings.flag("do_pad") ? padded(recipe) : recipe;
        }
        if (settings.flag("do_pad")
                && settings.has("pad_size")
                && !settings.box("pad_size").equals(crop.get())) {
            throw settings.refusal("pad_size", "padding after a centre crop is not supported");
        }
        return framed(recipe, crop.get()).anchor(pillow ? Anchor.CENTER_FLOOR : Anchor.CENTER_DOWN);
    }

    private Optional<Size> crop() {
        Optional<Size> asked =
                settings.flag("do_center_crop") ? Optional.of(settings.box("crop_size")) : Optional.empty();
        int side = rule == Rule.CROP_SHARE && settings.flag("do_resize") ? sizes.part("size", Sizes.SHORTEST) : 0;
        if (side == 0 || side >= Sizes.STRETCHED_SIDE) {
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
        Size frame = settings.box("pad_size");
        for (Size extreme : EXTREMES) {
            Size resized = recipe.resized(extreme.height(), extreme.width());
            // A frame would crop such a picture, where transformers fails.
            if (resized.height() > frame.height() || resized.width() > frame.width()) {
                throw settings.refusal("pad_size", "expected room for every picture that size allows");
            }
        }
        return framed(zeros, frame).anchor(Anchor.TOP_LEFT);
    }

    private static Preprocess framed(Preprocess recipe, Size frame) {
        return recipe.frame((int) frame.height(), (int) frame.width());
    }
}
