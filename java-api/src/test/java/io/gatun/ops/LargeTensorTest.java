package io.gatun.ops;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.testing.Contexts;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Numbers;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("large")
class LargeTensorTest {
    private static final long COLUMNS = 1024;
    private static final long ROWS = (1L << 21) + 3;

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "gpu"})
    void operatorsReachTheEndOfMoreThanTwoBillionHalves(String shape) {
        try (Context context = Contexts.openWith("gatun.shape", shape)) {
            Tensor x = context.allocate(DType.F16, ROWS, COLUMNS);
            Tensor corner = x.slice(0, ROWS - 1, ROWS).slice(1, COLUMNS - 2, COLUMNS);
            try (Mapping mapping = corner.map(Access.WRITE)) {
                Numbers.set(mapping.segment(), DType.F16, 0, 3);
                Numbers.set(mapping.segment(), DType.F16, 1, 4);
            }
            assertArrayEquals(new float[] {5}, Ops.length(x, Axes.all()).toFloatArray());

            Ops.hypotInto(x, context.tensor(new short[] {Float.floatToFloat16(4)}), x);
            assertArrayEquals(new float[] {5, (float) Numbers.round(DType.F16, Math.sqrt(32))}, corner.toFloatArray());
            double last = Math.sqrt(16 * (COLUMNS - 2) + 25 + 32);
            float[] lengths = Ops.length(x, Axes.of(1)).slice(0, ROWS - 2, ROWS).toFloatArray();
            assertArrayEquals(new float[] {128, (float) Numbers.round(DType.F16, last)}, lengths);

            Ops.normalizeInto(x, Normalize.over(1), x);
            assertEquals(Numbers.round(DType.F16, 5 / last), corner.toFloatArray()[0]);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSearchReachesTheEndOfAMappedFile(KernelShape shape, @TempDir Path folder) throws IOException {
        long bytes = ROWS * COLUMNS * DType.F16.byteSize();
        try (RandomAccessFile file =
                        new RandomAccessFile(folder.resolve("corpus").toFile(), "rw");
                Arena arena = Arena.ofConfined();
                Context context = shape.open()) {
            file.seek(bytes - Short.BYTES);
            file.writeShort(Short.reverseBytes(Float.floatToFloat16(3)));
            MemorySegment mapped = file.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, bytes, arena);
            float[] query = new float[(int) COLUMNS];
            query[query.length - 1] = 2;
            Matches matches = Ops.search(
                    context.wrap(mapped, DType.F16, ROWS, COLUMNS), context.tensor(query, 1, COLUMNS), Search.dot(2));
            assertArrayEquals(new long[] {ROWS - 1, 0}, matches.rows().toLongArray());
            assertArrayEquals(new float[] {6, 0}, matches.scores().toFloatArray());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "gpu"})
    void aMeanCountsEveryOneOfMoreThanTwoBillionBytes(String shape) {
        try (Context context = Contexts.openWith("gatun.shape", shape)) {
            Tensor x = context.allocate(DType.U8, ROWS, COLUMNS);
            try (Mapping mapping = x.slice(0, ROWS - 2, ROWS).map(Access.WRITE)) {
                mapping.segment().fill((byte) 200);
            }
            double mean = 400.0 / ROWS;
            assertEquals(mean, Ops.mean(x, Axes.all()).toFloatArray()[0], mean * 1e-6);
            assertEquals(mean, Ops.mean(x, Axes.of(0)).toFloatArray()[(int) COLUMNS - 1], mean * 1e-6);
            assertArrayEquals(
                    new float[] {0, 200, 200},
                    Ops.mean(x.reshape(-1, 2), Axes.of(1))
                            .reshape(ROWS, -1)
                            .slice(0, ROWS - 3, ROWS)
                            .slice(1, 7, 8)
                            .toFloatArray());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "gpu"})
    void theErrorOfASumDoesNotGrowWithItsLength(String shape) {
        try (Context context = Contexts.openWith("gatun.shape", shape)) {
            Tensor x = context.allocate(DType.F32, 1L << 28);
            Random random = new Random(1);
            for (boolean constant : new boolean[] {true, false}) {
                float[] block = new float[1 << 16];
                double sum = 0;
                for (int i = 0; i < block.length; i++) {
                    block[i] = constant ? 0.1f : random.nextFloat();
                    sum += block[i];
                }
                try (Mapping mapping = x.map(Access.WRITE)) {
                    for (long at = 0; at < x.byteSize(); at += 4L * block.length) {
                        mapping.segment().asSlice(at).copyFrom(MemorySegment.ofArray(block));
                    }
                }
                double mean = sum / block.length;
                assertEquals(mean, Ops.mean(x, Axes.all()).toFloatArray()[0], mean * 1e-6);
                assertEquals(
                        block[5],
                        Ops.mean(x.reshape(-1, block.length), Axes.of(0)).toFloatArray()[5],
                        block[5] * 1e-6);
            }
        }
    }
}
