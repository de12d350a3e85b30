package io.gatun.benchmarks.peers;

import io.gatun.benchmarks.measure.Threads;
import io.gatun.benchmarks.work.Work;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import nu.pattern.OpenCV;
import org.opencv.core.Core;
import org.opencv.core.CvType;
import org.opencv.core.Mat;
import org.opencv.imgproc.Imgproc;

/** The rows in OpenCV. Where it would use one thread, the pieces of a row are shared among all. */
final class OpenCvRows {
    private static final int PIECES = 64;

    private final Work work;

    OpenCvRows(Work work) {
        this.work = work;
        OpenCV.loadLocally();
        Core.setNumThreads(Threads.ALL.count());
    }

    Runnable bind(HostOperands operands) {
        return switch (work) {
            case Work.Copy _ -> each(pieces(operands.x(), PIECES, 1), pieces(operands.out(), PIECES, 1), Mat::copyTo);
            case Work.Hypot _ -> {
                List<Mat> x = pieces(operands.x(), PIECES, 1);
                List<Mat> y = pieces(operands.second(), PIECES, 1);
                List<Mat> out = pieces(operands.out(), PIECES, 1);
                yield inParallel(PIECES, i -> Core.magnitude(x.get(i), y.get(i), out.get(i)));
            }
            case Work.Reduce reduce -> reduction(reduce, operands);
            case Work.Linear linear -> {
                long planes = linear.x().count(0, 2);
                yield each(
                        pieces(operands.x(), planes, linear.sourceHeight()),
                        pieces(operands.out(), planes, linear.height()),
                        (x, out) -> Imgproc.resize(x, out, out.size(), 0, 0, Imgproc.INTER_LINEAR));
            }
            default -> throw new IllegalArgumentException("OpenCV has no call for " + work);
        };
    }

    private static Runnable reduction(Work.Reduce reduce, HostOperands operands) {
        long rows = reduce.outer();
        if (reduce.normalizes()) {
            return each(pieces(operands.x(), rows, 1), pieces(operands.out(), rows, 1), Core::normalize);
        }
        // Core.reduce has threads of its own.
        boolean columns = reduce.inner() > 1;
        Mat x = matrix(operands.x(), columns ? reduce.length() : rows);
        Mat out = matrix(operands.out(), rows);
        if (reduce.kind() == Work.Kind.MEAN) {
            return () -> Core.reduce(x, out, columns ? 0 : 1, Core.REDUCE_AVG);
        }
        return () -> {
            Core.reduce(x, out, 1, Core.REDUCE_SUM2);
            Core.sqrt(out, out);
        };
    }

    private static Runnable each(List<Mat> x, List<Mat> out, BiConsumer<Mat, Mat> call) {
        return inParallel(x.size(), i -> call.accept(x.get(i), out.get(i)));
    }

    private static Runnable inParallel(int count, IntConsumer piece) {
        Threads threads = count == 1 ? Threads.ONE : Threads.ALL;
        return () -> threads.split(
                count, (first, end) -> IntStream.range((int) first, (int) end).forEach(piece));
    }

    private static List<Mat> pieces(MemorySegment memory, long count, int rows) {
        long bytes = memory.byteSize() / count;
        return LongStream.range(0, count)
                .mapToObj(i -> matrix(memory.asSlice(i * bytes, bytes), rows))
                .toList();
    }

    private static Mat matrix(MemorySegment memory, long rows) {
        return new Mat(
                (int) rows, (int) (memory.byteSize() / Float.BYTES / rows), CvType.CV_32F, memory.asByteBuffer());
    }
}
