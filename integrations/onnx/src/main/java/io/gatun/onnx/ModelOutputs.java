package io.gatun.onnx;

import io.gatun.Tensor;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** The tensors that one run of a model gave. They need neither the model nor its inputs. Closing this closes them all. */
public final class ModelOutputs implements AutoCloseable {
    final Map<String, Tensor> tensors = new LinkedHashMap<>();

    ModelOutputs() {}

    /**
     * {@return one output, which lasts until this is closed}
     *
     * @param name the model's name for it
     * @throws IllegalArgumentException if the run gave none of that name
     */
    public Tensor get(String name) {
        Tensor tensor = tensors.get(name);
        if (tensor == null) {
            throw new IllegalArgumentException("there is no output " + name + "; the run gave " + tensors.keySet());
        }
        return tensor;
    }

    /** {@return all the outputs, by name} */
    public Map<String, Tensor> asMap() {
        return Collections.unmodifiableMap(tensors);
    }

    @Override
    public void close() {
        tensors.values().forEach(Tensor::close);
    }

    @Override
    public String toString() {
        return tensors.toString();
    }
}
