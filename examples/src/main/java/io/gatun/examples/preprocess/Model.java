package io.gatun.examples.preprocess;

import io.gatun.Context;
import io.gatun.Tensor;
import io.gatun.huggingface.ImageProcessor;
import io.gatun.huggingface.ImageProcessor.Backend;
import io.gatun.ops.Preprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a model takes.
 *
 * @param otherInputs by name, how each input beside the pixels follows from the pictures' sizes
 */
record Model(Preprocess recipe, Map<String, BiFunction<Context, List<Preprocess.Size>, Tensor>> otherInputs) {
    private static final Map<String, Preprocess> READY =
            Map.of("clip", Preprocess.clip(), "imagenet", Preprocess.imagenet());

    /** Takes a ready recipe's name, or the path of a Hugging Face config. */
    static Model of(String name, @Nullable Backend backend) throws IOException {
        Preprocess ready = READY.get(name.toLowerCase(Locale.ROOT));
        if (ready != null && backend != null) {
            throw new IllegalArgumentException("--backend is for a config, and " + name + " is a ready recipe");
        }
        if (ready != null) {
            return new Model(ready, Map.of());
        }
        if (name.isEmpty() || !Files.exists(Path.of(name))) {
            throw new IllegalArgumentException("there is no file " + name
                    + "; expected clip, imagenet, or a Hugging Face model's config or folder");
        }
        ImageProcessor processor = ImageProcessor.read(Path.of(name), backend == null ? Backend.TORCHVISION : backend);
        String last = processor.inputNames().getLast();
        return new Model(
                processor.recipe(),
                switch (last) {
                    case "pixel_mask" -> Map.of(last, processor::pixelMask);
                    case "image_grid_thw" -> Map.of(last, processor::imageGridThw);
                    default -> Map.of();
                });
    }

    /** Whether batches that were made apart can be joined. */
    boolean joinsBatches() {
        return recipe.hasFixedShape() && otherInputs.isEmpty();
    }
}
