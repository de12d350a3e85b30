package io.gatun.imageio;

import io.gatun.Tensor;
import io.gatun.internal.picture.Batch;
import io.gatun.ops.Preprocess;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;

/** Model input from the pictures that could be read, and the errors of the others. Closing it closes its tensor. */
public final class PreprocessedBatch implements AutoCloseable {
    private final Tensor tensor;
    private final List<Preprocess.Size> sizes;
    private final SortedMap<Integer, IOException> failures;

    PreprocessedBatch(Batch batch) {
        tensor = batch.run();
        sizes = batch.sizes();
        failures = Collections.unmodifiableSortedMap(batch.failures());
    }

    /** {@return the batch of the pictures that were read, in their order} If there are none, its first size is 0. */
    public Tensor tensor() {
        return tensor;
    }

    /** {@return the upright size of each picture in the batch, as {@link Preprocess#placements} takes them} */
    public List<Preprocess.Size> sizes() {
        return sizes;
    }

    /** {@return the error of each picture that was left out, by its index in the list that was given} */
    public SortedMap<Integer, IOException> failures() {
        return failures;
    }

    @Override
    public void close() {
        tensor.close();
    }
}
