package io.gatun.onnx;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import io.gatun.Access;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.ops.Ops;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The memory that ONNX Runtime may use for one run. It holds raw addresses, so each of its tensors closes before the mapping
 * under it, and while that is open neither the tensor nor its context can be closed.
 */
final class Loans implements AutoCloseable {
    private final OrtEnvironment environment;
    private final Deque<Runnable> closers = new ArrayDeque<>();

    Loans(OrtEnvironment environment) {
        this.environment = environment;
    }

    OnnxTensor lend(String name, Tensor tensor, Port port, Access access) throws OrtException {
        if (tensor.byteSize() > Integer.MAX_VALUE - 8) {
            throw new IllegalArgumentException(
                    name + " is " + tensor + "; ONNX Runtime for Java takes less than 2 GiB");
        }
        Tensor lent = tensor;
        // Nothing would keep another thread from closing the arena of wrapped memory.
        if (!tensor.isDense() || tensor.isWrapped()) {
            lent = Ops.copy(tensor);
            closers.push(lent::close);
        }
        Mapping mapping = lent.map(access);
        closers.push(mapping::close);
        ByteBuffer bytes = lent.elementCount() == 0 ? ByteBuffer.allocateDirect(0) : mapping.asByteBuffer();
        OnnxTensor borrowed = OnnxTensor.createTensor(environment, bytes, lent.shape(), port.onnxType());
        closers.push(borrowed::close);
        return borrowed;
    }

    @Override
    public void close() {
        RuntimeException failure = null;
        while (!closers.isEmpty()) {
            try {
                closers.pop().run();
            } catch (RuntimeException e) {
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }
}
