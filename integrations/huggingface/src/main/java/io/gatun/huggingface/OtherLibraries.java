package io.gatun.huggingface;

import io.gatun.internal.json.Json;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Preprocess.Anchor;
import io.gatun.ops.Resize.Method;
import io.gatun.ops.SizeRule;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Reads the sizes, the crop and the filter of timm's and OpenCLIP's transforms for evaluation. */
final class OtherLibraries {
    static final String TIMM = "TimmWrapper";
    static final String OPEN_CLIP = "OpenClip";

    private enum Mode {
        CROP,
        STRETCH,
        PAD
    }

    private static final Map<String, Method> FILTERS = Map.of(
            "nearest", Method.PILLOW_NEAREST,
            "box", Method.PILLOW_BOX,
            "bilinear", Method.PILLOW_BILINEAR,
            "bicubic", Method.PILLOW_BICUBIC,
            "lanczos", Method.PILLOW_LANCZOS);

    private OtherLibraries() {}

    static Preprocess timm(Settings settings) {
        List<?> shape = Json.list(settings.value("input_size"));
        if (shape.size() != 3 || settings.count("input_size", shape.getFirst()) != 3) {
            throw settings.refusal("input_size", "expected 3 channels, a height and a width");
        }
        int height = settings.count("input_size", shape.get(1));
        int width = settings.count("input_size", shape.get(2));
        Mode mode = settings.choice(
                "crop_mode",
                Map.of("center", Mode.CROP, "squash", Mode.STRETCH, "border", Mode.PAD),
                "center, squash or border");
        Sizes sizes = new Sizes(settings);
        Preprocess recipe = framed(settings, mode, sizes.beforeCrop(height), sizes.beforeCrop(width), height, width);
        int[] mean = Arrays.stream(settings.colours("image_mean"))
                .mapToInt(each -> Math.clamp((long) Math.rint(255 * each), 0, 255))
                .toArray();
        return mode == Mode.PAD ? recipe.fill(mean[0], mean[1], mean[2]) : recipe;
    }

    static Preprocess openClip(Settings settings) {
        int height = (int) settings.box("image_size").height();
        int width = (int) settings.box("image_size").width();
        Mode mode = settings.choice(
                "resize_mode",
                Map.of("shortest", Mode.CROP, "squash", Mode.STRETCH, "longest", Mode.PAD),
                "shortest, squash or longest");
        double[] fill = settings.colours("fill_color");
        return framed(settings, mode, height, width, height, width).fill((int) fill[0], (int) fill[1], (int) fill[2]);
    }

    private static Preprocess framed(Settings settings, Mode mode, int rows, int columns, int height, int width) {
        SizeRule rule = switch (mode) {
            case CROP -> rows == columns ? SizeRule.shorterSide(rows) : SizeRule.covering(rows, columns);
            case STRETCH -> SizeRule.fixed(rows, columns);
            case PAD -> SizeRule.fitting(rows, columns);
        };
        return Preprocess.of(rule)
                .frame(height, width)
                .anchor(Anchor.CENTER_EVEN)
                .filter(settings.choice("interpolation", FILTERS, "nearest, box, bilinear, bicubic or lanczos"));
    }
}
