package io.gatun.imageio;

import io.gatun.Context;
import io.gatun.Tensor;
import io.gatun.internal.picture.Source;
import io.gatun.internal.picture.batch.Batch;
import io.gatun.ops.Preprocess;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Model input from the pictures that could be read, and the errors of the others. Closing it closes its tensor. */
public final class PreprocessedBatch implements AutoCloseable {
    private final Tensor tensor;
    private final List<Preprocess.Size> sizes;
    private final List<Integer> indices;
    private final List<Path> files;
    private final SortedMap<Integer, IOException> failures = new TreeMap<>();
    private final SortedMap<Integer, IOException> incomplete = new TreeMap<>();

    /** Takes the sources of the batch, and how many came before them. */
    PreprocessedBatch(Context context, Batch.Result batch, List<Source> sources, int first) {
        tensor = Handles.tensor(context, batch.view());
        sizes = batch.sizes().stream()
                .map(size -> new Preprocess.Size(size.height(), size.width()))
                .toList();
        indices = batch.indices().stream().map(index -> first + index).toList();
        files = batch.indices().stream()
                .flatMap(index -> Stream.ofNullable(sources.get(index).file()))
                .toList();
        batch.failures().forEach((index, failure) -> failures.put(first + index, failure));
        batch.incomplete().forEach((index, cause) -> incomplete.put(first + index, cause));
    }

    static PreprocessedBatch of(Context context, List<Source> sources, Preprocess recipe) {
        try {
            return new PreprocessedBatch(
                    context, Batch.run(Handles.engine(context), sources, Handles.planner(recipe), false), sources, 0);
        } catch (InterruptedIOException interrupted) {
            throw new UncheckedIOException(interrupted);
        }
    }

    /** {@return the batch of the pictures that were read, in their order} If there are none, its first size is 0. */
    public Tensor tensor() {
        return tensor;
    }

    /** {@return the upright size of each picture in the batch, as {@link Preprocess#placements} takes them} */
    public List<Preprocess.Size> sizes() {
        return sizes;
    }

    /** {@return for each picture in the batch, its index among all the files that were given} */
    public List<Integer> indices() {
        return indices;
    }

    /** {@return the file of each picture in the batch} It is empty for pictures that were given as bytes. */
    public List<Path> files() {
        return files;
    }

    /** {@return the error of each picture that was left out, by its index among all the files that were given} */
    public SortedMap<Integer, IOException> failures() {
        return Collections.unmodifiableSortedMap(failures);
    }

    /**
     * {@return the pictures in the batch that lack pixels, by their sources' indices, with the reason} There are none unless
     * the decoder {@linkplain PictureDecoder#allowIncomplete allows} them.
     */
    public SortedMap<Integer, IOException> incomplete() {
        return Collections.unmodifiableSortedMap(incomplete);
    }

    @Override
    public void close() {
        tensor.close();
    }
}
