package io.gatun.cli;

import io.gatun.Context;
import io.gatun.onnx.Detection;
import io.gatun.onnx.ImageModel;
import io.gatun.onnx.Photos;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "detect", description = "Writes each photo's objects, with their boxes in its pixels, as JSON Lines.")
final class DetectCommand extends LinesCommand {
    @Option(
            names = "--threshold",
            paramLabel = "SCORE",
            description = "What a box must pass (default: 0.25 for YOLO, else 0.5).")
    @Nullable
    Double threshold;

    @Option(names = "--draw", paramLabel = "FOLDER", description = "Also write each photo there, with its boxes.")
    @Nullable
    Path draw;

    @Override
    void run(Context context, ImageModel loaded, List<Path> photos, Lines lines) throws IOException {
        loaded.detect(
                Photos.ofFiles(photos),
                threshold == null ? loaded.usualThreshold() : threshold,
                counting((index, found) -> {
                    Path photo = photos.get(index);
                    if (draw != null) {
                        Drawing.boxes(context, photo, found, Drawing.fileFor(draw, index, photo, ".png"));
                    }
                    lines.write(
                            photo,
                            "objects",
                            found.stream().map(DetectCommand::withBox).toList());
                }));
    }

    private static Map<String, Object> withBox(Detection found) {
        Map<String, Object> object = described(found.label());
        object.put("box", List.of((float) found.left(), (float) found.top(), (float) found.right(), (float)
                found.bottom()));
        return object;
    }
}
