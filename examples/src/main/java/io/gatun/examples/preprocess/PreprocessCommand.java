package io.gatun.examples.preprocess;

import io.gatun.Context;
import io.gatun.GatunException;
import io.gatun.examples.PhotoFiles;
import io.gatun.imageio.PictureDecoder;
import io.gatun.imageio.PreprocessedBatch;
import io.gatun.ops.Preprocess;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Turns photos into one {@code .npy} batch of model input. */
@Command(
        name = "./dev preprocess",
        description = "Turns photos into one float32 batch [N, 3, 224, 224], as torchvision would.",
        sortOptions = false,
        sortSynopsis = false,
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {
            "0:Every photo is in the batch.",
            "1:A photo was left out, or no batch was written.",
            "2:The arguments are wrong."
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class PreprocessCommand implements Callable<Integer> {
    /** Enough that few cores wait for a batch's last photo. */
    private static final int BATCH_PICTURES =
            Math.max(32, 8 * Runtime.getRuntime().availableProcessors());

    enum Recipe {
        CLIP,
        IMAGENET
    }

    @Option(names = "--recipe", required = true, paramLabel = "clip|imagenet", description = "The model's recipe.")
    Recipe recipe;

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

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new PreprocessCommand())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false);
    }

    @Override
    public Integer call() {
        checkOut();
        PictureDecoder decoder = decoder();
        PrintWriter err = spec.commandLine().getErr();
        try {
            PhotoFiles files = PhotoFiles.find(inputs);
            files.remarks().forEach(err::println);
            int total = files.photos().size();
            long[] shape = total == 0 ? new long[1] : write(files.photos(), decoder, new Progress(err, total));
            if (shape[0] == 0) {
                err.println("Nothing was written.");
                return 1;
            }
            spec.commandLine()
                    .getOut()
                    .println("Wrote " + out + ", float32 " + Arrays.toString(shape) + ", and "
                            + BatchFile.namesBeside(out));
            if (shape[0] < total) {
                err.println((total - shape[0]) + " of " + total + " photos could not be read and were left out.");
            }
            return shape[0] == total && files.problems().isEmpty() ? 0 : 1;
        } catch (IOException | GatunException | IllegalArgumentException e) {
            err.println(out + " was not written: " + e.getMessage());
            return 1;
        }
    }

    private void checkOut() {
        Path folder = out.toAbsolutePath().getParent();
        // This also saves the first photo from "--out *.jpg".
        if (!out.toString().endsWith(".npy")) {
            throw new ParameterException(spec.commandLine(), "--out is " + out + "; expected a name ending in .npy");
        }
        if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new ParameterException(
                    spec.commandLine(), "--out is in " + folder + ", which is not a writable folder");
        }
        for (Path file : List.of(out, BatchFile.namesBeside(out))) {
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                throw new ParameterException(spec.commandLine(), file + " exists and is not a regular file");
            }
        }
    }

    private PictureDecoder decoder() {
        try {
            return new PictureDecoder(maxMegapixels * 1_000_000L);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), "--max-megapixels: " + e.getMessage(), e);
        }
    }

    /** Returns the shape of the batch. */
    private long[] write(List<Path> photos, PictureDecoder decoder, Progress progress) throws IOException {
        Preprocess steps = recipe == Recipe.CLIP ? Preprocess.clip() : Preprocess.imagenet();
        List<Path> nameable = withoutLineBreaks(photos, progress);
        try (Context context = Context.open();
                BatchFile file = new BatchFile(out)) {
            for (int start = 0; start < nameable.size(); start += BATCH_PICTURES) {
                List<Path> some = nameable.subList(start, Math.min(start + BATCH_PICTURES, nameable.size()));
                try (PreprocessedBatch batch = decoder.preprocessFiles(context, some, steps)) {
                    List<Path> read = new ArrayList<>(some);
                    batch.failures().reversed().keySet().forEach(index -> read.remove(index.intValue()));
                    batch.failures().values().forEach(e -> progress.report(String.valueOf(e.getMessage())));
                    file.append(batch.tensor(), read);
                }
                some.forEach(_ -> progress.advance());
            }
            if (file.shape()[0] > 0) {
                file.commit();
            }
            return file.shape();
        }
    }

    private static List<Path> withoutLineBreaks(List<Path> photos, Progress progress) {
        List<Path> nameable = new ArrayList<>();
        for (Path photo : photos) {
            if (photo.toString().contains("\n") || photo.toString().contains("\r")) {
                progress.report(photo + ": the list of names cannot hold a name with a line break; rename the file");
                progress.advance();
            } else {
                nameable.add(photo);
            }
        }
        return nameable;
    }
}
