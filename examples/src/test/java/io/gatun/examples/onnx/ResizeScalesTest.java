package io.gatun.examples.onnx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import io.gatun.Context;
import io.gatun.Device;
import io.gatun.Tensor;
import io.gatun.ops.Ops;
import io.gatun.ops.Resize;
import io.gatun.tools.onnx.OnnxGraph;
import java.nio.FloatBuffer;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What docs/resize.md says about getting ONNX Runtime's results from a node with {@code scales}. */
class ResizeScalesTest {
    private static final float[] ROW = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81};

    @AutoClose
    private final Context context = Context.open(Device.builtIn());

    @AutoClose
    private final OrtSession.SessionOptions options = new OrtSession.SessionOptions();

    private final Tensor row = context.tensor(ROW, 1, 1, 1, ROW.length);

    @ParameterizedTest
    @ValueSource(floats = {0.7f, 0.75f, 0.9f, 1.35f, 2.3f})
    void sizesWorkedOutInFloatGiveOnnxRuntimesResults(float scale) throws OrtException {
        Resize sized = Resize.linear(1, (long) (ROW.length * scale));
        assertArrayEquals(onnxRuntime("half_pixel", scale), gatun(sized.scales(1, scale)), 1e-4f);
        assertArrayEquals(
                onnxRuntime("align_corners", scale), gatun(sized.coordinates(Resize.Coordinates.ALIGN_CORNERS)), 1e-4f);
    }

    @Test
    void byFollowsTheReferenceWhereOnnxRuntimeDoesNot() throws OrtException {
        assertEquals(6, gatun(Resize.by(Resize.Method.LINEAR, 1, 0.7f)).length);
        assertEquals(7, onnxRuntime("half_pixel", 0.7f).length);
        Resize aligned = Resize.by(Resize.Method.LINEAR, 1, 0.75).coordinates(Resize.Coordinates.ALIGN_CORNERS);
        assertNotEquals(onnxRuntime("align_corners", 0.75f)[6], gatun(aligned)[6], 1);
    }

    private float[] gatun(Resize resize) {
        return Ops.resize(row, resize).toFloatArray();
    }

    private float[] onnxRuntime(String coordinates, float scale) throws OrtException {
        OnnxGraph graph = new OnnxGraph();
        String resized = graph.node(
                "Resize",
                Map.of("mode", "linear", "coordinate_transformation_mode", coordinates),
                graph.input("x", DataType.FLOAT, row.shape()),
                "",
                graph.floats(new float[] {1, 1, 1, scale}, 4));
        OrtEnvironment environment = OrtEnvironment.getEnvironment();
        // It would warn that its own shape inference, like the reference, expects another size.
        options.setSessionLogLevel(OrtLoggingLevel.ORT_LOGGING_LEVEL_ERROR);
        try (OrtSession session = environment.createSession(
                        graph.model(resized, DataType.FLOAT, 1, 1, 1, OnnxGraph.ANY), options);
                OnnxTensor x = OnnxTensor.createTensor(environment, FloatBuffer.wrap(ROW), row.shape());
                OrtSession.Result result = session.run(Map.of("x", x))) {
            OnnxTensor y = (OnnxTensor) result.get(0);
            return context.tensor(y.getFloatBuffer(), y.getInfo().getShape()).toFloatArray();
        }
    }
}
