package io.gatun.huggingface;

import io.gatun.Tensor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The tensors that a processor makes of some pictures, under transformers' names. Closing it closes them all. */
public final class ModelInputs implements AutoCloseable {
    private final Map<String, Tensor> tensors = new LinkedHashMap<>();
    private final List<Tensor> owned = new ArrayList<>();

    /** Takes the recipe's result, of which a tensor may be a view. */
    ModelInputs(Tensor flat) {
        owned.add(flat);
    }

    void put(String name, Tensor tensor) {
        owned.add(tensor);
        tensors.put(name, tensor);
    }

    /**
     * {@return one tensor, which lasts until this is closed}
     *
     * @param name such as {@code pixel_values}
     * @throws IllegalArgumentException if the processor gives none of that name
     */
    public Tensor get(String name) {
        Tensor tensor = tensors.get(name);
        if (tensor == null) {
            throw new IllegalArgumentException("there is no " + name + "; the processor gives " + tensors.keySet());
        }
        return tensor;
    }

    /** {@return all the tensors by name, with {@code pixel_values} first} */
    public Map<String, Tensor> asMap() {
        return Collections.unmodifiableMap(tensors);
    }

    @Override
    public void close() {
        owned.forEach(Tensor::close);
    }

    @Override
    public String toString() {
        return tensors.toString();
    }
}
