package io.gatun.benchmarks.photo;

import static io.gatun.benchmarks.report.Table.format;

import io.gatun.Context;
import io.gatun.Device;
import io.gatun.Tensor;
import io.gatun.benchmarks.measure.Processes;
import io.gatun.benchmarks.measure.Samples;
import io.gatun.benchmarks.measure.Scratch;
import io.gatun.benchmarks.peers.Script;
import io.gatun.imageio.Pictures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32;

/** Times the decoding of one file on one thread, in turns with Pillow. */
public final class DecodeReport {
    public static final List<String> ROWS =
            List.of("read-png-photo", "read-png-screenshot", "read-tiff-lzw", "read-tiff-deflate", "read-tiff-g4");

    private static final int ROUNDS = 5;
    private static final double SECONDS = 0.4;

    private DecodeReport() {}

    public static void print(List<String> rows, Consumer<String> print) throws IOException {
        print.accept(
                "Milliseconds from a file's bytes to RGB, on one thread. In brackets is Gatun's speed over Pillow's.");
        try (Scratch scratch = new Scratch();
                Context context = Context.open(Device.builtIn(), 1)) {
            // The second imports the first.
            scratch.extract(Script.class, "photo_files.py");
            Path script = scratch.extract(Script.class, "photo_decode.py");
            for (String row : rows) {
                double[] own = new double[ROUNDS];
                double[] pillow = new double[ROUNDS];
                for (int round = 0; round < ROUNDS; round++) {
                    List<String> answer = Processes.output(List.of(
                            Script.PYTHON, script.toString(), scratch.file(row).toString(), Double.toString(SECONDS)));
                    byte[] file = Files.readAllBytes(scratch.file(row));
                    check(context, file, Long.parseLong(answer.getFirst()));
                    pillow[round] = Double.parseDouble(answer.getLast());
                    own[round] = millis(context, file);
                }
                double gatun = Samples.median(own);
                double peer = Samples.median(pillow);
                print.accept(format("%-20s Gatun %6.1f  Pillow %6.1f (%.2fx)", row, gatun, peer, peer / gatun));
            }
        }
    }

    private static void check(Context context, byte[] file, long checksum) throws IOException {
        try (Tensor pixels = Pictures.read(context, file)) {
            CRC32 crc = new CRC32();
            crc.update(pixels.toByteArray());
            if (crc.getValue() != checksum) {
                throw new IllegalStateException("the pixels differ from Pillow's");
            }
        }
    }

    private static double millis(Context context, byte[] file) throws IOException {
        int count = 0;
        long start = System.nanoTime();
        for (; System.nanoTime() - start < SECONDS * 1e9; count++) {
            Pictures.read(context, file).close();
        }
        return (System.nanoTime() - start) / 1e6 / count;
    }
}
