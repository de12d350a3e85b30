package io.gatun.onnx;

import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.huggingface.ImageProcessor;
import io.gatun.onnx.Choices.Scores;
import io.gatun.ops.Axes;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Preprocess.Placement;
import io.gatun.ops.Preprocess.Size;
import io.gatun.ops.Resize;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A model's folder that takes photos to the answers of its own Python code. The next photos are decoded while the model runs,
 * and the forms with a {@link Receiver} take no more memory for more photos. Any number of threads may use it at once.
 *
 * <p>Where the folder leaves an answer open, a call throws {@link IllegalArgumentException} and says what to state in {@link
 * Choices}.
 */
public final class ImageModel implements AutoCloseable {
    private static final String BOXES = "pred_boxes";

    private final Context context;
    private final Meaning meaning;
    private final Runner runner;
    private final Map<Integer, List<String>> names = new ConcurrentHashMap<>();

    private interface Call<T> {
        void run(Receiver<T> receiver) throws IOException;
    }

    private ImageModel(Context context, Folder folder, Model model, Choices choices) throws IOException {
        this.context = context;
        meaning = new Meaning(folder, model, new Ultralytics(model.metadata()), choices);
        Preprocess recipe = choices.recipe == null && meaning.yolo().isPresent()
                ? meaning.yolo().recipe()
                : choices.recipe;
        ImageProcessor processor = null;
        if (recipe == null) {
            try {
                processor = ImageProcessor.read(folder.root(), choices.backend);
            } catch (NoSuchFileException none) {
                throw new NoSuchFileException(
                        none.getFile(), null, none.getReason() + ": state the recipe, with Choices.recipe or --recipe");
            }
            recipe = processor.flatRecipe();
        }
        runner = new Runner(context, model, recipe, processor, choices.batchSize);
    }

    /**
     * {@return the model in a folder} The caller closes it.
     *
     * @param context where the photos are prepared
     * @param path a folder as Optimum, transformers.js, timm or OpenCLIP leave it, an ONNX file in one, or one of Ultralytics'
     * @throws IOException if a file is missing or cannot be read; the message says what was looked for
     */
    public static ImageModel load(Context context, Path path) throws IOException {
        return load(context, path, new Choices());
    }

    /**
     * {@return the model in a folder, with what you state about it} The caller closes it.
     *
     * @param context where the photos are prepared
     * @param path a model's folder or ONNX file
     * @param choices they overrule the folder
     * @throws IOException if a file is missing or cannot be read
     */
    public static ImageModel load(Context context, Path path, Choices choices) throws IOException {
        Folder folder = Folder.find(path, choices.file);
        Model model = Model.load(context, folder.onnx(), choices.session);
        try {
            return new ImageModel(context, folder, model, choices);
        } catch (IOException | RuntimeException failure) {
            model.close();
            throw failure;
        }
    }

    /**
     * {@return a unit vector for each photo, F32 [N, D]} The caller closes it.
     *
     * @param files any number
     * @throws IOException with the index of the first photo that cannot be read
     */
    public Tensor embed(List<Path> files) throws IOException {
        return embed(Photos.ofFiles(files));
    }

    /**
     * {@return a unit vector for each photo, F32 [N, D]} The caller closes it.
     *
     * @param photos any number
     * @throws IOException with the index of the first photo that cannot be read
     */
    public Tensor embed(Photos photos) throws IOException {
        List<float[]> rows = all(receiver -> embed(photos, receiver));
        Tensor vectors = context.allocate(DType.F32, rows.size(), rows.isEmpty() ? 0 : rows.getFirst().length);
        try (Mapping mapping = vectors.map(Access.WRITE)) {
            long at = 0;
            for (float[] row : rows) {
                MemorySegment.copy(row, 0, mapping.segment(), ValueLayout.JAVA_FLOAT, at, row.length);
                at += (long) Float.BYTES * row.length;
            }
        }
        return vectors;
    }

    /**
     * Hands on each photo's unit vector.
     *
     * @param photos any number
     * @param receiver takes each answer
     * @throws IOException if the receiver throws, or this thread is interrupted
     */
    public void embed(Photos photos, Receiver<float[]> receiver) throws IOException {
        Meaning.Vectors vectors = meaning.vectors();
        runner.run(
                photos,
                Set.of(vectors.output()),
                (outputs, _) -> unit(outputs.apply(vectors.output()), vectors),
                receiver);
    }

