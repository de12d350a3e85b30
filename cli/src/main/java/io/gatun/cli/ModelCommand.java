package io.gatun.cli;

import io.gatun.Context;
import io.gatun.GatunException;
import io.gatun.huggingface.ImageProcessor.Backend;
import io.gatun.onnx.Choices;
import io.gatun.onnx.ImageModel;
import io.gatun.onnx.ModelException;
import io.gatun.onnx.Receiver;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What the commands share that run a model on photos. */
@Command(
        sortOptions = false,
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {
            "0:Every photo has an answer.",
            "1:A photo was left out, or the model could not be used.",
            "2:The arguments are wrong."
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class ModelCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "MODEL", description = "A model's folder, or an ONNX file.")
    Path model;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "PHOTO_OR_FOLDER",
            description = "Folders are searched to any depth.")
    List<Path> inputs;

    @Option(
            names = "--recipe",
            paramLabel = "clip|imagenet|CONFIG",
            description = "The model's input, if its folder does not say.")
    @Nullable
    String recipe;

    @Option(names = "--backend", paramLabel = "torchvision|pil", description = "The backend of transformers to match.")
    @Nullable
    Backend backend;

    @Option(
            names = "--output",
            paramLabel = "NAME",
            description = "The model's output to read, if its folder does not say.")
    @Nullable
    String output;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    CommandSpec spec;

    Progress progress;
    private int answered;

    /** Throws picocli's exception for a bad option. */
    void check() {}

    Choices state(Choices choices) throws IOException {
        return choices;
    }

    ImageModel load(Context context, Choices choices) throws IOException {
        return ImageModel.load(context, model, choices);
    }

    abstract void run(Context context, ImageModel loaded, List<Path> photos) throws IOException;

    @Override
    public final Integer call() {
        check();
        PrintWriter err = spec.commandLine().getErr();
        try (Context context = Context.open();
                ImageModel loaded = load(context, state(choices()))) {
            PhotoFiles files = PhotoFiles.find(inputs);
            files.remarks().forEach(err::println);
            int total = files.photos().size();
            progress = new Progress(err, total);
            if (total > 0) {
                run(context, loaded, files.photos());
            }
            if (answered < total) {
                err.println((total - answered) + " of " + total + " photos could not be read and were left out.");
            }
            return total > 0 && answered == total && files.problems().isEmpty() ? 0 : 1;
        } catch (IOException | GatunException | ModelException | IllegalArgumentException e) {
            err.println(spec.name() + ": " + e.getMessage());
            return 1;
        }
    }

    /** Returns a receiver that also counts the photos, and names the bad ones and goes on. */
    <T> Receiver<T> counting(Receiver<T> receiver) {
        return new Receiver<>() {
            @Override
            public void accept(int index, T answer) throws IOException {
                receiver.accept(index, answer);
                answered++;
                progress.advance();
            }

            @Override
            public void failed(int index, IOException cause) {
                progress.report(String.valueOf(cause.getMessage()));
                progress.advance();
            }
        };
    }

    private Choices choices() throws IOException {
        Choices choices = output == null ? new Choices() : new Choices().output(output);
        if (recipe != null) {
            return choices.recipe(InputRecipe.of(recipe, backend).recipe());
        }
        return backend == null ? choices : choices.backend(backend);
    }
}
