package io.gatun.examples.onnx;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Turns pictures into unit vectors with a vision model. The model reads and writes Gatun's mappings directly.
 *
 * @param session a model from {@code pixels}, f32 {@code [batch, 3, 224, 224]}, to {@code tokens}, f32
 *     {@code [batch, tokenCount, width]}
 * @param tokenCount the number of tokens for each picture
 * @param width the length of a token
 */
public record PhotoEmbedder(OrtSession session, int tokenCount, int width) {
    /** Returns f32 {@code [batch, width]}, which the caller closes. */
    public Tensor embed(Context context, List<Tensor> pictures) throws OrtException {
        byte[] everyToken = new byte[pictures.size() * tokenCount];
        Arrays.fill(everyToken, (byte) 1);
        try (Tensor pixels = Ops.preprocess(pictures, Preprocess.clip());
                Tensor tokens = context.allocate(DType.F32, pictures.size(), tokenCount, width);
                Tensor mask = context.tensor(everyToken, pictures.size(), tokenCount)) {
            infer(pixels, tokens);
            return Ops.pool(tokens, mask, Normalize.over(-1));
        }
    }

    /**
     * ONNX Runtime keeps raw addresses, and a run after a mapping has closed can crash the JVM. So its tensors are
     * opened after the mappings, close before them, and never leave this block.
     */
    private void infer(Tensor pixels, Tensor tokens) throws OrtException {
        try (Mapping in = pixels.map(Access.READ);
                Mapping out = tokens.map(Access.WRITE);
                OnnxTensor input = borrow(in, pixels.shape());
                OnnxTensor output = borrow(out, tokens.shape())) {
            session.run(Map.of("pixels", input), Map.of("tokens", output)).close();
        }
    }

    /** The buffer is direct and in native order, so ONNX Runtime uses it where it is. */
    static OnnxTensor borrow(Mapping mapping, long[] shape) throws OrtException {
        return OnnxTensor.createTensor(
                OrtEnvironment.getEnvironment(), mapping.asByteBuffer().asFloatBuffer(), shape);
    }
}
