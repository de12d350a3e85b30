package io.gatun.cli;

import io.gatun.Context;
import io.gatun.onnx.Choices;
import io.gatun.onnx.ImageModel;
import io.gatun.onnx.Model;
import io.gatun.onnx.Photos;
import io.gatun.ops.Preprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

@Command(
        name = "similar",
        description =
                "Finds the five photos most like the first. By default, a model that is given as a file takes CLIP's input, and its first output has the vectors.")
final class SimilarCommand extends ModelCommand {
    private static final int BEST = 5;

    private record Match(double cosine, Path photo) {}

    @Option(
            names = "--pooling",
            paramLabel = "first_token|token_mean|spatial_mean",
            description = "If the folder does not say.")
    Choices.@Nullable Pooling pooling;

    private Path wanted = Path.of("");

    @Override
    Choices state(Choices choices) {
        return pooling == null ? choices : choices.pooling(pooling);
    }

    @Override
    void check() {
        if (inputs.size() < 2) {
            throw new ParameterException(
                    spec.commandLine(), "Expected a photo, and then the photos or folders to search");
        }
        wanted = inputs.removeFirst();
    }

    @Override
    ImageModel load(Context context, Choices choices) throws IOException {
        if (!Files.isRegularFile(model)) {
            return super.load(context, choices);
        }
        Choices stated = recipe == null ? choices.recipe(Preprocess.clip()) : choices;
        try (Model file = Model.load(context, model)) {
            stated = output == null
                    ? stated.output(file.outputs().keySet().iterator().next())
                    : stated;
        }
        return super.load(context, stated);
    }

    @Override
    void run(Context context, ImageModel loaded, List<Path> photos) throws IOException {
        List<float[]> queries = new ArrayList<>();
        loaded.embed(Photos.ofFiles(List.of(wanted)), (_, vector) -> queries.add(vector));
        float[] query = queries.getFirst();
        List<Match> matches = new ArrayList<>();
        loaded.embed(
                Photos.ofFiles(photos),
                counting((index, vector) -> matches.add(new Match(
                        IntStream.range(0, query.length)
                                .mapToDouble(i -> (double) query[i] * vector[i])
                                .sum(),
                        photos.get(index)))));
        matches.stream()
                .sorted(Comparator.comparingDouble(match -> -match.cosine))
                .limit(BEST)
                .forEach(match -> spec.commandLine()
                        .getOut()
                        .println(String.format(Locale.ROOT, "%.3f %s", match.cosine, match.photo)));
    }
}
