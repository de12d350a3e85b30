package io.gatun.process;

import static io.gatun.process.AddKernel.COUNT;
import static io.gatun.process.AddKernel.GRID;
import static io.gatun.process.AddKernel.sequence;
import static io.gatun.process.ChildJvm.assertContains;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Device;
import io.gatun.DeviceKernel;
import io.gatun.GatunException;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.ops.Ops;
import io.gatun.ops.Resize;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/** Fails each OpenCL call and each queued command in turn, under the public API. It prints the functions that failed. */
final class FaultsProgram {
    /** After one of these has run out of resources, Gatun frees what it can and tries again. */
    private static final Set<String> ALLOCATING = Set.of(
            "clCreateBuffer", "clCreateImage", "clEnqueueMigrateMemObjects", "clEnqueueMapBuffer", "clWaitForEvents");

    private static final Set<String> FAILED = new TreeSet<>();
    private static Context context;
    private static DeviceKernel add;
    private static int round;

    private FaultsProgram() {}

    public static void main(String[] arguments) {
        boolean discrete = Boolean.parseBoolean(arguments[0]);
        if (discrete) {
            Shim.pretendDiscrete();
        }
        Shim.failCallsFrom(1);
        assertContains(assertThrows(GatunException.class, Device::all).getMessage(), "clGetPlatformIDs");
        Shim.failNothing();
        assertTrue(!discrete || !Device.preferred().sharesHostMemory());
        failEachCall(() -> Context.open().close());

        context = Context.open();
        add = context.kernel(AddKernel.SOURCE, "add");
        compute();
        if (!discrete) {
            failEachCall(() -> context.kernel(AddKernel.SOURCE + "// " + round++, "add"));
        }
        failEachCall(FaultsProgram::compute);
        failEachCommand();
        aQueuedFailureSurfacesAtEveryKindOfWait();
        aLastingShortageOfMemoryIsReported();
        context.close();
        assertEquals(0, Shim.liveReferences(), "OpenCL objects outlived the context");
        FAILED.forEach(System.out::println);
    }

    /** Takes every path to and from the device, and checks each value that comes back. */
    private static void compute() {
        // New values and a new resize plan each time, so that a skipped command cannot leave the right ones behind.
        int first = 10 * round++;
        int width = 2 + round % 4000;
        // An empty pool makes each round allocate.
        long budget = context.memory().budgetBytes();
        context.setMemoryBudget(1);
        context.setMemoryBudget(budget);
        try (Arena arena = Arena.ofConfined();
                Tensor in = context.tensor(sequence(first), COUNT);
                Tensor out = context.allocate(DType.I32, 2, COUNT)) {
            add.launch(GRID, in, out.slice(0, 1, 2), 1);
            assertArrayEquals(sequence(first + 1), out.slice(0, 1, 2).toIntArray());
            try (Mapping mapping = out.slice(0, 0, 1).map(Access.READ_WRITE)) {
                assertArrayEquals(new int[COUNT], mapping.segment().toArray(JAVA_INT));
                mapping.segment().copyFrom(MemorySegment.ofArray(sequence(first + 2)));
            }
            MemorySegment host = arena.allocate(JAVA_INT, COUNT);
            add.launch(GRID, out.slice(0, 0, 1), context.wrap(host, DType.I32, COUNT), 1);
            assertArrayEquals(sequence(first + 3), host.toArray(JAVA_INT));
        }
        context.allocateImage(DType.F32, 1, 4, 8, 8).close();
        resize(first, width);
        context.finish();
    }

    /** A resize has tables, which stay on the device between calls. */
    private static void resize(float value, int width) {
        float[] expected = new float[width];
        Arrays.fill(expected, value);
        try (Tensor in = context.tensor(new float[] {value, value, value}, 1, 1, 1, 3);
                Tensor out = Ops.resize(in, Resize.nearest(1, width))) {
            assertArrayEquals(expected, out.toFloatArray());
        }
    }

