package io.gatun.onnx;

import io.gatun.internal.json.Json;
import io.gatun.onnx.Choices.Pooling;
import io.gatun.onnx.Choices.Scores;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a model's outputs mean, by what was stated and then by its folder. Where neither says, it throws. */
record Meaning(Folder folder, Model model, Ultralytics yolo, Choices choices) {
    static final String LOGITS = "logits";
    static final String IMAGE_EMBEDS = "image_embeds";
    private static final String TOKENS = "last_hidden_state";

    /** The families whose own code pools {@code last_hidden_state} with no weights. */
    private static final Map<Pooling, Set<String>> POOLINGS = Map.of(
            Pooling.FIRST_TOKEN, Set.of("dinov2", "dinov2_with_registers", "dinov3_vit", "vit", "vit_msn", "deit"),
            Pooling.TOKEN_MEAN, Set.of("ijepa", "swin", "swinv2"),
            Pooling.SPATIAL_MEAN, Set.of("resnet", "regnet", "bit", "mobilenet_v1", "mobilenet_v2"));

    private static final Set<String> SOFTMAX_DETECTORS = Set.of("detr", "table-transformer", "yolos");
    private static final Set<String> HUNDRED_BOX_DETECTORS = Set.of("conditional_detr", "deformable_detr");
    private static final Set<String> SIGMOID_DETECTORS = Set.of("rt_detr", "rt_detr_v2", "d_fine", "rf_detr");

    /** An output, and its pooling unless it has one vector for each photo. */
    record Vectors(String output, @Nullable Pooling pooling) {}

    Vectors vectors() {
        if (choices.output != null || choices.pooling != null) {
            return new Vectors(require(choices.output == null ? TOKENS : choices.output), choices.pooling);
        }
        for (String pooled : List.of(IMAGE_EMBEDS, "pooler_output")) {
            if (model.outputs().containsKey(pooled)) {
                return new Vectors(pooled, null);
            }
        }
        if (model.outputs().containsKey(TOKENS) && !folder.isTimms()) {
            return POOLINGS.entrySet().stream()
                    .filter(families -> families.getValue().contains(folder.family()))
                    .map(families -> new Vectors(TOKENS, families.getKey()))
                    .findFirst()
                    .orElseThrow(() -> open("how the family \"" + folder.family() + "\" pools " + TOKENS, "pooling"));
        }
        String only = onlyOutput();
        if (only != null
                && (folder.isOpenClips()
                        || (folder.isTimms()
                                && givesTimms("num_features", only)
                                && !givesTimms("num_classes", only)))) {
            return new Vectors(only, null);
        }
        throw open("which output has the vectors; a classifier or a detector has none", "output");
    }

    String logits() {
        if (choices.output != null) {
            return require(choices.output);
        }
        String only = onlyOutput();
        if (only != null && (yolo.isPresent() || (folder.isTimms() && givesTimms("num_classes", only)))) {
            return only;
        }
        if (model.outputs().containsKey(LOGITS)) {
            return LOGITS;
        }
        throw open("which output has the logits", "output");
    }

    /** As transformers' pipeline chooses. Returns null where the model gives probabilities. */
    @Nullable
    Scores classScores(long classes) {
        if (choices.scores != null || yolo.isPresent()) {
            return choices.scores;
        }
        Object problem = folder.config().get("problem_type");
        if (folder.config().isEmpty() || "regression".equals(problem)) {
            throw open("how its logits become scores", "scores");
        }
        return classes == 1 || "multi_label_classification".equals(problem) ? Scores.SIGMOID : Scores.SOFTMAX;
    }

    Scores boxScores() {
        String family = folder.family();
        if (choices.scores != null) {
            return choices.scores;
        }
        if (SOFTMAX_DETECTORS.contains(family)) {
            return Scores.SOFTMAX;
        }
        if (HUNDRED_BOX_DETECTORS.contains(family)
                || (SIGMOID_DETECTORS.contains(family)
                        && !Boolean.FALSE.equals(folder.config().get("use_focal_loss")))) {
            return Scores.SIGMOID;
        }
        throw open("how the family \"" + family + "\" scores its boxes", "scores");
    }

    long mostBoxes(long queries) {
        return HUNDRED_BOX_DETECTORS.contains(folder.family()) ? 100 : queries;
    }

    List<String> names(int classes) {
        if (choices.labels != null && choices.labels.size() != classes) {
            throw new IllegalArgumentException(
                    "there are " + choices.labels.size() + " labels; the model has " + classes + " classes");
        }
        if (choices.labels != null) {
            return choices.labels;
        }
        Map<?, ?> byNumber =
                yolo.isPresent() ? yolo.names() : Json.object(folder.config().get("id2label"));
        List<?> timms = Json.list(folder.config().get("label_names"));
        Map<?, ?> described = Json.object(folder.config().get("label_descriptions"));
        return IntStream.range(0, classes)
                .mapToObj(index -> {
                    Object name = index < timms.size() ? timms.get(index) : byNumber.get(Integer.toString(index));
                    return name == null
                            ? "LABEL_" + index
                            : described.get(name) instanceof String text ? text : name.toString();
                })
                .toList();
    }

    String require(String output) {
        if (!model.outputs().containsKey(output)) {
            throw new IllegalArgumentException(
                    folder.onnx() + " has no output " + output + "; it gives " + model.outputs());
        }
        return output;
    }

    void requireYoloTask(String call, String... tasks) {
        if (yolo.isPresent() && !Arrays.asList(tasks).contains(yolo.task())) {
            throw new IllegalArgumentException(folder.onnx() + " is Ultralytics' model for the task " + yolo.task()
                    + ", which " + call + " does not take");
        }
    }

    IllegalArgumentException open(String question, String choice) {
        return new IllegalArgumentException(
                folder.onnx() + " gives " + model.outputs() + ", and its folder does not say " + question
                        + ": state the " + choice + ", with Choices." + choice + " or --" + choice);
    }

    private @Nullable String onlyOutput() {
        return model.outputs().size() == 1 ? model.outputs().keySet().iterator().next() : null;
    }

    private boolean givesTimms(String count, String output) {
        long[] shape = model.output(output).shape();
        return shape.length == 2
                && folder.config().get(count) instanceof Number number
                && number.longValue() == shape[1];
    }
}
