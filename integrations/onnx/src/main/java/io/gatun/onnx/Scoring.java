package io.gatun.onnx;

import io.gatun.onnx.Choices.Scores;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns logits into scores, and ranks them. */
final class Scoring {
    private Scoring() {}

    /** Changes each row of {@code classes} logits in place, unless {@code way} is null. */
    static float[] toScores(float[] logits, int classes, @Nullable Scores way) {
        for (int row = 0; way != null && row < logits.length; row += classes) {
            double largest = Double.NEGATIVE_INFINITY;
            double sum = 0;
            for (int i = row; i < row + classes; i++) {
                largest = Math.max(largest, logits[i]);
            }
            for (int i = row; way == Scores.SOFTMAX && i < row + classes; i++) {
                sum += Math.exp(logits[i] - largest);
            }
            for (int i = row; i < row + classes; i++) {
                logits[i] = (float)
                        (way == Scores.SOFTMAX ? Math.exp(logits[i] - largest) / sum : 1 / (1 + Math.exp(-logits[i])));
            }
        }
        return logits;
    }

    /** Returns the places of the best scores above a threshold, best first, and of equal ones the earlier. */
    static List<Integer> best(float[] scores, double threshold, long most) {
        return IntStream.range(0, scores.length)
                .filter(i -> scores[i] > (float) threshold)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> -scores[i]))
                .limit(most)
                .toList();
    }

    /** Returns which of {@code count} evenly spaced scores is the first largest. */
    static int largest(float[] scores, int first, int step, int count) {
        int best = 0;
        for (int i = 1; i < count; i++) {
            best = scores[first + i * step] > scores[first + best * step] ? i : best;
        }
        return best;
    }
}
