package io.gatun.huggingface;

import io.gatun.internal.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds a config, and the processor that it is for, where transformers' {@code AutoImageProcessor} looks. */
final class Configs {
    private static final String OWN_FILE = "preprocessor_config.json";
    private static final String NESTED = "image_processor";

    private Configs() {}

    static Settings parse(String json) {
        String source = "the config";
        return named(source, Json.read(new ByteArrayInputStream(json.getBytes(StandardCharsets.UTF_8)), source))
                .orElseThrow(() -> unnamed(source));
    }

    static Settings read(Path path) throws IOException {
        Path file = Files.isDirectory(path) ? inFolder(path) : path;
        String source = file.toString();
        Map<?, ?> config = Json.read(file);
        Optional<Settings> named = named(source, config);
        Path model = file.resolveSibling("config.json");
        if (named.isPresent() || !file.endsWith(OWN_FILE) || !Files.exists(model)) {
            return named.orElseThrow(() -> unnamed(source));
        }
        // The oldest configs leave the choice of a processor to the model.
        Object modelType = Json.read(model).get("model_type");
        Processor processor = Processor.ofModel(modelType)
                .orElseThrow(() -> new IllegalArgumentException(source + " has no image_processor_type, and Gatun knows"
                        + " no processor for the model_type " + Json.quote(modelType) + " of " + model));
        return new Settings(source, config, processor);
    }

    private static Path inFolder(Path folder) throws IOException {
        Path nesting = folder.resolve("processor_config.json");
        if (Files.exists(nesting) && Json.read(nesting).get(NESTED) != null) {
            return nesting;
        }
        for (Path file : List.of(folder.resolve(OWN_FILE), folder.resolve("open_clip_config.json"))) {
            if (Files.exists(file)) {
                return file;
            }
        }
        Path model = folder.resolve("config.json");
        if (Files.exists(model) && isTimms(Json.read(model))) {
            return model;
        }
        throw new NoSuchFileException(
                folder.toString(),
                null,
                "looked for " + OWN_FILE + ", a processor_config.json with an " + NESTED
                        + ", open_clip_config.json and timm's config.json, and found none");
    }

    private static boolean isTimms(Map<?, ?> config) {
        return config.containsKey("pretrained_cfg")
                || (config.containsKey("architecture") && config.containsKey("input_size"));
    }

    private static Optional<Settings> named(String source, Map<?, ?> file) {
        if (isTimms(file)) {
            Map<?, ?> config = file.get("pretrained_cfg") instanceof Map<?, ?> nested ? nested : file;
            return Processor.named(OtherLibraries.TIMM).map(timm -> new Settings(source, config, timm));
        }
        if (Json.object(file.get("model_cfg")).get("vision_cfg") instanceof Map<?, ?> vision) {
            return Processor.named(OtherLibraries.OPEN_CLIP)
                    .map(clip -> new Settings(source, Json.object(file.get("preprocess_cfg")), clip)
                            .with("image_size", vision.get("image_size")));
        }
        Map<?, ?> config = file.get(NESTED) instanceof Map<?, ?> nested ? nested : file;
        for (String auto : List.of("AutoImageProcessor", "AutoFeatureExtractor")) {
            Object code = Json.object(config.get("auto_map")).get(auto);
            if (code != null) {
                throw new IllegalArgumentException(source + ": auto_map gives the processor as " + Json.quote(code)
                        + ", which is the model's own Python code and is not supported");
            }
        }
        String key = config.get("image_processor_type") != null ? "image_processor_type" : "feature_extractor_type";
        Object type = config.get(key);
        if (type == null) {
            return Optional.empty();
        }
        Processor processor = Processor.named(type.toString())
                .orElseThrow(() -> new IllegalArgumentException(source + ": " + key + " is " + Json.quote(type)
                        + ", which is not supported; expected the processor of " + Processor.knownNames()));
        return Optional.of(new Settings(source, config, processor));
    }

    private static IllegalArgumentException unnamed(String source) {
        return new IllegalArgumentException(source + " has no image_processor_type. Expected a model's " + OWN_FILE
                + "; one that names no processor must be read as a file, with the model's config.json beside it");
    }
}
