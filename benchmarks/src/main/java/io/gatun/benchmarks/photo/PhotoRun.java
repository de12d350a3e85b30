package io.gatun.benchmarks.photo;

import io.gatun.Context;
import io.gatun.Device;
import io.gatun.Npy;
import io.gatun.Tensor;
import io.gatun.benchmarks.measure.Samples;
import io.gatun.imageio.Pictures;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;

/** Times Gatun on one file, on the built-in device. */
public final class PhotoRun {
    private PhotoRun() {}

    /** Takes the photo, the file for its result, and the seconds to warm up and to time for. Prints the median in ms. */
    public static void main(String[] arguments) throws IOException {
        byte[] photo = Files.readAllBytes(Path.of(arguments[0]));
        double seconds = Double.parseDouble(arguments[2]);
        Preprocess clip = Preprocess.clip();
        try (Context context = Context.open(Device.builtIn())) {
            try (Tensor batch = Pictures.preprocessBytes(context, List.of(photo), clip);
                    Tensor whole = Pictures.read(context, photo);
                    Tensor expected = Ops.preprocess(whole, clip)) {
                if (!Arrays.equals(expected.toFloatArray(), batch.toFloatArray())) {
                    throw new IllegalStateException("the batch differs from that of the picture read whole");
                }
                Npy.write(batch, Path.of(arguments[1]));
            }
            Runnable call = () -> {
                try (Tensor _ = Pictures.preprocessBytes(context, List.of(photo), clip)) {
                    context.finish();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            };
            medianMillis(call, seconds);
            System.out.println(medianMillis(call, seconds));
        }
    }

    private static double medianMillis(Runnable call, double seconds) {
        long start = System.nanoTime();
        DoubleStream.Builder samples = DoubleStream.builder();
        do {
            samples.add(Samples.millis(call));
        } while (System.nanoTime() - start < seconds * 1e9);
        return Samples.median(samples.build().toArray());
    }
}
