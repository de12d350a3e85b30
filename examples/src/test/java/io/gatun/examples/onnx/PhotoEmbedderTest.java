package io.gatun.examples.onnx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.examples.Photos;
import io.gatun.imageio.Pictures;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.tools.onnx.OnnxGraph;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PhotoEmbedderTest {
    private static final long SEED = 4;
    private static final int PATCH = 32;
    private static final int TOKENS = (224 / PATCH) * (224 / PATCH);
    private static final int WIDTH = 8;

    @AutoClose
    private final Context context = Context.open();

    @Test
    void embedsPicturesAsPlainJavaDoes() throws OrtException {
        Random random = new Random(SEED);
        float[] weights = new float[WIDTH * 3 * PATCH * PATCH];
        for (int i = 0; i < weights.length; i++) {
            weights[i] = random.nextFloat(-1, 1);
        }
        List<Tensor> pictures =
                List.of(Pictures.read(context, Photos.noise(64, 48)), Pictures.read(context, Photos.noise(30, 70)));
        try (OrtSession session = OrtEnvironment.getEnvironment().createSession(patchModel(weights))) {
            Tensor embeddings = new PhotoEmbedder(session, TOKENS, WIDTH).embed(context, pictures);
            assertArrayEquals(new long[] {2, WIDTH}, embeddings.shape());
            for (int i = 0; i < 2; i++) {
                float[] pixels = Ops.preprocess(List.of(pictures.get(i)), Preprocess.clip())
                        .toFloatArray();
                assertArrayEquals(
                        embedding(pixels, weights),
                        embeddings.slice(0, i, i + 1).toDoubleArray(),
                        1e-5,
                        "seed " + SEED);
            }
        }
    }

    @Test
    void onnxRuntimeSeesTheMappingItself() throws OrtException {
        try (Mapping mapping = context.allocate(DType.F32, 2).map(Access.READ_WRITE);
                OnnxTensor borrowed = PhotoEmbedder.borrow(mapping, new long[] {2})) {
            assertFalse(borrowed.ownsBuffer());
            mapping.segment().setAtIndex(ValueLayout.JAVA_FLOAT, 1, 1.5f);
            assertEquals(1.5f, ((float[]) borrowed.getValue())[1]);
        }
    }

    /** The first layer of a vision transformer: each square patch becomes a token by a linear map. */
    private static byte[] patchModel(float[] weights) {
        OnnxGraph graph = new OnnxGraph();
        String patches = graph.node(
                "Conv",
                Map.of("strides", new long[] {PATCH, PATCH}),
                graph.input("pixels", DataType.FLOAT, OnnxGraph.ANY, 3, 224, 224),
                graph.floats(weights, WIDTH, 3, PATCH, PATCH));
        String columns = graph.node("Reshape", patches, graph.longs(0, WIDTH, TOKENS));
        String tokens = graph.node("Transpose", Map.of("perm", new long[] {0, 2, 1}), columns);
        return graph.model(graph.named("tokens", tokens), DataType.FLOAT, OnnxGraph.ANY, TOKENS, WIDTH);
    }

    /** The mean over the tokens points the same way as their sum. */
    private static double[] embedding(float[] pixels, float[] weights) {
        double[] sums = new double[WIDTH];
        for (int d = 0; d < WIDTH; d++) {
            for (int i = 0; i < pixels.length; i++) {
                int channel = i / (224 * 224);
                int weight = ((d * 3 + channel) * PATCH + i / 224 % PATCH) * PATCH + i % PATCH;
                sums[d] += (double) pixels[i] * weights[weight];
            }
        }
        double length = Math.sqrt(Arrays.stream(sums).map(sum -> sum * sum).sum());
        return Arrays.stream(sums).map(sum -> sum / length).toArray();
    }
}
