package io.gatun.cli;

import io.gatun.huggingface.ImageProcessor;
import io.gatun.huggingface.ImageProcessor.Backend;
import io.gatun.huggingface.ModelInputs;
import io.gatun.imageio.PreprocessedBatch;
import io.gatun.ops.Preprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a model takes.
 *
 * @param processor null for a ready recipe
 */
record InputRecipe(Preprocess recipe, @Nullable ImageProcessor processor) {
    /** Beside a batch of fixed shape, no model needs these, which would make all the photos one batch. */
    private static final List<String> SIZES = List.of("original_sizes", "reshaped_input_sizes", "num_crops");

    private static final Map<String, Preprocess> READY =
            Map.of("clip", Preprocess.clip(), "imagenet", Preprocess.imagenet());

    /** Takes a ready recipe's name, or the path of a Hugging Face config. */
    static InputRecipe of(String name, @Nullable Backend backend) throws IOException {
        Preprocess ready = READY.get(name.toLowerCase(Locale.ROOT));
        if (ready != null && backend != null) {
            throw new IllegalArgumentException("--backend is for a config, and " + name + " is a ready recipe");
        }
        if (ready != null) {
            return new InputRecipe(ready, null);
        }
        if (name.isEmpty() || !Files.exists(Path.of(name))) {
            throw new IllegalArgumentException("there is no file " + name
                    + "; expected clip, imagenet, or a Hugging Face model's config or folder");
        }
        ImageProcessor processor = ImageProcessor.read(Path.of(name), backend == null ? Backend.TORCHVISION : backend);
        return new InputRecipe(processor.flatRecipe(), processor);
    }

    /** The inputs beside the pixels. */
    List<String> otherInputs() {
        return processor == null
                ? List.of()
                : processor.inputNames().stream()
                        .skip(1)
                        .filter(name -> !recipe.hasFixedShape() || !SIZES.contains(name))
                        .toList();
    }

    /** Whether batches that were made apart can be joined. */
    boolean joinsBatches() {
        return recipe.hasFixedShape() && otherInputs().isEmpty();
    }

    void write(PreprocessedBatch batch, BatchFile file) throws IOException {
        if (processor == null) {
            file.append(batch.tensor(), batch.files());
            return;
        }
        try (ModelInputs inputs = processor.complete(batch.tensor(), batch.sizes())) {
            file.append(inputs.get("pixel_values"), batch.files());
            for (String name : otherInputs()) {
                file.addInput(name, inputs.get(name));
            }
        }
    }
}
