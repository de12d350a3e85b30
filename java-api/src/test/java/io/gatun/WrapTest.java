package io.gatun;

import static io.gatun.testing.Failures.assertFails;
import static io.gatun.testing.Failures.assertRefused;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.gatun.ops.Ops;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WrapTest {
    @ParameterizedTest
    @EnumSource
    void worksAtAnyAlignmentAndIsDoneOnReturn(Transport transport) {
        try (Context context = transport.open();
                Arena arena = Arena.ofConfined()) {
            Tensor four = context.tensor(new float[] {4});
            for (int shift : new int[] {0, 1, 2, 4, 12}) {
                MemorySegment memory = arena.allocate(64, 16).asSlice(shift, 8);
                memory.set(JAVA_FLOAT_UNALIGNED, 0, 3);
                Tensor x = context.wrap(memory, DType.F32, 2);
                Ops.hypotInto(x, four, x);
                assertArrayEquals(new float[] {5, 4}, memory.toArray(JAVA_FLOAT_UNALIGNED), "shift " + shift);
                assertArrayEquals(new float[] {4}, x.slice(0, 1, 2).toFloatArray());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void inputsMayOverlapAndAnOutputMayInterleaveWithThem(Transport transport) {
        try (Context context = transport.open();
                Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocateFrom(JAVA_FLOAT, 5, 12, 9, 0, 0, 0);
            Tensor first = context.wrap(memory, DType.F32, 2);
            Tensor second = context.wrap(memory.asSlice(4), DType.F32, 2);
            assertArrayEquals(new float[] {13, 15}, Ops.hypot(first, second).toFloatArray());
            assertRefused(() -> Ops.copyInto(first, second), "overlaps");

            Tensor grid = context.wrap(memory, DType.F32, 2, 3);
            Ops.hypotInto(grid.slice(1, 0, 1), grid.slice(1, 1, 2), grid.slice(1, 2, 3));
            assertArrayEquals(new float[] {5, 12, 13, 0, 0, 0}, memory.toArray(JAVA_FLOAT));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"NATURAL", "STAGED"})
    void aLaunchTakesMoreSegmentsThanItCanHold(Transport transport) {
        String source = """
                #define IN(name) global const float *name
                kernel void add(IN(a), IN(b), IN(c), IN(d), IN(e), IN(f), global float *sum) {
                    sum[0] += a[0] + b[0] + c[0] + d[0] + e[0] + f[0];
                }""";
        try (Context context = transport.open();
                Arena arena = Arena.ofConfined()) {
            Object[] tensors = new Object[7];
            for (int i = 0; i < tensors.length; i++) {
                tensors[i] = context.wrap(
                        arena.allocate(4, 16).copyFrom(MemorySegment.ofArray(new float[] {1 << i})), DType.F32);
            }
            context.kernel(source, "add").launch(Grid.of(1), tensors);
            assertArrayEquals(new float[] {127}, ((Tensor) tensors[6]).toFloatArray());
            assertEquals(0, context.memory().liveBytes());
        }
    }

    @Test
    void aReadOnlyFileIsAnInputButNeverAnOutput(@TempDir Path folder) throws Exception {
        Context context = KernelShape.CPU.context();
        Path file = Files.write(folder.resolve("zeros"), new byte[8]);
        try (Arena arena = Arena.ofConfined();
                FileChannel channel = FileChannel.open(file);
                Tensor other = context.tensor(new float[] {1, 2}, 2)) {
            Tensor x = context.wrap(channel.map(FileChannel.MapMode.READ_ONLY, 0, 8, arena), DType.F32, 2);
            assertRefused(() -> Ops.copyInto(other, x), "read-only");
            assertRefused(() -> x.map(Access.WRITE), "read-only");
            DeviceKernel writer = context.kernel("kernel void put(global float *p) { p[0] = 1; }", "put");
            assertRefused(() -> writer.launch(Grid.of(1), x), "read-only");
            Ops.copyInto(x, other);
            assertArrayEquals(new float[2], other.toFloatArray());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BUILT_IN", "CPU"})
    void memoryThatCannotBeHeldIsRefused(KernelShape shape) {
        Context context = shape.context();
        assertRefused(() -> context.wrap(MemorySegment.ofArray(new float[2]), DType.F32, 2), "heap");
        Arena arena = Arena.ofConfined();
        MemorySegment memory = arena.allocate(8, 4);
        assertRefused(() -> context.wrap(memory, DType.F32, 3), "8 bytes", "at least 12");
        Tensor x = context.wrap(memory, DType.F32, 2);
        var elsewhere = CompletableFuture.supplyAsync(() -> Ops.copy(x), Thread::startVirtualThread);
        assertInstanceOf(
                WrongThreadException.class,
                assertThrows(CompletionException.class, elsewhere::join).getCause());
        try (Mapping mapping = x.map(Access.READ)) {
            arena.close();
            assertThrows(IllegalStateException.class, () -> mapping.segment().get(JAVA_FLOAT, 0));
        }
        assertFails(IllegalStateException.class, () -> Ops.copy(x), "arena", "closed");
        assertFails(IllegalStateException.class, x::toFloatArray, "arena", "closed");
        assertFails(IllegalStateException.class, () -> context.wrap(memory, DType.F32, 2), "arena", "closed");
    }
}
