package io.gatun;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.internal.npy.NpyHeaderTest;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NpyTest {
    @AutoClose
    private final Context context = Context.open();

    @TempDir
    Path folder;

    @Test
    void readsBigEndianValuesInEitherOrder() throws IOException {
        ByteBuffer values = ByteBuffer.allocate(12 * 4);
        IntStream.range(0, 12).forEach(values::putInt);
        Tensor rows = Npy.read(context, file("'>i4'", "False", "(2, 3, 2)", values.array()));
        assertArrayEquals(IntStream.range(0, 12).toArray(), rows.toIntArray());

        Tensor columns = Npy.read(context, file("'>i4'", "True", "(2, 3, 2)", values.array()));
        assertArrayEquals(new long[] {2, 3, 2}, columns.shape());
        assertArrayEquals(new int[] {0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11}, columns.toIntArray());
    }

    @Test
    void readsAndWritesRankZeroAndEmptyArrays() throws IOException {
        Tensor scalar = throughFile(Npy.read(context, file("'>f2'", "False", "()", new byte[] {0x3e, 0})));
        assertEquals(0, scalar.rank());
        assertArrayEquals(new float[] {1.5f}, scalar.toFloatArray());
        Tensor empty = throughFile(Npy.read(context, file("'<f8'", "True", "(2, 0)", new byte[0])));
        assertArrayEquals(new long[] {2, 0}, empty.shape());
    }

    @ParameterizedTest
    @EnumSource(DType.class)
    void writesAViewOfEachType(DType dtype) throws IOException {
        int width = dtype.byteSize();
        Tensor tensor = context.allocate(dtype, 2, 3);
        try (Mapping mapping = tensor.map(Access.WRITE)) {
            for (long i = 0; i < tensor.byteSize(); i++) {
                mapping.segment().set(JAVA_BYTE, i, (byte) (i + 1));
            }
        }
        Tensor read = throughFile(tensor.slice(1, 1, 3).permute(1, 0));
        assertEquals(dtype, read.dtype());
        assertArrayEquals(new long[] {2, 2}, read.shape());
        int[] sources = {1, 4, 2, 5};
        try (Mapping mapping = read.map(Access.READ)) {
            for (int i = 0; i < 4 * width; i++) {
                assertEquals(
                        sources[i / width] * width + i % width + 1,
                        mapping.segment().get(JAVA_BYTE, i));
            }
        }
    }

    @Test
    void writesAViewLargerThanOnePiece() throws IOException {
        int rows = 1501;
        int columns = 1703;
        Tensor tensor = context.tensor(IntStream.range(0, rows * columns).toArray(), 1, rows, columns);
        int[] transposed = IntStream.range(0, rows * columns)
                .map(i -> i % rows * columns + i / rows)
                .toArray();
        assertArrayEquals(transposed, throughFile(tensor.permute(0, 2, 1)).toIntArray());
    }

    @Test
    void refusesATruncatedFileBeforeAllocating() throws IOException {
        Path file = file("'<f4'", "False", "(1000000, 1000000)", new byte[8]);
        Context.Memory before = context.memory();
        assertEquals(
                file + ": truncated: F32 [1000000, 1000000] needs 4000000000000 bytes of values, but the file holds 8",
                assertThrows(IOException.class, () -> Npy.read(context, file)).getMessage());
        assertEquals(before, context.memory());
    }

    @Test
    void aFailedWriteKeepsTheEarlierFile() throws IOException {
        Path file = Files.writeString(folder.resolve("kept.npy"), "earlier");
        Tensor tensor = context.tensor(new float[] {1, 2}, 2);
        try (Mapping conflicting = tensor.map(Access.WRITE)) {
            assertThrows(IllegalStateException.class, () -> Npy.write(tensor, file));
        }
        assertEquals("earlier", Files.readString(file));
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(List.of(file), files.toList());
        }
    }

    @Test
    void writesThroughALinkAndNeverOverAFolder() throws IOException {
        Tensor tensor = context.tensor(new float[] {1, 2}, 2);
        Path real = Files.createFile(folder.resolve("real.npy"));
        Npy.write(tensor, Files.createSymbolicLink(folder.resolve("link.npy"), real));
        assertArrayEquals(new float[] {1, 2}, Npy.read(context, real).toFloatArray());

        String message =
                assertThrows(IOException.class, () -> Npy.write(tensor, folder)).getMessage();
        assertTrue(message.contains("expected a regular file"), message);
        Path orphan = folder.resolve("missing/a.npy");
        assertEquals(
                orphan + ": its folder does not exist",
                assertThrows(IOException.class, () -> Npy.write(tensor, orphan)).getMessage());
    }

    @Test
    @Tag("large")
    void writesAndReadsOverTwoGigabytes() throws IOException {
        long columns = (1L << 30) + 5;
        Tensor tensor = context.allocate(DType.U8, 2, columns);
        try (Mapping mapping = tensor.map(Access.READ_WRITE)) {
            MemorySegment bytes = mapping.segment();
            for (long at = bytes.byteSize() - 1; at >= 0; at -= 100_003) {
                bytes.set(JAVA_BYTE, at, (byte) (at % 127 + 1));
            }
        }
        Tensor read = throughFile(tensor);
        assertArrayEquals(new long[] {2, columns}, read.shape());
        try (Mapping expected = tensor.map(Access.READ);
                Mapping actual = read.map(Access.READ)) {
            assertEquals(-1, expected.segment().mismatch(actual.segment()));
        }
    }

    private Tensor throughFile(Tensor tensor) throws IOException {
        Path file = folder.resolve("written.npy");
        Npy.write(tensor, file);
        return Npy.read(context, file);
    }

    private Path file(String descr, String fortranOrder, String shape, byte[] values) throws IOException {
        String dictionary = "{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n".formatted(descr, fortranOrder, shape);
        Path file = Files.write(folder.resolve("given.npy"), NpyHeaderTest.header(2, dictionary));
        return Files.write(file, values, StandardOpenOption.APPEND);
    }
}
