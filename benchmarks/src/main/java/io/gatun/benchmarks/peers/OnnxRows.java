package io.gatun.benchmarks.peers;

import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import io.gatun.benchmarks.measure.Samples;
import io.gatun.benchmarks.measure.Threads;
import io.gatun.benchmarks.work.Operand;
import io.gatun.benchmarks.work.Work;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows in ONNX Runtime, with inputs read in place and pinned outputs. */
final class OnnxRows {
    private final OrtEnvironment environment = OrtEnvironment.getEnvironment();
    private final Work work;
    private @Nullable OrtSession session;

    OnnxRows(Work work) {
        this.work = work;
    }

    Runnable bind(HostOperands operands) {
        try {
            Map<String, OnnxTensor> inputs = new HashMap<>();
            inputs.put(OnnxModels.X, tensor(operands.x(), work.inputs().getFirst()));
            if (work.inputs().size() > 1) {
                inputs.put(
                        OnnxModels.SECOND,
                        tensor(operands.second(), work.inputs().getLast()));
            }
            OnnxTensor out = tensor(operands.out(), work.output());
            if (session == null) {
                session = fastestSession(inputs, out);
            }
            return call(session, inputs, out);
        } catch (OrtException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private OrtSession fastestSession(Map<String, OnnxTensor> inputs, OnnxTensor out) throws OrtException {
        Map<OrtSession, Double> millis = new HashMap<>();
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
            options.setIntraOpNumThreads(Threads.ALL.count());
            for (byte[] model : OnnxModels.candidates(work)) {
                OrtSession candidate = environment.createSession(model, options);
                Runnable call = call(candidate, inputs, out);
                millis.put(candidate, Samples.median(5, () -> Samples.millis(call)));
            }
        }
        OrtSession fastest =
                Collections.min(millis.entrySet(), Map.Entry.comparingByValue()).getKey();
        millis.remove(fastest);
        for (OrtSession slower : millis.keySet()) {
            slower.close();
        }
        return fastest;
    }

    private static Runnable call(OrtSession session, Map<String, OnnxTensor> inputs, OnnxTensor out) {
        Map<String, OnnxTensor> pinned =
                Map.of(session.getOutputNames().iterator().next(), out);
        return () -> {
            try {
                session.run(inputs, pinned).close();
            } catch (OrtException failure) {
                throw new IllegalStateException(failure);
            }
        };
    }

    private OnnxTensor tensor(MemorySegment memory, Operand operand) throws OrtException {
        return OnnxTensor.createTensor(
                environment, memory.asByteBuffer().order(ByteOrder.nativeOrder()), operand.shape(), type(operand));
    }

    static OnnxJavaType type(Operand operand) {
        return switch (operand.dtype()) {
            case F16 -> OnnxJavaType.FLOAT16;
            case F32 -> OnnxJavaType.FLOAT;
            case F64 -> OnnxJavaType.DOUBLE;
            case U8 -> OnnxJavaType.UINT8;
            case I32 -> OnnxJavaType.INT32;
            case I64 -> OnnxJavaType.INT64;
        };
    }
}
