package io.gatun.onnx;

import io.gatun.Tensor;
import io.gatun.onnx.Choices.Scores;
import io.gatun.ops.Preprocess.Placement;
import io.gatun.ops.Preprocess.Size;
import java.util.ArrayList;
import java.util.List;

/** Reads one photo's detections from a model's outputs, as its own library does by default. The best come first. */
final class Boxes {
    private static final double MOST_OVERLAP = 0.7;
    private static final int MOST_CANDIDATES = 30_000;
    private static final int MOST_BOXES = 300;

    private Boxes() {}

    /** Takes logits {@code [1, queries, classes]}, and each query's centre and size as shares of the photo's. */
    static List<Detection> ofDetr(
            Tensor logits, float[] boxes, Scores way, long most, List<String> names, double threshold, Size photo) {
        int classes = (int) logits.size(2);
        float[] scores = Scoring.toScores(logits.toFloatArray(), classes, way);
        for (int query = 0; way == Scores.SOFTMAX && query < scores.length; query += classes) {
            int best = Scoring.largest(scores, query, 1, classes - 1);
            for (int i = 0; i < classes; i++) {
                scores[query + i] = i == best ? scores[query + i] : Float.NaN;
            }
        }
        List<Detection> found = new ArrayList<>();
        for (int place : Scoring.best(scores, threshold, most)) {
            int at = place / classes * 4;
            found.add(centred(
                    new Label(place % classes, names.get(place % classes), scores[place]),
                    (double) boxes[at] * photo.width(),
                    (double) boxes[at + 1] * photo.height(),
                    (double) boxes[at + 2] * photo.width(),
                    (double) boxes[at + 3] * photo.height()));
        }
        return found;
    }

    /** Takes {@code [1, 4 + classes + more, anchors]}: a centre and a size in the frame, and each class's score. */
    static List<Detection> ofYolo(Tensor output, List<String> names, double threshold, Placement place) {
        int anchors = (int) output.size(2);
        float[] values = output.toFloatArray();
        int[] classes = new int[anchors];
        float[] scores = new float[anchors];
        for (int i = 0; i < anchors; i++) {
            classes[i] = Scoring.largest(values, 4 * anchors + i, anchors, names.size());
            scores[i] = values[(4 + classes[i]) * anchors + i];
        }
        List<Detection> kept = new ArrayList<>();
        for (int i : Scoring.best(scores, threshold, MOST_CANDIDATES)) {
            Detection box = centred(
                    new Label(classes[i], names.get(classes[i]), scores[i]),
                    values[i],
                    values[anchors + i],
                    values[2 * anchors + i],
                    values[3 * anchors + i]);
            if (kept.size() < MOST_BOXES && kept.stream().noneMatch(better -> suppresses(better, box))) {
                kept.add(box);
            }
        }
        return kept.stream().map(box -> inPhoto(box, place)).toList();
    }

    /** Takes {@code [1, boxes, 6 + more]}: the edges in the frame, the score and the class. */
    static List<Detection> ofEndToEnd(Tensor output, List<String> names, double threshold, Placement place) {
        int length = (int) output.size(2);
        float[] values = output.toFloatArray();
        float[] scores = new float[(int) output.size(1)];
        for (int i = 0; i < scores.length; i++) {
            scores[i] = values[i * length + 4];
        }
        List<Detection> found = new ArrayList<>();
        for (int i : Scoring.best(scores, threshold, MOST_BOXES)) {
            int at = i * length;
            Label label = new Label((int) values[at + 5], names.get((int) values[at + 5]), scores[i]);
            found.add(inPhoto(new Detection(label, values[at], values[at + 1], values[at + 2], values[at + 3]), place));
        }
        return found;
    }

    private static Detection centred(Label label, double x, double y, double width, double height) {
        return new Detection(label, x - width / 2, y - height / 2, x + width / 2, y + height / 2);
    }

    private static boolean suppresses(Detection one, Detection other) {
        double shared = Math.max(Math.min(one.right(), other.right()) - Math.max(one.left(), other.left()), 0)
                * Math.max(Math.min(one.bottom(), other.bottom()) - Math.max(one.top(), other.top()), 0);
        return one.label().index() == other.label().index()
                && shared > MOST_OVERLAP * (area(one) + area(other) - shared);
    }

    private static double area(Detection box) {
        return (box.right() - box.left()) * (box.bottom() - box.top());
    }

    private static Detection inPhoto(Detection box, Placement place) {
        double width = (double) place.picture().width();
        double height = (double) place.picture().height();
        return new Detection(
                box.label(),
                Math.clamp(place.sourceX(box.left()), 0, width),
                Math.clamp(place.sourceY(box.top()), 0, height),
                Math.clamp(place.sourceX(box.right()), 0, width),
                Math.clamp(place.sourceY(box.bottom()), 0, height));
    }
}
