package io.gatun.onnx;

import io.gatun.Context;
import io.gatun.Tensor;
import io.gatun.huggingface.ImageProcessor;
import io.gatun.imageio.BatchStream;
import io.gatun.imageio.PictureDecoder;
import io.gatun.imageio.PreprocessedBatch;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Preprocess.Size;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Any number of photos for an {@link ImageModel}: files, their contents, or tensors. A list must not change while it is used. */
public final class Photos {
    /** The photos of one run of the model, and those among them that could not be read. */
    record Batch(Tensor pixels, List<Integer> indices, List<Size> sizes, SortedMap<Integer, IOException> failures) {}

    interface BatchUser {
        void use(Batch batch) throws IOException;
    }

    private final List<Path> files;
    private final List<byte[]> contents;
    private final List<Tensor> tensors;
    private final PictureDecoder decoder;

    /** Two of the lists are empty. */
    private Photos(List<Path> files, List<byte[]> contents, List<Tensor> tensors, PictureDecoder decoder) {
        this.files = files;
        this.contents = contents;
        this.tensors = tensors;
        this.decoder = decoder;
    }

    /**
     * {@return picture files}
     *
     * @param files their paths
     */
    public static Photos ofFiles(List<Path> files) {
        return new Photos(files, List.of(), List.of(), new PictureDecoder());
    }

    /**
     * {@return the contents of picture files}
     *
     * @param contents the bytes of each
     */
    public static Photos ofBytes(List<byte[]> contents) {
        return new Photos(List.of(), contents, List.of(), new PictureDecoder());
    }

    /**
     * {@return pictures that are already decoded}
     *
     * @param pictures each U8 {@code [H, W, C]}
     */
    public static Photos ofTensors(List<Tensor> pictures) {
        return new Photos(List.of(), List.of(), pictures, new PictureDecoder());
    }

    /**
     * {@return these photos, read by another decoder}
     *
     * @param other with its own limits and choices
     */
    public Photos decodedBy(PictureDecoder other) {
        return new Photos(files, contents, tensors, Objects.requireNonNull(other, "decoder"));
    }

    /** Files are decoded ahead while a batch is used. */
    void inBatches(Context context, Preprocess recipe, @Nullable ImageProcessor processor, int size, BatchUser user)
            throws IOException {
        for (int from = 0; from < tensors.size(); from += size) {
            useTensors(from, Math.min(from + size, tensors.size()), recipe, user);
        }
        if (files.isEmpty() && contents.isEmpty()) {
            return;
        }
        PictureDecoder reader = processor == null ? decoder : processor.adapt(decoder);
        try (BatchStream batches = files.isEmpty()
                ? reader.streamBytes(context, contents, recipe, size)
                : reader.streamFiles(context, files, recipe, size)) {
            for (PreprocessedBatch batch : batches) {
                try (batch) {
                    user.use(new Batch(batch.tensor(), batch.indices(), batch.sizes(), batch.failures()));
                }
            }
        } catch (UncheckedIOException interrupted) {
            throw Objects.requireNonNull(interrupted.getCause());
        }
    }

    private void useTensors(int from, int to, Preprocess recipe, BatchUser user) throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("interrupted");
        }
        List<Tensor> pictures = tensors.subList(from, to);
        for (int index = from; index < to; index++) {
            if (tensors.get(index).rank() != 3) {
                throw new IllegalArgumentException(
                        "picture " + index + " is " + tensors.get(index) + "; expected U8 [H, W, C]");
            }
        }
        try (Tensor pixels = Ops.preprocess(pictures, recipe)) {
            user.use(new Batch(
                    pixels,
                    IntStream.range(from, to).boxed().toList(),
                    pictures.stream()
                            .map(picture -> new Size(picture.size(0), picture.size(1)))
                            .toList(),
                    Collections.emptySortedMap()));
        }
    }
}
