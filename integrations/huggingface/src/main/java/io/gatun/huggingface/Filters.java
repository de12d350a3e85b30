package io.gatun.huggingface;

import io.gatun.ops.Preprocess;
import io.gatun.ops.Preprocess.FloatFilter;
import io.gatun.ops.Resize.Method;
import java.util.Map;

/** Reads a processor's filter. {@code resample} holds Pillow's number for it. */
final class Filters {
    enum Floats {
        NO,
        PLAIN,
        ANTIALIAS,
        BLURRED
    }

    private static final Map<Integer, Method> PILLOW = Map.of(
            0, Method.PILLOW_NEAREST,
            1, Method.PILLOW_LANCZOS,
            2, Method.PILLOW_BILINEAR,
            3, Method.PILLOW_BICUBIC,
            4, Method.PILLOW_BOX);

    private static final Map<Integer, Method> TORCHVISION = Map.of(
            0, Method.TORCH_NEAREST_EXACT,
            1, Method.TORCHVISION_LANCZOS,
            2, Method.TORCHVISION_BILINEAR,
            3, Method.TORCHVISION_BICUBIC);

    private Filters() {}

    static Preprocess apply(Preprocess recipe, Settings settings, boolean pillow) {
        String two = "2 (bilinear) or 3 (bicubic)";
        return switch (settings.processor().constant("floats", Floats.class)) {
            case NO ->
                recipe.filter(settings.choice(
                        "resample",
                        pillow ? PILLOW : TORCHVISION,
                        "0 (nearest), 1 (Lanczos), " + two + ", or with the PIL backend 4 (box)"));
            case PLAIN ->
                recipe.inFloats(
                        settings.choice("resample", Map.of(2, FloatFilter.BILINEAR, 3, FloatFilter.BICUBIC), two));
            case ANTIALIAS ->
                recipe.inFloats(settings.choice(
                        "resample", Map.of(2, FloatFilter.BILINEAR_ANTIALIAS, 3, FloatFilter.BICUBIC_ANTIALIAS), two));
            case BLURRED -> recipe.inFloats(pillow ? FloatFilter.BLURRED_SKIMAGE : FloatFilter.BLURRED_TORCHVISION);
        };
    }
}
