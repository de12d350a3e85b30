package io.gatun.onnx;

import io.gatun.huggingface.ImageProcessor.Backend;
import io.gatun.ops.Preprocess;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What you state about an {@link ImageModel}, where its folder leaves it open or you want another answer. Instances are
 * immutable: each switch returns a changed copy.
 */
public final class Choices {
    /** How an output that has several vectors for a photo becomes one. */
    public enum Pooling {
        /** The first of {@code [N, tokens, D]}, which is the class token. */
        FIRST_TOKEN,
        /** The mean of {@code [N, tokens, D]} over its tokens. */
        TOKEN_MEAN,
        /** The mean of {@code [N, D, H, W]} over its places. */
        SPATIAL_MEAN
    }

    /** How logits become scores. */
    public enum Scores {
        /** The classes exclude one another. A detector's last class is "no object". */
        SOFTMAX,
        /** Each class is judged alone. */
        SIGMOID
    }

    @Nullable
    String file;

    @Nullable
    Preprocess recipe;

    Backend backend = Backend.TORCHVISION;

    @Nullable
    String output;

    @Nullable
    Pooling pooling;

    @Nullable
    Scores scores;

    @Nullable
    List<String> labels;

    int batchSize = 4;
    Model.Options session = _ -> {};

    /** States nothing. */
    public Choices() {}

    /**
     * {@return these choices with one of the folder's ONNX files}
     *
     * @param name its path in the folder, such as {@code onnx/model_fp16.onnx}
     */
    public Choices file(String name) {
        return with(copy -> copy.file = Objects.requireNonNull(name, "name"));
    }

    /**
     * {@return these choices with a recipe in place of the folder's}
     *
     * @param pixels one that takes RGB, and gives one frame for each photo
     */
    public Choices recipe(Preprocess pixels) {
        return with(copy -> copy.recipe = Objects.requireNonNull(pixels, "recipe"));
    }

    /**
     * {@return these choices with another of transformers' backends to match}
     *
     * @param other the default is {@code TORCHVISION}
     */
    public Choices backend(Backend other) {
        return with(copy -> copy.backend = Objects.requireNonNull(other, "backend"));
    }

    /**
     * {@return these choices with the output that holds the vectors, or the logits}
     *
     * @param name the model's name for it
     */
    public Choices output(String name) {
        return with(copy -> copy.output = Objects.requireNonNull(name, "name"));
    }

    /**
     * {@return these choices with a pooling for {@code embed}}
     *
     * @param way of the stated output, or else of {@code last_hidden_state}
     */
    public Choices pooling(Pooling way) {
        return with(copy -> copy.pooling = Objects.requireNonNull(way, "pooling"));
    }

    /**
     * {@return these choices with a way from logits to scores}
     *
     * @param way for {@code classify}, and for a detector of DETR's family
     */
    public Choices scores(Scores way) {
        return with(copy -> copy.scores = Objects.requireNonNull(way, "scores"));
    }

    /**
     * {@return these choices with the classes' names}
     *
     * @param names one for each class, in the model's order
     */
    public Choices labels(List<String> names) {
        return with(copy -> copy.labels = List.copyOf(names));
    }

    /**
     * {@return these choices with another number of photos in each run of the model} A model with a fixed batch keeps that,
     * and photos whose frames differ run alone.
     *
     * @param photos 4 by default, which suits a CPU; a GPU wants more
     */
    public Choices batchSize(int photos) {
        if (photos < 1) {
            throw new IllegalArgumentException("the batch size is " + photos + "; expected 1 or more");
        }
        return with(copy -> copy.batchSize = photos);
    }

    /**
     * {@return these choices with ONNX Runtime's session options}
     *
     * @param options as for {@link Model#load(io.gatun.Context, java.nio.file.Path, Model.Options)}
     */
    public Choices session(Model.Options options) {
        return with(copy -> copy.session = Objects.requireNonNull(options, "options"));
    }

    private Choices with(Consumer<Choices> change) {
        Choices copy = new Choices();
        copy.file = file;
        copy.recipe = recipe;
        copy.backend = backend;
        copy.output = output;
        copy.pooling = pooling;
        copy.scores = scores;
        copy.labels = labels;
        copy.batchSize = batchSize;
        copy.session = session;
        change.accept(copy);
        return copy;
    }
}
