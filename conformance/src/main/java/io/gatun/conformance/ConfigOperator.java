package io.gatun.conformance;

import io.gatun.huggingface.ImageProcessor;
import io.gatun.huggingface.ImageProcessor.Backend;
import io.gatun.huggingface.ModelInputs;
import io.gatun.ops.Ops;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/** The operator whose first input is a Hugging Face config, and whose others are the pictures of one batch. */
final class ConfigOperator {
    static final String NAME = "huggingface";

    private static final Map<String, Backend> BACKENDS = Map.of("torchvision", Backend.TORCHVISION, "pil", Backend.PIL);

    private ConfigOperator() {}

    static Operators.Operator of(Path config) {
        return new Operators.Operator(1, Integer.MAX_VALUE, (pictures, params) -> {
            try {
                ImageProcessor processor = ImageProcessor.read(config, params.choice("backend", BACKENDS));
                if (params.has("names")
                        && !Set.of(params.text("names").split(",", -1)).equals(Set.copyOf(processor.inputNames()))) {
                    throw new IllegalStateException("the processor gives " + processor.inputNames());
                }
                try (ModelInputs inputs = processor.process(pictures)) {
                    return Ops.copy(inputs.get(params.text("output")));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
