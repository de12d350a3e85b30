package io.gatun.benchmarks.stream;

import static io.gatun.benchmarks.report.Table.format;

import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.benchmarks.measure.Samples;
import io.gatun.benchmarks.measure.Threads;
import io.gatun.benchmarks.measure.Trial;
import io.gatun.benchmarks.work.Operand;
import io.gatun.benchmarks.work.RandomData;
import io.gatun.benchmarks.work.Reference;
import io.gatun.benchmarks.work.Slots;
import io.gatun.benchmarks.work.Work;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Batches of NV12 frames on their way to a model's input, which stays on the device. */
final class FrameStream implements AutoCloseable {
    private static final int FRAMES = 16;
    private static final int DEPTH = 3;
    private static final String LINE = "%-44s %14s %14s %14s";

    /** Where each batch comes from. */
    private enum Origin {
        DEVICE,
        /** A mapping that holds it already, as if a decoder had written there. */
        MAPPING,
        /** Other host memory, which is copied into a mapping. */
        HOST
    }

    private final Context context;
    private final Preprocess recipe;
    private final List<Tensor> inputs;
    private final Tensor out;
    private final MemorySegment source;

    private FrameStream(Context context, Work.Frames work) {
        Operand frames = work.inputs().getFirst();
        this.context = context;
        recipe = Trial.recipe(work);
        inputs = Stream.generate(() -> context.allocate(DType.U8, frames.shape()))
                .limit(DEPTH)
                .toList();
        out = context.allocate(DType.F32, work.output().shape());
        source = Arena.ofAuto().allocate(frames.bytes(), 128);
        RandomData.fill(source, DType.U8, 0);
        // This also allocates the pinned memory, and leaves real frames in it.
        run(4 * DEPTH, Origin.HOST);
        Tensor flat = out.reshape(out.elementCount());
        new Reference(new Slots(work, true, 0), 0)
                .check("the frames", index -> flat.slice(0, index, index + 1).toDoubleArray()[0], 0);
    }

    static void print(Context context, int rounds, int batches, Consumer<String> out) {
        out.accept(format(LINE, "1080p NV12 frames a second, " + FRAMES + " a batch", "on device", "mapped", "copied"));
        for (Work.Model model : Work.Model.values()) {
            try (FrameStream stream = new FrameStream(context, new Work.Frames(FRAMES, true, model))) {
                List<String> rates = Stream.of(Origin.values())
                        .map(origin -> Samples.median(rounds, () -> Samples.millis(() -> stream.run(batches, origin))))
                        .map(millis -> format("%.0f", 1000.0 * FRAMES * batches / millis))
                        .toList();
                out.accept(format(LINE, "to " + model + " input", rates.get(0), rates.get(1), rates.get(2)));
            }
        }
    }

    private void run(int batches, Origin origin) {
        for (int batch = 0; batch < batches; batch++) {
            Tensor frames = inputs.get(batch % DEPTH);
            if (origin == Origin.MAPPING) {
                frames.map(Access.WRITE).close();
            } else if (origin == Origin.HOST) {
                try (Mapping mapping = frames.mapShared(Access.WRITE)) {
                    MemorySegment to = mapping.segment();
                    Threads.ALL.split(
                            source.byteSize(),
                            (first, end) -> MemorySegment.copy(source, first, to, first, end - first));
                }
            }
            Ops.preprocessInto(frames, recipe, out);
        }
        context.finish();
    }

    @Override
    public void close() {
        inputs.forEach(Tensor::close);
        out.close();
    }
}
