package io.gatun.ops;

import io.gatun.Tensor;

/**
 * The result of {@link Ops#search}: for each of Q queries, the k best rows, best first. Where fewer than k rows are left
 * to choose from, the remaining places hold the row -1 and the score negative infinity, or an infinite distance.
 *
 * @param scores F32, of shape {@code [Q, k]}
 * @param rows the row numbers in the corpus; I64, of the same shape
 */
public record Matches(Tensor scores, Tensor rows) implements AutoCloseable {
    /** Closes both tensors. */
    @Override
    public void close() {
        try (Tensor _ = rows) {
            scores.close();
        }
    }
}
