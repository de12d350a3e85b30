package io.gatun;

import static io.gatun.testing.Failures.assertFails;
import static io.gatun.testing.Failures.assertRefused;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import io.gatun.testing.Transport;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MemoryTest {
    private static final int MIB = 1 << 20;

    @ParameterizedTest
    @EnumSource(names = {"BUILT_IN", "NATURAL"})
    void anAllocationPastALimitThrowsWithTheSizesAndTheContextGoesOn(Transport transport) {
        try (Context context = transport.open("gatun.memoryBudget", Integer.toString(10 * MIB))) {
            Tensor kept = context.allocate(DType.U8, 6 * MIB);
            assertFails(
                    GatunException.class,
                    () -> context.allocate(DType.U8, 5 * MIB),
                    "5242880",
                    "6291456",
                    "10485760",
                    "setMemoryBudget");
            assertFails(
                    GatunException.class,
                    () -> context.allocate(DType.U8, 1L << 50),
                    "1125899906842624",
                    "device's limit");
            assertEquals(
                    GatunException.Reason.OUT_OF_MEMORY,
                    assertThrows(GatunException.class, () -> context.allocate(DType.U8, 5 * MIB))
                            .reason());
            context.allocate(DType.U8, 4 * MIB).close();
            kept.close();
            context.allocate(DType.U8, 10 * MIB).close();
            context.setMemoryBudget(20 * MIB);
            assertEquals(15 * MIB, context.allocate(DType.U8, 15 * MIB).toByteArray().length);
            assertRefused(() -> context.setMemoryBudget(0), "positive");
        }
        assertRefused(() -> transport.open("gatun.memoryBudget", "4g"), "4g", "bytes");
    }

    @ParameterizedTest
    @EnumSource(names = {"BUILT_IN", "NATURAL"})
    void forgottenTensorsAreReclaimedAtTheBudgetButViewsAndMappingsKeepTheirs(Transport transport) {
        try (Context context = transport.open()) {
            context.setMemoryBudget(8 * MIB);
            Tensor view = context.tensor(new float[] {1, 2}, 2).slice(0, 1, 2);
            try (Mapping mapping = context.tensor(new float[] {3, 4}, 2).map(Access.READ)) {
                for (int i = 0; i < 60; i++) {
                    context.allocate(DType.U8, MIB + 4096L * i);
                    context.tensor(new float[] {-1, -1}, 2);
                    Context.Memory memory = context.memory();
                    assertTrue(memory.liveBytes() + memory.pooledBytes() <= memory.budgetBytes(), memory::toString);
                }
                assertArrayEquals(new float[] {3, 4}, mapping.segment().toArray(JAVA_FLOAT));
            }
            assertArrayEquals(new float[] {2}, view.toFloatArray());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BUILT_IN", "NATURAL"})
    void theCleanerReclaimsAForgottenTensorWithNoAllocationToPromptIt(Transport transport) throws Exception {
        try (Context context = transport.open()) {
            context.allocate(DType.U8, MIB);
            for (int tries = 0; tries < 1000 && context.memory().liveBytes() > 0; tries++) {
                System.gc();
                Thread.sleep(10);
            }
            assertEquals(0, context.memory().liveBytes());
            assertEquals(MIB, context.memory().pooledBytes());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BUILT_IN", "NATURAL"})
    void thePoolIsBounded(Transport transport) {
        try (Context context = transport.open()) {
            context.setMemoryBudget(64 * MIB);
            for (long size = 1000; size < 12 * MIB; size += size / 7) {
                context.allocate(DType.U8, size).close();
            }
            assertEquals(0, context.memory().liveBytes());
            assertTrue(context.memory().pooledBytes() <= 16 * MIB, context.memory()::toString);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BUILT_IN", "NATURAL"})
    void aRepeatedIntoCallAllocatesAlmostNothing(Transport transport) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (Context context = transport.open()) {
            Tensor x = context.allocate(DType.F32, 1, 768);
            Tensor out = context.allocate(DType.F32, 1, 768);
            Normalize options = Normalize.over(1);
            Context.Memory before = context.memory();
            long least = Long.MAX_VALUE;
            for (int round = 0; round < 100 && least >= 128; round++) {
                long start = threads.getCurrentThreadAllocatedBytes();
                for (int call = 0; call < 1000; call++) {
                    Ops.normalizeInto(x, options, out);
                    context.finish();
                }
                least = (threads.getCurrentThreadAllocatedBytes() - start) / 1000;
            }
            assertTrue(least < 128, least + " bytes a call");
            assertEquals(before, context.memory());
        }
    }
}
