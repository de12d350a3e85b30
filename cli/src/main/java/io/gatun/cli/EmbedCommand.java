package io.gatun.cli;

import io.gatun.Context;
import io.gatun.Tensor;
import io.gatun.onnx.Choices;
import io.gatun.onnx.ImageModel;
import io.gatun.onnx.Photos;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "embed", description = "Writes a unit vector for each photo.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class EmbedCommand extends ModelCommand {
    @Option(
            names = "--out",
            required = true,
            paramLabel = "vectors.npy",
            description = "The file to write. The photos' names go beside it, in vectors.names.txt.")
    Path out;

    @Option(
            names = "--pooling",
            paramLabel = "first_token|token_mean|spatial_mean",
            description = "If the folder does not say.")
    Choices.@Nullable Pooling pooling;

    @Override
    void check() {
        BatchFile.requireWritable(spec, out, ".npy", List.of(BatchFile.namesBeside(out)));
    }

    @Override
    Choices state(Choices choices) {
        return pooling == null ? choices : choices.pooling(pooling);
    }

    @Override
    void run(Context context, ImageModel loaded, List<Path> all) throws IOException {
        List<Path> photos = BatchFile.withoutLineBreaks(all, progress);
        try (BatchFile file = new BatchFile(out)) {
            loaded.embed(Photos.ofFiles(photos), counting((index, vector) -> {
                try (Tensor row = context.tensor(vector, 1, vector.length)) {
                    file.append(row, List.of(photos.get(index)));
                }
            }));
            if (file.pictures() > 0) {
                file.commit();
                spec.commandLine()
                        .getOut()
                        .println("Wrote " + out + ", float32 " + Arrays.toString(file.shape()) + ", and "
                                + BatchFile.namesBeside(out));
            }
        }
    }
}
