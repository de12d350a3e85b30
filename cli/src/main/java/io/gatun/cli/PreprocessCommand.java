package io.gatun.cli;

import io.gatun.Context;
import io.gatun.GatunException;
import io.gatun.huggingface.ImageProcessor.Backend;
import io.gatun.imageio.BatchStream;
import io.gatun.imageio.PictureDecoder;
import io.gatun.imageio.PreprocessedBatch;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Turns photos into one {@code .npy} batch of model input. */
@Command(
        name = "preprocess",
        description = "Turns photos into one float32 batch of model input.",
        sortOptions = false,
        sortSynopsis = false,
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {
            "0:Every photo is in the batch.",
            "1:A photo was left out, or no batch was written.",
            "2:The arguments are wrong."
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class PreprocessCommand implements Callable<Integer> {
    /** Enough that few cores wait for a batch's last photo. */
    private static final int BATCH_PICTURES =
            Math.max(32, 8 * Runtime.getRuntime().availableProcessors());

    @Option(
            names = "--recipe",
            required = true,
            paramLabel = "clip|imagenet|CONFIG",
            description = "A ready recipe, or a Hugging Face model's preprocessor_config.json or folder.")
    String recipe;

    @Option(
            names = "--backend",
            paramLabel = "torchvision|pil",
            description = "With a config, the backend of transformers to match (default: torchvision).")
    @Nullable
    Backend backend;

    @Option(
            names = "--out",
            required = true,
            paramLabel = "batch.npy",
            description = "The file to write. The photos' names go beside it, in batch.names.txt.")
    Path out;

    @Option(
            names = "--max-megapixels",
            paramLabel = "N",
            defaultValue = "256",
            description = "Leave out larger photos (default: ${DEFAULT-VALUE}).")
    int maxMegapixels;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Parameters(arity = "1..*", paramLabel = "PHOTO_OR_FOLDER", description = "Folders are searched to any depth.")
    List<Path> inputs;

    @Spec
    CommandSpec spec;

    @Override
    public Integer call() {
        InputRecipe model = model();
        BatchFile.requireWritable(spec, out, ".npy", companions(model));
        PictureDecoder decoder =
                model.processor() == null ? decoder() : model.processor().adapt(decoder());
        PrintWriter err = spec.commandLine().getErr();
        try {
            PhotoFiles files = PhotoFiles.find(inputs);
            files.remarks().forEach(err::println);
            int total = files.photos().size();
            int written = total == 0 ? 0 : write(files.photos(), decoder, model, new Progress(err, total));
            if (written == 0) {
                err.println("Nothing was written.");
                return 1;
            }
            if (written < total) {
                err.println((total - written) + " of " + total + " photos could not be read and were left out.");
            }
            return written == total && files.problems().isEmpty() ? 0 : 1;
        } catch (IOException | GatunException | IllegalArgumentException e) {
            err.println(out + " was not written: " + e.getMessage());
            return 1;
        }
    }

    private PictureDecoder decoder() {
        try {
            return new PictureDecoder(maxMegapixels * 1_000_000L);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), "--max-megapixels: " + e.getMessage(), e);
        }
    }

    private InputRecipe model() {
        try {
            return InputRecipe.of(recipe, backend);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), "--recipe: " + e.getMessage(), e);
        } catch (IOException e) {
            throw new ParameterException(spec.commandLine(), "--recipe: cannot read " + e.getMessage(), e);
        }
    }

    /** Returns the number of photos in the batch. */
    private int write(List<Path> photos, PictureDecoder decoder, InputRecipe model, Progress progress)
            throws IOException {
        List<Path> nameable = BatchFile.withoutLineBreaks(photos, progress);
        int step = model.joinsBatches() ? BATCH_PICTURES : photos.size();
        try (Context context = Context.open();
                BatchFile file = new BatchFile(out);
                BatchStream batches = decoder.streamFiles(context, nameable, model.recipe(), step)) {
            for (PreprocessedBatch batch : batches) {
                try (batch) {
                    batch.failures().values().forEach(e -> progress.report(String.valueOf(e.getMessage())));
                    if (!batch.files().isEmpty()) {
                        model.write(batch, file);
                    }
                }
                IntStream.range(0, batch.files().size() + batch.failures().size())
                        .forEach(_ -> progress.advance());
            }
            if (file.pictures() > 0) {
                file.commit();
                String others = companions(model).stream().map(Path::toString).collect(Collectors.joining(" and "));
                spec.commandLine()
                        .getOut()
                        .println("Wrote " + out + (file.hasLevels() ? ", uint8 " : ", float32 ")
                                + Arrays.toString(file.shape()) + ", and " + others);
            }
            return file.pictures();
        }
    }

    /** The files that go beside the batch. */
    private List<Path> companions(InputRecipe model) {
        List<Path> files = new ArrayList<>(List.of(BatchFile.namesBeside(out)));
        model.otherInputs().forEach(name -> files.add(BatchFile.inputBeside(out, name)));
        return files;
    }
}
