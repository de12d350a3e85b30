package io.gatun.cli;

import io.gatun.Context;
import io.gatun.Npy;
import io.gatun.Tensor;
import io.gatun.onnx.ImageModel;
import io.gatun.onnx.Photos;
import io.gatun.onnx.Segmentation;
import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "segment",
        description = "Writes how many pixels each class has in each photo, as JSON Lines, and can save the masks.")
final class SegmentCommand extends LinesCommand {
    @Option(
            names = "--masks",
            paramLabel = "FOLDER",
            description = "Also write each pixel's class there, as an int32 .npy file for each photo.")
    @Nullable
    Path masks;

    @Option(
            names = "--draw",
            paramLabel = "FOLDER",
            description = "Also write each photo there, tinted by its classes.")
    @Nullable
    Path draw;

    @Override
    void run(Context context, ImageModel loaded, List<Path> photos, Lines lines) throws IOException {
        loaded.segment(Photos.ofFiles(photos), counting((index, mask) -> {
            Path photo = photos.get(index);
            if (draw != null) {
                Drawing.mask(context, photo, mask, Drawing.fileFor(draw, index, photo, ".png"));
            }
            if (masks == null) {
                lines.write(photo, "classes", counts(mask));
                return;
            }
            Path file = Drawing.fileFor(masks, index, photo, ".npy");
            try (Tensor classes = context.tensor(mask.classes(), mask.height(), mask.width())) {
                Npy.write(classes, file);
            }
            lines.write(photo, "classes", counts(mask), "mask", file.toString());
        }));
    }

    private static List<Map<String, Object>> counts(Segmentation mask) {
        int[] pixels = new int[mask.names().size()];
        for (IntBuffer classes = mask.classes(); classes.hasRemaining(); ) {
            pixels[classes.get()]++;
        }
        return IntStream.range(0, pixels.length)
                .filter(index -> pixels[index] > 0)
                .mapToObj(index -> object("index", index, "name", mask.names().get(index), "pixels", pixels[index]))
                .toList();
    }
}
