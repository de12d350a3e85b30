package io.gatun.benchmarks.photo;

import static io.gatun.benchmarks.report.Table.format;

import io.gatun.Context;
import io.gatun.Npy;
import io.gatun.Tensor;
import io.gatun.benchmarks.measure.Processes;
import io.gatun.benchmarks.measure.Samples;
import io.gatun.benchmarks.measure.Scratch;
import io.gatun.benchmarks.peers.Script;
import io.gatun.onnx.ImageModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times 12-megapixel JPEG files to DINOv2-small's vectors, in turns with Python. It downloads the model. */
public final class ModelReport {
    public static final String ROW = "embed-dinov2";

    private static final int PHOTOS = 24;
    private static final int ROUNDS = 3;

    private ModelReport() {}

    public static void print(Consumer<String> print) throws IOException {
        int cores = Runtime.getRuntime().availableProcessors();
        try (Scratch folder = new Scratch();
                Scratch files = new Scratch();
                Context context = Context.open()) {
            Path writer = folder.extract(Script.class, "photo_files.py");
            Path script = folder.extract(Script.class, "photo_model.py");
            Processes.output(List.of(
                    Script.PYTHON,
                    writer.toString(),
                    "jpeg-12mp",
                    files.file("").toString()));
            Processes.output(List.of(Script.PYTHON, script.toString()));
            List<Path> photos = repeated(files.file(""));
            List<String> peer = Stream.concat(
                            Stream.of(Script.PYTHON, script.toString()),
                            photos.stream().map(Path::toString))
                    .toList();
            double[][] millis = new double[3][ROUNDS];
            try (ImageModel model = ImageModel.load(context, folder.file(""));
                    Tensor first = model.embed(photos)) {
                Npy.write(first, folder.file("result.npy"));
                for (int round = 0; round < ROUNDS; round++) {
                    long start = System.nanoTime();
                    model.embed(photos).close();
                    millis[0][round] = (System.nanoTime() - start) / 1e6 / PHOTOS;
                    List<String> answer = Processes.output(peer);
                    millis[1][round] = Double.parseDouble(answer.getFirst());
                    millis[2][round] = Double.parseDouble(answer.getLast());
                }
            }
            double own = Samples.median(millis[0]);
            double loop = Samples.median(millis[1]);
            double pool = Samples.median(millis[2]);
            print.accept("Milliseconds for a photo; cores: " + cores + ". In brackets is Gatun's speed over Python's.");
            print.accept(format(
                    "%-20s Gatun %6.1f  loop %6.1f (%.2fx)  threads %6.1f (%.2fx)",
                    ROW, own, loop, loop / own, pool, pool / own));
        }
    }

    private static List<Path> repeated(Path folder) throws IOException {
        try (Stream<Path> listed = Files.list(folder)) {
            List<Path> few = listed.sorted().toList();
            return IntStream.range(0, PHOTOS)
                    .mapToObj(i -> few.get(i % few.size()))
                    .toList();
        }
    }
}
