package io.gatun.cli;

import io.gatun.Context;
import io.gatun.onnx.ImageModel;
import io.gatun.onnx.Photos;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "classify", description = "Writes each photo's best classes, as JSON Lines.")
final class ClassifyCommand extends LinesCommand {
    @Option(
            names = "--top",
            paramLabel = "N",
            defaultValue = "5",
            description = "How many classes (default: ${DEFAULT-VALUE}).")
    int top;

    @Override
    void run(Context context, ImageModel loaded, List<Path> photos, Lines lines) throws IOException {
        loaded.classify(
                Photos.ofFiles(photos),
                top,
                counting((index, best) -> lines.write(
                        photos.get(index),
                        "labels",
                        best.stream().map(LinesCommand::described).toList())));
    }
}
