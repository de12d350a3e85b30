package io.gatun.benchmarks.stream;

import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.benchmarks.measure.Threads;
import io.gatun.benchmarks.work.Operand;
import io.gatun.benchmarks.work.RandomData;
import io.gatun.benchmarks.work.Reference;
import io.gatun.benchmarks.work.Slots;
import io.gatun.benchmarks.work.Work;
import io.gatun.ops.Axes;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.stream.Stream;

/**
 * Batches of rows on their way from a mapped input, through an operator, to a mapped output. With several tensors in
 * rotation, the host reads one batch while later ones are still uploaded and computed.
 */
final class Pipeline implements AutoCloseable {
    /** A shared mapping costs too much to close for less. */
    private static final long SHARED_BYTES = 4 << 20;

    /** What the producer and the consumer do with a mapping. */
    enum Handling {
        TOUCH,
        COPY
    }

    private final Work.Reduce work;
    private final List<Tensor> inputs;
    private final List<Tensor> outputs;
    private final MemorySegment source;
    private final MemorySegment sink;

    Pipeline(Context context, Work.Reduce work, int depth) {
        this.work = work;
        inputs = allocate(context, work.x(), depth);
        outputs = allocate(context, work.output(), depth);
        source = Arena.ofAuto().allocate(work.x().bytes(), 128);
        sink = Arena.ofAuto().allocate(work.output().bytes(), 128);
        RandomData.fill(source, DType.F32, 0);
        // A producer that runs ahead needs the most pinned memory, which is slow to allocate.
        run(4 * depth, Handling.TOUCH);
        // This also leaves real data in the staging memory that a touched mapping uploads.
        run(2 * depth, Handling.COPY);
        new Reference(new Slots(work, true, 0), 0)
                .check("the stream", index -> sink.getAtIndex(ValueLayout.JAVA_FLOAT, index), 0);
    }

    /** Returns once the last batch has been read. */
    void run(int batches, Handling handling) {
        int depth = inputs.size();
        for (int step = 0; step < batches + depth - 1; step++) {
            if (step < batches) {
                Tensor x = inputs.get(step % depth);
                handle(x, Access.WRITE, handling);
                if (work.normalizes()) {
                    Ops.normalizeInto(x, Normalize.over(-1), outputs.get(step % depth));
                } else {
                    Ops.lengthInto(x, Axes.of(-1), outputs.get(step % depth));
                }
            }
            if (step >= depth - 1) {
                handle(outputs.get((step - depth + 1) % depth), Access.READ, handling);
            }
        }
    }

    @Override
    public void close() {
        inputs.forEach(Tensor::close);
        outputs.forEach(Tensor::close);
    }

    private void handle(Tensor tensor, Access access, Handling handling) {
        long bytes = handling == Handling.COPY ? tensor.byteSize() : Float.BYTES;
        boolean shared = bytes >= SHARED_BYTES;
        try (Mapping mapping = shared ? tensor.mapShared(access) : tensor.map(access)) {
            MemorySegment from = access == Access.WRITE ? source : mapping.segment();
            MemorySegment to = access == Access.WRITE ? mapping.segment() : sink;
            (shared ? Threads.ALL : Threads.ONE)
                    .split(bytes, (first, end) -> MemorySegment.copy(from, first, to, first, end - first));
        }
    }

    private static List<Tensor> allocate(Context context, Operand operand, int count) {
        return Stream.generate(() -> context.allocate(operand.dtype(), operand.shape()))
                .limit(count)
                .toList();
    }
}
