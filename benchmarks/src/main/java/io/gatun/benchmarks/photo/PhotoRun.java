package io.gatun.benchmarks.photo;

import io.gatun.Context;
import io.gatun.Device;
import io.gatun.Npy;
import io.gatun.Tensor;
import io.gatun.imageio.BatchStream;
import io.gatun.imageio.PictureDecoder;
import io.gatun.imageio.Pictures;
import io.gatun.imageio.PreprocessedBatch;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times Gatun on a folder of files. */
public final class PhotoRun {
    private static final Preprocess CLIP = Preprocess.clip();

    /** How Gatun is called. A count of 0 threads leaves the default. */
    record Load(int threads, int callers, int batch, boolean streams) {
        static Load parse(String text) {
            String[] parts = text.split(",", -1);
            return new Load(
                    Integer.parseInt(parts[0]),
                    Integer.parseInt(parts[1]),
                    Integer.parseInt(parts[2]),
                    Boolean.parseBoolean(parts[3]));
        }

        @Override
        public String toString() {
            return threads + "," + callers + "," + batch + "," + streams;
        }
    }

    private PhotoRun() {}

    /** Takes the folder, a file for its first result, the seconds to time for, and loads. Prints pictures a second. */
    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        List<byte[]> files = new ArrayList<>();
        try (Stream<Path> paths = Files.list(Path.of(arguments[0]))) {
            for (Path path : paths.sorted().toList()) {
                files.add(Files.readAllBytes(path));
            }
        }
        check(files, Path.of(arguments[1]));
        double seconds = Double.parseDouble(arguments[2]);
        // The JIT needs some thousands of calls, and cores of its own.
        rate(files, new Load(0, Math.ceilDiv(Runtime.getRuntime().availableProcessors(), 2), 1, false), 2 * seconds);
        for (String load : Arrays.asList(arguments).subList(3, arguments.length)) {
            System.out.println(load + "\t" + rate(files, Load.parse(load), seconds));
        }
    }

    private static void check(List<byte[]> files, Path first) throws IOException {
        try (Context context = Context.open();
                Tensor batch = Pictures.preprocessBytes(context, files.subList(0, 4), CLIP);
                Tensor whole = Pictures.read(context, files.get(3));
                Tensor expected = Ops.preprocess(whole, CLIP)) {
            if (!Arrays.equals(expected.toFloatArray(), batch.slice(0, 3, 4).toFloatArray())) {
                throw new IllegalStateException("the batch differs from that of the picture read whole");
            }
            Npy.write(batch, first);
        }
    }

    private static double rate(List<byte[]> files, Load load, double seconds)
            throws InterruptedException, ExecutionException {
        try (Context context = load.threads == 0 ? Context.open() : Context.open(Device.preferred(), load.threads);
                ExecutorService callers = Executors.newFixedThreadPool(load.callers)) {
            long start = System.nanoTime() + (long) (seconds / 2 * 1e9);
            long end = start + (long) (seconds * 1e9);
            double pictures = 0;
            for (Future<Double> share : callers.invokeAll(IntStream.range(0, load.callers)
                    .<Callable<Double>>mapToObj(caller -> () -> call(context, cycle(files, caller), load, start, end))
                    .toList())) {
                pictures += share.get();
            }
            return pictures / seconds;
        }
    }

    /** Returns the pictures that were made between two times. A call that spans either counts in proportion. */
    private static double call(Context context, Iterator<byte[]> files, Load load, long start, long end)
            throws IOException {
        double pictures = 0;
        try (BatchStream stream = new PictureDecoder().streamBytes(context, () -> files, CLIP, load.batch)) {
            Iterator<PreprocessedBatch> batches = stream.iterator();
            for (long before = System.nanoTime(), after; before < end; before = after) {
                try (Tensor batch = load.streams
                        ? batches.next().tensor()
                        : Pictures.preprocessBytes(
                                context,
                                Stream.generate(files::next).limit(load.batch).toList(),
                                CLIP)) {
                    // Reading one number waits for this batch, and not for other callers'.
                    var _ = batch.reshape(-1).slice(0, 0, 1).toFloatArray();
                    after = System.nanoTime();
                    pictures += batch.size(0)
                            * (double) Math.max(Math.min(after, end) - Math.max(before, start), 0)
                            / (after - before);
                }
            }
        }
        return pictures;
    }

    private static Iterator<byte[]> cycle(List<byte[]> files, int caller) {
        return IntStream.iterate(caller * 67 % files.size(), i -> (i + 1) % files.size())
                .mapToObj(files::get)
                .iterator();
    }
}
