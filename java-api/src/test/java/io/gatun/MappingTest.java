package io.gatun;

import static io.gatun.testing.Failures.assertFails;
import static io.gatun.testing.Failures.assertRefused;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.ops.Ops;
import io.gatun.testing.Contexts;
import io.gatun.testing.Launches;
import io.gatun.testing.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MappingTest {
    private static final String ADDRESSES = """
            kernel void addresses(global const float *in, global float *out, global ulong *seen) {
                out[0] = in[0] + 1;
                seen[0] = (ulong)in;
                seen[1] = (ulong)out;
            }""";

    /** On a device with its own memory, the same steps must give the same values, at other addresses. */
    @Test
    void aKernelUsesTheVeryAddressesOfAMappingAndOfAWrappedSegment() {
        try (Context context = Context.open();
                Arena arena = Arena.ofConfined()) {
            boolean shared = context.device().sharesHostMemory();
            DeviceKernel kernel = context.kernel(ADDRESSES, "addresses");
            Tensor owned = context.allocate(DType.F32, 4);
            Tensor seen = context.allocate(DType.I64, 2);
            MemorySegment mine = arena.allocate(16, 16);
            Tensor wrapped = context.wrap(mine, DType.F32, 4);
            long mapped;
            try (Mapping mapping = owned.map(Access.WRITE)) {
                mapping.segment().set(JAVA_FLOAT, 0, 1);
                mapped = mapping.segment().address();
            }

            kernel.launch(Grid.of(1), owned, wrapped, seen);
            assertEquals(2, mine.get(JAVA_FLOAT, 0));
            assertEquals(shared, seen.toLongArray()[0] == mapped, "read from the mapping");
            assertEquals(shared, seen.toLongArray()[1] == mine.address(), "wrote to the segment");

            kernel.launch(Grid.of(1), wrapped, owned, seen);
            assertEquals(shared, seen.toLongArray()[0] == mine.address(), "read from the segment");
            try (Mapping mapping = owned.map(Access.READ)) {
                assertEquals(3, mapping.segment().get(JAVA_FLOAT, 0));
                assertEquals(shared, seen.toLongArray()[1] == mapping.segment().address(), "wrote to the mapping");
            }
        }
    }

    @Test
    void aStagedMappingCrossesTheBusOnlyInTheDirectionsThatItNeeds() throws Exception {
        try (Context context = Contexts.openWith("gatun.transfers", "staged", "gatun.profile", "true")) {
            Tensor x = context.allocate(DType.F32, 100);
            context.finish();
            List<List<String>> expected =
                    List.of(List.of("download"), List.of("upload"), List.of("download", "upload"));
            List<Access> accesses = List.of(Access.READ, Access.WRITE, Access.READ_WRITE);
            for (int i = 0; i < accesses.size(); i++) {
                Access access = accesses.get(i);
                var events = Launches.record(() -> {
                    x.map(access).close();
                    context.finish();
                });
                assertEquals(expected.get(i), Launches.values(events, "kind"));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aMappingIsANativeOrderViewThatDiesWithIt(Transport transport) {
        try (Context context = transport.open()) {
            Tensor x = context.tensor(new float[] {1, 2, 3, 4}, 2, 2);
            Mapping mapping = x.slice(0, 1, 2).map(Access.READ_WRITE);
            MemorySegment segment = mapping.segment();
            ByteBuffer buffer = mapping.asByteBuffer();
            assertEquals(ByteOrder.nativeOrder(), buffer.order());
            assertTrue(buffer.isDirect());
            assertEquals(segment.address(), MemorySegment.ofBuffer(buffer).address());
            buffer.putFloat(0, buffer.getFloat(4) * 10);
            mapping.close();
            mapping.close();
            assertArrayEquals(new float[] {1, 2, 40, 4}, x.toFloatArray());
            assertThrows(IllegalStateException.class, () -> segment.get(JAVA_FLOAT, 0));
            assertThrows(IllegalStateException.class, () -> buffer.get(0));
            assertFails(IllegalStateException.class, mapping::segment, "closed");
            try (Mapping read = x.map(Access.READ);
                    Mapping empty = x.slice(0, 0, 0).map(Access.READ)) {
                assertTrue(read.segment().isReadOnly());
                assertEquals(0, empty.asByteBuffer().capacity());
            }
            assertRefused(() -> x.permute(1, 0).map(Access.READ), "Ops.copy");
        }
    }

    @ParameterizedTest
    @EnumSource
    void nothingConflictsWithOrIsFreedUnderAnOpenMapping(Transport transport) {
        try (Context context = transport.open()) {
            Tensor x = context.tensor(new float[] {3, 4}, 2);
            Tensor other = context.allocate(DType.F32, 2);
            try (Mapping read = x.map(Access.READ)) {
                Ops.copyInto(x, other);
                assertArrayEquals(new float[] {3, 4}, x.toFloatArray());
                assertFails(
                        IllegalStateException.class, () -> Ops.copyInto(other, x), "write a tensor", "READ mapping");
                assertFails(IllegalStateException.class, () -> x.map(Access.WRITE), "mapping");
                assertFails(IllegalStateException.class, x::close, "close a tensor");
                assertFails(IllegalStateException.class, context::close, "close the context");
                assertEquals(4, read.segment().get(JAVA_FLOAT, 4));
            }
            try (Mapping first = x.slice(0, 0, 1).map(Access.WRITE);
                    Mapping second = x.slice(0, 1, 2).map(Access.WRITE)) {
                first.segment().set(JAVA_FLOAT, 0, 5);
                second.segment().set(JAVA_FLOAT, 0, 6);
                assertFails(IllegalStateException.class, () -> Ops.copy(x), "read a tensor", "WRITE mapping");
                assertFails(IllegalStateException.class, x::toFloatArray, "WRITE mapping");
            }
            assertArrayEquals(new float[] {5, 6}, x.toFloatArray());
            assertArrayEquals(new float[] {3, 4}, other.toFloatArray());
        }
    }

    @ParameterizedTest
    @EnumSource
    void onlyASharedMappingCrossesThreads(Transport transport) {
        try (Context context = transport.open()) {
            Tensor x = context.allocate(DType.F32, 1);
            try (Mapping confined = x.map(Access.READ)) {
                for (Runnable use : List.<Runnable>of(
                        confined::close, () -> confined.segment().toArray(JAVA_FLOAT))) {
                    var failure = assertThrows(
                            CompletionException.class,
                            CompletableFuture.runAsync(use, Thread::startVirtualThread)::join);
                    assertInstanceOf(WrongThreadException.class, failure.getCause());
                }
            }
            Mapping shared = x.mapShared(Access.WRITE);
            CompletableFuture.runAsync(
                            () -> {
                                shared.segment().set(JAVA_FLOAT, 0, 9);
                                shared.close();
                            },
                            Thread::startVirtualThread)
                    .join();
            assertArrayEquals(new float[] {9}, x.toFloatArray());
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDeadThreadsMappingIsReclaimed(Transport transport) throws Exception {
        try (Context context = transport.open()) {
            Tensor x = context.allocate(DType.F32, 1);
            Thread.ofPlatform()
                    .start(() -> x.map(Access.WRITE).segment().set(JAVA_FLOAT, 0, 7))
                    .join();
            assertArrayEquals(new float[] {7}, x.toFloatArray());
            Thread.ofVirtual().start(() -> x.map(Access.READ)).join();
        }
    }
}