    private static GatunException failureOf(Runnable scenario) {
        try {
            scenario.run();
            return null;
        } catch (GatunException failure) {
            return failure;
        }
    }

    /** Repeats the round that failed, which must now work. */
    private static void expectRecovery(Runnable scenario) {
        Shim.failNothing();
        if (context != null) {
            assertEquals(0, context.memory().liveBytes());
            // The call that threw may have left a failure of its own queued work for the next wait.
            failureOf(context::finish);
            round--;
        }
        scenario.run();
    }

    private static void failEachCall(Runnable scenario) {
        for (String function : Shim.functions()) {
            for (int n = 1; isCalled(function, scenario, n); n++) {
                FAILED.add(function);
                expectRecovery(scenario);
            }
        }
        Shim.failNothing();
    }

    private static boolean isCalled(String function, Runnable scenario, int n) {
        Shim.failCall(function, n);
        GatunException failure = failureOf(scenario);
        if (Shim.failedCall().isEmpty()) {
            assertNull(failure);
            return false;
        }
        // A release, or the unmapping of pinned memory that is being released, has nobody to tell.
        boolean mayPass = function.startsWith("clRelease")
                || function.equals("clEnqueueUnmapMemObject")
                || ALLOCATING.contains(function);
        if (failure != null || !mayPass) {
            assertNotNull(failure, "call " + n + " of " + function + " failed unnoticed");
            assertContains(failure.getMessage(), function, "CL_OUT_OF_RESOURCES");
        }
        return true;
    }

    private static void failEachCommand() {
        for (int n = 1; ; n++) {
            Shim.failCommand(n);
            GatunException failure = failureOf(FaultsProgram::compute);
            String command = Shim.failedCommand();
            if (command.isEmpty()) {
                assertTrue(n > 10, "commands in a round");
                Shim.failNothing();
                return;
            }
            assertTrue(failure != null || command.equals("clEnqueueMigrateMemObjects"), command + " failed unnoticed");
            expectRecovery(FaultsProgram::compute);
        }
    }

    private static void aQueuedFailureSurfacesAtEveryKindOfWait() {
        try (Tensor in = context.tensor(sequence(0), COUNT)) {
            List<Consumer<Tensor>> waits = List.of(
                    out -> context.finish(), out -> joinWhenDone(), Tensor::toIntArray, out -> out.map(Access.READ));
            for (Consumer<Tensor> wait : waits) {
                try (Tensor out = context.allocate(DType.I32, COUNT)) {
                    context.finish();
                    Shim.failCommand(1);
                    add.launch(GRID, in, out, 1);
                    GatunException failure = assertThrows(GatunException.class, () -> wait.accept(out));
                    assertContains(failure.getMessage(), "launch failed", "CL_OUT_OF_RESOURCES");
                    assertEquals(GatunException.Reason.DEVICE_FAILED, failure.reason());
                    // A read that is refused because its tensor is lost leaves the report for the next wait.
                    failureOf(context::finish);
                    context.finish();
                    assertContains(
                            assertThrows(GatunException.class, out::toIntArray).getMessage(), "lost");
                    assertThrows(GatunException.class, () -> out.map(Access.READ));
                    assertThrows(GatunException.class, () -> add.launch(GRID, out, in, 1));
                    assertArrayEquals(sequence(0), in.toIntArray());
                }
            }
        }
    }

    private static void joinWhenDone() {
        CompletionException failure = assertThrows(CompletionException.class, context.whenDone()::join);
        throw assertInstanceOf(GatunException.class, failure.getCause());
    }

    private static void aLastingShortageOfMemoryIsReported() {
        context.finish();
        Shim.failCallsFrom(1);
        GatunException failure = assertThrows(GatunException.class, () -> context.allocate(DType.U8, 12_345_678));
        assertContains(failure.getMessage(), "CL_OUT_OF_RESOURCES");
        expectRecovery(FaultsProgram::compute);
    }
}
