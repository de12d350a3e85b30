package io.gatun.conformance;

import io.gatun.Tensor;
import io.gatun.huggingface.ImageProcessor;
import io.gatun.huggingface.ImageProcessor.Backend;
import io.gatun.ops.Ops;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** The operator whose first input is a Hugging Face config, and whose others are the pictures of one batch. */
final class ConfigOperator {
    static final String NAME = "huggingface";

    private static final Map<String, Backend> BACKENDS = Map.of("torchvision", Backend.TORCHVISION, "pil", Backend.PIL);
    private static final Map<String, BiFunction<ImageProcessor, List<Tensor>, Tensor>> OUTPUTS = Map.of(
            "pixel_values", (processor, pictures) -> Ops.preprocess(pictures, processor.recipe()),
            "pixel_mask", ImageProcessor::pixelMask,
            "image_grid_thw", ImageProcessor::imageGridThw);

    private ConfigOperator() {}

    static Operators.Operator of(Path config) {
        return new Operators.Operator(1, Integer.MAX_VALUE, (pictures, params) -> {
            try {
                ImageProcessor processor = ImageProcessor.read(config, params.choice("backend", BACKENDS));
                return params.choice("output", OUTPUTS).apply(processor, pictures);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
