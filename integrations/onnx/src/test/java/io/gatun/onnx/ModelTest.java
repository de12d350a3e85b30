package io.gatun.onnx;

import static io.gatun.tools.onnx.OnnxGraph.ANY;
import static io.gatun.tools.onnx.OnnxGraph.BATCH;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Device;
import io.gatun.Tensor;
import io.gatun.tools.onnx.OnnxGraph;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class ModelTest {
    @AutoClose
    private final Context context = Context.open();

    @TempDir
    Path folder;

    private Path save(byte[] model) throws IOException {
        return Files.write(folder.resolve("model.onnx"), model);
    }

    /** Doubles its input. With {@code ANY} rows, the output's shape is unknown until it has run. */
    private Path doubler(long rows) throws IOException {
        OnnxGraph graph = new OnnxGraph();
        String x = graph.input("x", DataType.FLOAT, rows, 2);
        return save(graph.model(graph.named("y", graph.node("Add", x, x)), DataType.FLOAT, rows, 2));
    }

    static void assertRefused(String part, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains(part), message);
    }

    @ParameterizedTest
    @ValueSource(longs = {BATCH, ANY})
    void outputsOutliveTheModelItsInputsAndLaterRuns(long rows) throws IOException {
        ModelOutputs first;
        try (Model model = Model.load(context, doubler(rows));
                Tensor x = context.tensor(new float[] {1, 2, 3, 4}, 2, 2);
                Tensor none = context.allocate(DType.F32, 0, 2);
                Arena arena = Arena.ofConfined()) {
            first = model.run(Map.of("x", x));
            try (Tensor turned = x.permute(1, 0);
                    Tensor last = x.slice(0, 1, 2);
                    Tensor wrapped = context.wrap(arena.allocateFrom(ValueLayout.JAVA_FLOAT, 5, 6), DType.F32, 1, 2)) {
                assertArrayEquals(new float[] {2, 6, 4, 8}, doubled(model, turned));
                assertArrayEquals(new float[] {6, 8}, doubled(model, last));
                assertArrayEquals(new float[] {10, 12}, doubled(model, wrapped));
                assertArrayEquals(new float[0], doubled(model, none));
            }
        }
        assertArrayEquals(new float[] {2, 4, 6, 8}, first.get("y").toFloatArray());
        first.close();
        assertThrows(IllegalStateException.class, () -> first.get("y").toFloatArray());
        assertEquals(0, context.memory().liveBytes());
    }

    private static float[] doubled(Model model, Tensor x) {
        try (ModelOutputs outputs = model.run(Map.of("x", x))) {
            return outputs.get("y").toFloatArray();
        }
    }

    @ParameterizedTest
    @CsvSource({"FLOAT16, F16", "DOUBLE, F64", "UINT8, U8", "BOOL, U8", "INT32, I32", "INT64, I64"})
    void everyTypeGoesOutAndComesBack(DataType onnx, DType type) throws IOException {
        Tensor typed;
        OnnxGraph out = new OnnxGraph();
        String cast = out.node("Cast", Map.of("to", onnx.getNumber()), out.input("x", DataType.FLOAT, 3));
        try (Model model = Model.load(context, save(out.model(out.named("y", cast), onnx, 3)))) {
            typed = model.run(Map.of("x", context.tensor(new float[] {1, 0, 1}, 3)))
                    .get("y");
        }
        assertEquals(type, typed.dtype());
        OnnxGraph back = new OnnxGraph();
        cast = back.node("Cast", Map.of("to", DataType.FLOAT_VALUE), back.input("x", onnx, ANY));
        try (Model model = Model.load(context, save(back.model(back.named("y", cast), DataType.FLOAT, ANY)))) {
            assertArrayEquals(new float[] {1, 0, 1}, doubled(model, typed));
        }
    }

    @Test
    void anOutputMayBreakItsDeclaredShape() throws IOException {
        OnnxGraph graph = new OnnxGraph();
        String x = graph.input("x", DataType.FLOAT, BATCH);
        String twice = graph.named("y", graph.node("Concat", Map.of("axis", 0), x, x));
        try (Model model = Model.load(context, save(graph.model(twice, DataType.FLOAT, BATCH)))) {
            assertArrayEquals(new float[] {1, 2, 1, 2}, doubled(model, context.tensor(new float[] {1, 2}, 2)));
            assertArrayEquals(new float[] {3, 3}, doubled(model, context.tensor(new float[] {3}, 1)));
        }
    }

    @Test
    void wrongInputsAreNamed() throws IOException {
        try (Model model = Model.load(context, doubler(BATCH))) {
            Tensor x = context.allocate(DType.F32, 1, 2);
            assertRefused("takes {x=F32[batch, 2]}", () -> model.run(Map.of("z", x)));
            assertRefused("gives {y=", () -> model.run(Map.of("x", x), Set.of("z")));
            assertRefused("the input x is ", () -> doubled(model, context.allocate(DType.F64, 1, 2)));
            assertRefused("expected F32[batch, 2]", () -> doubled(model, context.allocate(DType.F32, 1, 3)));
            assertRefused("expected F32[batch, 2]", () -> doubled(model, context.allocate(DType.F32, 2)));
            x.close();
            assertThrows(IllegalStateException.class, () -> doubled(model, x));
        }
    }

    @Test
    void aFailedRunLeavesNothingAndTheModelGoesOn() throws IOException {
        OnnxGraph graph = new OnnxGraph();
        String picked = graph.node("Gather", graph.floats(new float[] {7}, 1), graph.input("x", DataType.INT64, 1));
        try (Model model = Model.load(context, save(graph.model(graph.named("y", picked), DataType.FLOAT, 1)));
                Tensor beyond = context.tensor(new long[] {5}, 1);
                Tensor within = context.tensor(new long[] {0}, 1)) {
            assertThrows(ModelException.class, () -> doubled(model, beyond));
            assertArrayEquals(new float[] {7}, doubled(model, within));
        }
        assertEquals(0, context.memory().liveBytes());
    }

    @Test
    void badFilesAndOptionsAreNamed() throws IOException {
        assertThrows(NoSuchFileException.class, () -> Model.load(context, folder));
        Path text = Files.writeString(folder.resolve("text.onnx"), "not a model");
        assertTrue(assertThrows(IOException.class, () -> Model.load(context, text))
                .getMessage()
                .contains("text.onnx"));
        assertThrows(IOException.class, () -> Model.load(context, doubler(1), session -> session.addCUDA()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"model", "input", "context"})
    void closingUnderRunningCallsGivesRightAnswersOrAnException(String victim) throws Exception {
        Path file = doubler(BATCH);
        float[] values = new float[1 << 18];
        Arrays.fill(values, 3);
        float[] expected = new float[values.length];
        Arrays.fill(expected, 6);
        for (int round = 0; round < 5; round++) {
            try (Context own = Context.open(Device.builtIn());
                    Model model = Model.load(own, file);
                    ExecutorService threads = Executors.newFixedThreadPool(4)) {
                Tensor x = own.tensor(values, values.length / 2, 2);
                CountDownLatch running = new CountDownLatch(8);
                Callable<IllegalStateException> caller = () -> assertThrows(IllegalStateException.class, () -> {
                    while (true) {
                        assertArrayEquals(expected, doubled(model, x));
                        running.countDown();
                    }
                });
                List<Future<IllegalStateException>> callers =
                        Stream.generate(() -> threads.submit(caller)).limit(4).toList();
                running.await();
                closeWhenAllowed(
                        Map.of("model", model, "input", x, "context", own).get(victim));
                for (Future<IllegalStateException> ended : callers) {
                    assertTrue(
                            ended.get().getMessage().contains("closed"),
                            ended.get().getMessage());
                }
            }
        }
    }

    /** A tensor and its context refuse to close while a run has their memory. */
    private static void closeWhenAllowed(AutoCloseable victim) throws Exception {
        while (true) {
            try {
                victim.close();
                return;
            } catch (IllegalStateException inUse) {
                Thread.onSpinWait();
            }
        }
    }

    @Test
    void telemetryIsOffWithNoVariableSet() throws Exception {
        Path home = Files.createDirectory(folder.resolve("home"));
        ProcessBuilder child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Child.class.getName(),
                        doubler(1).toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        child.environment().clear();
        child.environment().put("HOME", home.toString());
        Process process = child.start();
        assertEquals(
                List.of("ORT_DISABLE_TELEMETRY=1"),
                process.inputReader().lines().toList());
        assertEquals(0, process.waitFor());
        // The uploader keeps its queue and the machine's identity under the home folder.
        try (Stream<Path> files = Files.list(home)) {
            assertEquals(List.of(), files.toList());
        }
    }

    static final class Child {
        public static void main(String[] arguments) throws Throwable {
            try (Context context = Context.open(Device.builtIn());
                    Model model = Model.load(context, Path.of(arguments[0]));
                    Arena arena = Arena.ofConfined()) {
                doubled(model, context.allocate(DType.F32, 1, 2));
                Linker linker = Linker.nativeLinker();
                Object value = linker.downcallHandle(
                                linker.defaultLookup().find("getenv").orElseThrow(),
                                FunctionDescriptor.of(ValueLayout.ADDRESS, ValueLayout.ADDRESS))
                        .invoke(arena.allocateFrom("ORT_DISABLE_TELEMETRY"));
                System.out.println("ORT_DISABLE_TELEMETRY="
                        + ((MemorySegment) value).reinterpret(2).getString(0));
            }
        }

        private Child() {}
    }
}
