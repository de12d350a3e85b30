package io.gatun.onnx;

import io.gatun.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a model's files are.
 *
 * @param root the folder of its configs
 * @param config its {@code config.json}, or nothing
 */
record Folder(Path root, Path onnx, Map<?, ?> config) {
    /** As transformers.js, OpenCLIP's exporters and Optimum name theirs. A part for pictures alone comes first. */
    private static final List<String> USUAL = List.of(
            "vision_model.onnx",
            "onnx/vision_model.onnx",
            "visual.onnx",
            "visual/model.onnx",
            "model.onnx",
            "onnx/model.onnx");

    static Folder find(Path path, @Nullable String stated) throws IOException {
        if (Files.isDirectory(path)) {
            return of(path, stated == null ? onnxIn(path) : path.resolve(stated));
        }
        if (!Files.exists(path)) {
            throw new NoSuchFileException(path.toString(), null, "expected a model's folder or an ONNX file");
        }
        Path root = path.toAbsolutePath().resolveSibling("").normalize();
        boolean nested =
                (root.endsWith("onnx") || root.endsWith("visual")) && !Files.exists(root.resolve("config.json"));
        return of(nested ? root.resolveSibling("") : root, path);
    }

    /** Transformers' name for the model's family, or "". */
    String family() {
        return config.get("model_type") instanceof String type ? type : "";
    }

    boolean isTimms() {
        return config.containsKey("architecture");
    }

    boolean isOpenClips() {
        return Files.exists(root.resolve("open_clip_config.json"));
    }

    private static Folder of(Path root, Path onnx) throws IOException {
        Path config = root.resolve("config.json");
        return new Folder(root, onnx, Files.exists(config) ? Json.read(config) : Map.of());
    }

    private static Path onnxIn(Path folder) throws IOException {
        for (String name : USUAL) {
            if (Files.exists(folder.resolve(name))) {
                return folder.resolve(name);
            }
        }
        List<Path> found = new ArrayList<>();
        for (Path place : List.of(folder, folder.resolve("onnx"))) {
            try (Stream<Path> files = Files.isDirectory(place) ? Files.list(place) : Stream.empty()) {
                files.filter(file -> String.valueOf(file.getFileName()).matches("(?is)[^.].*\\.onnx"))
                        .sorted()
                        .forEach(found::add);
            }
        }
        if (found.isEmpty()) {
            throw new NoSuchFileException(
                    folder.toString(),
                    null,
                    "looked for " + USUAL + " and any other .onnx file, and found none;"
                            + " export the model first, as with optimum-cli export onnx");
        }
        if (found.size() > 1) {
            throw new IllegalArgumentException(
                    folder + " has " + found.stream().map(folder::relativize).toList() + ": state the file");
        }
        return found.getFirst();
    }
}