    /**
     * {@return each photo's best classes, the best first}
     *
     * @param files any number
     * @param count how many classes, at least 1
     * @throws IOException with the index of the first photo that cannot be read
     */
    public List<List<Label>> classify(List<Path> files, int count) throws IOException {
        return classify(Photos.ofFiles(files), count);
    }

    /**
     * {@return each photo's best classes, the best first}
     *
     * @param photos any number
     * @param count how many classes, at least 1
     * @throws IOException with the index of the first photo that cannot be read
     */
    public List<List<Label>> classify(Photos photos, int count) throws IOException {
        return all(receiver -> classify(photos, count, receiver));
    }

    /**
     * Hands on each photo's best classes, the best first.
     *
     * @param photos any number
     * @param count how many classes, at least 1
     * @param receiver takes each answer
     * @throws IOException if the receiver throws, or this thread is interrupted
     */
    public void classify(Photos photos, int count, Receiver<List<Label>> receiver) throws IOException {
        if (count < 1) {
            throw new IllegalArgumentException("the count of classes is " + count + "; expected 1 or more");
        }
        meaning.requireYoloTask("classify", "classify");
        String output = meaning.logits();
        Runner.Reader<List<Label>> reader = (outputs, _) -> {
            Tensor logits = ranked(output, outputs.apply(output), 2, "[N, classes]");
            int classes = (int) logits.size(1);
            float[] scores = Scoring.toScores(logits.toFloatArray(), classes, meaning.classScores(classes));
            return Scoring.best(scores, Double.NEGATIVE_INFINITY, count).stream()
                    .map(index -> new Label(index, names(classes).get(index), scores[index]))
                    .toList();
        };
        runner.run(photos, Set.of(output), reader, receiver);
    }

    /** {@return the score that a box must pass in the model's own library: 0.25 for YOLO, and otherwise 0.5} */
    public double usualThreshold() {
        return meaning.yolo().isPresent() ? 0.25 : 0.5;
    }

    /**
     * {@return each photo's objects above the usual threshold, the best first}
     *
     * @param files any number
     * @throws IOException with the index of the first photo that cannot be read
     */
    public List<List<Detection>> detect(List<Path> files) throws IOException {
        return detect(Photos.ofFiles(files), usualThreshold());
    }

    /**
     * {@return each photo's objects, the best first}
     *
     * @param photos any number
     * @param threshold the score that a box must pass
     * @throws IOException with the index of the first photo that cannot be read
     */
    public List<List<Detection>> detect(Photos photos, double threshold) throws IOException {
        return all(receiver -> detect(photos, threshold, receiver));
    }

    /**
     * Hands on each photo's objects, the best first.
     *
     * @param photos any number
     * @param threshold the score that a box must pass
     * @param receiver takes each answer
     * @throws IOException if the receiver throws, or this thread is interrupted
     */
    public void detect(Photos photos, double threshold, Receiver<List<Detection>> receiver) throws IOException {
        if (!(threshold >= 0 && threshold <= 1)) {
            throw new IllegalArgumentException("the threshold is " + threshold + "; expected 0 to 1");
        }
        meaning.requireYoloTask("detect", "detect", "segment", "pose");
        if (meaning.yolo().isPresent()) {
            String output = meaning.model().outputs().keySet().iterator().next();
            List<String> classes = names(meaning.yolo().names().size());
            runner.run(
                    photos,
                    Set.of(output),
                    (outputs, photo) -> yoloBoxes(output, outputs.apply(output), classes, threshold, photo),
                    receiver);
            return;
        }
        String output = meaning.logits();
        Set<String> wanted = Set.of(output, meaning.require(BOXES));
        Scores way = meaning.boxScores();
        Runner.Reader<List<Detection>> reader = (outputs, photo) -> {
            Tensor logits = ranked(output, outputs.apply(output), 3, "[N, queries, classes]");
            List<String> classes = names((int) logits.size(2) - (way == Scores.SOFTMAX ? 1 : 0));
            return Boxes.ofDetr(
                    logits,
                    outputs.apply(BOXES).toFloatArray(),
                    way,
                    meaning.mostBoxes(logits.size(1)),
                    classes,
                    threshold,
                    photo);
        };
        runner.run(photos, wanted, reader, receiver);
    }

