package io.gatun.examples.onnx;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.examples.PhotoFiles;
import io.gatun.imageio.Pictures;
import io.gatun.ops.Matches;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Search;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Finds the photos that are most like one. The model takes CLIP's input, f32 {@code [batch, 3, 224, 224]} for any batch,
 * and its first output has a vector for each photo.
 */
public final class FindSimilar {
    private static final int BATCH = 16;
    private static final int BEST = 5;

    private FindSimilar() {}

    public static void main(String[] arguments) {
        if (arguments.length < 3) {
            System.err.println("Usage: ./dev similar MODEL.onnx PHOTO PHOTO_OR_FOLDER...");
            System.exit(2);
        }
        try (Context context = Context.open();
                OrtSession model = OrtEnvironment.getEnvironment().createSession(arguments[0])) {
            PhotoFiles files = PhotoFiles.find(
                    Arrays.stream(arguments).skip(2).map(Path::of).toList());
            files.remarks().forEach(System.err::println);
            find(context, model, Path.of(arguments[1]), files.photos()).forEach(System.out::println);
        } catch (IOException | OrtException failure) {
            System.err.println("similar: " + failure.getMessage());
            System.exit(1);
        }
    }

    /** Returns a line for each of the best photos, with its cosine. */
    static List<String> find(Context context, OrtSession model, Path wanted, List<Path> photos)
            throws IOException, OrtException {
        try (Tensor query = embed(context, model, List.of(wanted));
                Tensor corpus = context.allocate(DType.F32, photos.size(), query.size(1))) {
            for (int from = 0; from < photos.size(); from += BATCH) {
                int to = Math.min(from + BATCH, photos.size());
                try (Tensor vectors = embed(context, model, photos.subList(from, to))) {
                    Ops.copyInto(vectors, corpus.slice(0, from, to));
                }
            }
            try (Matches matches = Ops.search(corpus, query, Search.dot(BEST))) {
                long[] rows = matches.rows().toLongArray();
                float[] scores = matches.scores().toFloatArray();
                List<String> lines = new ArrayList<>();
                for (int rank = 0; rank < BEST && rows[rank] >= 0; rank++) {
                    lines.add(String.format(Locale.ROOT, "%.3f %s", scores[rank], photos.get((int) rows[rank])));
                }
                return lines;
            }
        }
    }

    /** Returns a unit vector for each photo. */
    private static Tensor embed(Context context, OrtSession model, List<Path> photos) throws IOException, OrtException {
        try (Tensor pixels = Pictures.preprocessFiles(context, photos, Preprocess.clip());
                Mapping mapping = pixels.map(Access.READ);
                OnnxTensor input = PhotoEmbedder.borrow(mapping, pixels.shape());
                OrtSession.Result result =
                        model.run(Map.of(model.getInputNames().iterator().next(), input))) {
            OnnxTensor output = (OnnxTensor) result.get(0);
            try (Tensor vectors =
                    context.tensor(output.getFloatBuffer(), output.getInfo().getShape())) {
                return Ops.normalize(vectors.reshape(photos.size(), -1), Normalize.over(1));
            }
        }
    }
}
