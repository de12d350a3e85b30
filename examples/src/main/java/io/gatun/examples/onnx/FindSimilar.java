package io.gatun.examples.onnx;

import io.gatun.Context;
import io.gatun.Tensor;
import io.gatun.onnx.ImageModel;
import io.gatun.ops.Matches;
import io.gatun.ops.Ops;
import io.gatun.ops.Search;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Prints the nearest other photo to each one. It takes a model's folder, and then two or more photos. */
public final class FindSimilar {
    private FindSimilar() {}

    public static void main(String[] arguments) throws IOException {
        if (arguments.length < 3) {
            System.err.println("Usage: FindSimilar MODEL_FOLDER PHOTO PHOTO...");
            System.exit(2);
        }
        List<Path> photos = Arrays.stream(arguments).skip(1).map(Path::of).toList();
        try (Context context = Context.open();
                ImageModel model = ImageModel.load(context, Path.of(arguments[0]));
                Tensor vectors = model.embed(photos);
                Matches matches = Ops.search(vectors, vectors, Search.dot(2))) {
            long[] rows = matches.rows().toLongArray();
            for (int photo = 0; photo < photos.size(); photo++) {
                long nearest = rows[2 * photo] == photo ? rows[2 * photo + 1] : rows[2 * photo];
                System.out.println(photos.get(photo) + " is most like " + photos.get((int) nearest));
            }
        }
    }
}