    /**
     * {@return the class of each pixel of each photo}
     *
     * @param files any number
     * @throws IOException with the index of the first photo that cannot be read
     */
    public List<Segmentation> segment(List<Path> files) throws IOException {
        return segment(Photos.ofFiles(files));
    }

    /**
     * {@return the class of each pixel of each photo}
     *
     * @param photos any number
     * @throws IOException with the index of the first photo that cannot be read
     */
    public List<Segmentation> segment(Photos photos) throws IOException {
        return all(receiver -> segment(photos, receiver));
    }

    /**
     * Hands on the class of each pixel of each photo.
     *
     * @param photos any number
     * @param receiver takes each answer
     * @throws IOException if the receiver throws, or this thread is interrupted
     */
    public void segment(Photos photos, Receiver<Segmentation> receiver) throws IOException {
        meaning.requireYoloTask("segment");
        String output = meaning.logits();
        Runner.Reader<Segmentation> reader = (outputs, photo) -> {
            Tensor logits = ranked(output, outputs.apply(output), 4, "[N, classes, h, w]");
            Resize back = Resize.back(placement(photo)).channelsFirst();
            int classes = (int) logits.size(1);
            try (Tensor mask = context.allocate(DType.I32, 1, photo.height(), photo.width())) {
                if (classes == 1) {
                    Ops.resizeThresholdInto(logits, back, 0, mask);
                } else {
                    Ops.resizeArgmaxInto(logits, back, mask);
                }
                List<String> all = classes == 1 ? List.of("background", names(1).getFirst()) : names(classes);
                return new Segmentation((int) photo.height(), (int) photo.width(), mask.toIntArray(), all);
            }
        };
        runner.run(photos, Set.of(output), reader, receiver);
    }

    /** Waits for the runs under way, and frees the model. */
    @Override
    public void close() {
        meaning.model().close();
    }

    @Override
    public String toString() {
        return meaning.model() + " by " + runner.recipe;
    }

    /** Its tensors belong to the runner's scope. */
    private float[] unit(Tensor output, Meaning.Vectors vectors) {
        Tensor all = Ops.convert(output, DType.F32);
        Tensor vector = switch (vectors.pooling()) {
            case FIRST_TOKEN ->
                ranked(vectors.output(), all, 3, "[N, tokens, D]").slice(1, 0, 1);
            case TOKEN_MEAN -> Ops.mean(ranked(vectors.output(), all, 3, "[N, tokens, D]"), Axes.of(1));
            case SPATIAL_MEAN -> Ops.mean(ranked(vectors.output(), all, 4, "[N, D, H, W]"), Axes.of(2, 3));
            case null -> all;
        };
        if (Arrays.stream(vector.shape()).filter(size -> size > 1).count() > 1) {
            throw meaning.open("how " + vectors.output() + " is pooled", "pooling");
        }
        return Ops.normalize(vector.reshape(1, -1), Normalize.over(1)).toFloatArray();
    }

    private List<Detection> yoloBoxes(String name, Tensor output, List<String> classes, double threshold, Size photo) {
        boolean finished = meaning.yolo().isEndToEnd();
        if (output.rank() != 3 || (finished ? output.size(2) < 6 : output.size(1) < 4 + classes.size())) {
            throw new IllegalArgumentException(
                    "the model's " + name + " is " + output + "; expected YOLO's for " + classes.size() + " classes");
        }
        return finished
                ? Boxes.ofEndToEnd(output, classes, threshold, placement(photo))
                : Boxes.ofYolo(output, classes, threshold, placement(photo));
    }

    private Placement placement(Size photo) {
        return runner.recipe.placements(List.of(photo)).getFirst();
    }

    private List<String> names(int classes) {
        return names.computeIfAbsent(classes, meaning::names);
    }

    private static Tensor ranked(String name, Tensor output, int rank, String axes) {
        if (output.rank() != rank) {
            throw new IllegalArgumentException("a photo's " + name + " is " + output + "; this call expects " + axes);
        }
        return output;
    }

    private static <T> List<T> all(Call<T> call) throws IOException {
        List<T> answers = new ArrayList<>();
        call.run((_, answer) -> answers.add(answer));
        return answers;
    }
}
