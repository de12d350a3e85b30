package io.gatun.benchmarks.photo;

import io.gatun.Context;
import io.gatun.Device;
import io.gatun.Npy;
import io.gatun.Tensor;
import io.gatun.benchmarks.measure.DeviceClock;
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
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times Gatun on a folder of files. */
public final class PhotoRun {
    private static final Preprocess CLIP = Preprocess.clip();

    private static final int STAGE_BATCHES = 8;

    /** Pictures a second, and the time of all the cores for each. */
    private record Rate(double pictures, double cpuMicros) {}

    private PhotoRun() {}

    /** Takes the folder, a file for its first result, the seconds to time for, and loads. Prints each figure after its name. */
    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        List<byte[]> files = new ArrayList<>();
        try (Stream<Path> paths = Files.list(Path.of(arguments[0]))) {
            for (Path path : paths.sorted().toList()) {
                files.add(Files.readAllBytes(path));
            }
        }
        check(files, Path.of(arguments[1]));
        double seconds = Double.parseDouble(arguments[2]);
        List<Load> loads = Arrays.stream(arguments).skip(3).map(Load::parse).toList();
        // The JIT needs some thousands of calls, and cores of its own.
        rate(files, Load.of(Math.ceilDiv(Runtime.getRuntime().availableProcessors(), 2), 1), 2 * seconds);
        if (Device.preferred().isGpu()) {
            rate(files, Load.of(4, 16), seconds);
            printStages(files);
        }
        for (Load load : loads) {
            Rate rate = rate(files, load, seconds);
            System.out.println(load + "\t" + rate.pictures);
            System.out.println(load + " cpu\t" + rate.cpuMicros);
        }
    }

    private static void check(List<byte[]> files, Path first) throws IOException {
        try (Context context = openDecoding(false);
                Tensor batch = Pictures.preprocessBytes(context, files.subList(0, 4), CLIP);
                Tensor whole = new PictureDecoder().decode(files.get(3)).toTensor(context);
                Tensor expected = Ops.preprocess(whole, CLIP)) {
            if (!Arrays.equals(expected.toFloatArray(), batch.slice(0, 3, 4).toFloatArray())) {
                throw new IllegalStateException("the batch differs from that of the picture read whole");
            }
            Npy.write(batch, first);
        }
    }

    /** On a GPU, it waits for the decoder's kernels, which later contexts then find built. */
    private static Context openDecoding(boolean profile) {
        Map<String, String> settings = Map.of("gatun.decode", "device", "gatun.profile", String.valueOf(profile));
        settings.forEach(System::setProperty);
        Context context = Context.open();
        settings.keySet().forEach(System::clearProperty);
        return context;
    }

    private static void printStages(List<byte[]> files) {
        Iterator<byte[]> cycle = cycle(files, 0);
        try (Context context = openDecoding(true)) {
            Runnable batches = () -> {
                for (int i = 0; i < STAGE_BATCHES; i++) {
                    new PictureDecoder()
                            .preprocessBytes(
                                    context,
                                    Stream.generate(cycle::next)
                                            .limit(PhotoReport.BATCH)
                                            .toList(),
                                    CLIP)
                            .close();
                    context.finish();
                }
            };
            batches.run();
            DeviceClock.totals(batches)
                    .forEach((stage, millis) ->
                            System.out.println("stage " + stage + "\t" + 1000 * millis / STAGE_BATCHES));
        }
    }

    private static Rate rate(List<byte[]> files, Load load, double seconds)
            throws InterruptedException, ExecutionException {
        try (Context context = load.open();
                ExecutorService callers = Executors.newFixedThreadPool(load.callers())) {
            long start = System.nanoTime() + (long) (seconds / 2 * 1e9);
            long end = start + (long) (seconds * 1e9);
            List<Future<Double>> shares = IntStream.range(0, load.callers())
                    .mapToObj(caller -> callers.submit(() -> call(context, cycle(files, caller), load, start, end)))
                    .toList();
            long cpuBefore = cpuNanosAt(start);
            long cpu = cpuNanosAt(end) - cpuBefore;
            double pictures = 0;
            for (Future<Double> share : shares) {
                pictures += share.get();
            }
            return new Rate(pictures / seconds, cpu / 1e3 / pictures);
        }
    }

    private static long cpuNanosAt(long time) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(time - System.nanoTime());
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }

    /** Returns the pictures that were made between two times. A call that spans either counts in proportion. */
    private static double call(Context context, Iterator<byte[]> files, Load load, long start, long end)
            throws IOException {
        double pictures = 0;
        try (BatchStream stream = new PictureDecoder().streamBytes(context, () -> files, CLIP, load.batch())) {
            Iterator<PreprocessedBatch> batches = stream.iterator();
            for (long before = System.nanoTime(), after; before < end; before = after) {
                try (Tensor batch = load.streams()
                        ? batches.next().tensor()
                        : Pictures.preprocessBytes(
                                context,
                                Stream.generate(files::next).limit(load.batch()).toList(),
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
