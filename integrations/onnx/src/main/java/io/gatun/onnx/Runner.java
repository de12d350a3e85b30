package io.gatun.onnx;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.TensorScope;
import io.gatun.huggingface.ImageProcessor;
import io.gatun.huggingface.ModelInputs;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Preprocess.Size;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a model on photos, a batch at a time, and hands on each photo's answer. */
final class Runner {
    private static final String PIXELS = "pixel_values";
    private static final String MASK = "pixel_mask";
    private static final Set<String> TEXT = Set.of("input_ids", "attention_mask", "position_ids");

    /** Reads one photo's answer. Each output that it asks for has a first axis of 1. */
    interface Reader<T> {
        T read(Function<String, Tensor> outputs, Size photo);
    }

    final Preprocess recipe;
    private final Context context;
    private final Model model;
    private final @Nullable ImageProcessor processor;
    private final String pixels;

    /** Above 0 where the model takes no other number of photos. */
    private final long fixedBatch;

    private final int batchSize;

    Runner(Context context, Model model, Preprocess given, @Nullable ImageProcessor processor, int wantedBatch) {
        this.context = context;
        this.model = model;
        this.processor = processor;
        pixels = model.inputs().size() == 1 ? model.inputs().keySet().iterator().next() : PIXELS;
        Port port = model.inputs().get(pixels);
        if (port == null || (port.dtype() != DType.F32 && port.dtype() != DType.F16 && port.dtype() != DType.U8)) {
            throw new IllegalArgumentException(
                    "the model takes " + model.inputs() + "; expected " + PIXELS + ", or one input of pixels");
        }
        // Levels are no stand-in for normalised values.
        recipe = port.dtype() == DType.F16 ? given.dtype(DType.F16) : given;
        fixedBatch = port.shape().length == 0 ? -1 : port.shape()[0];
        // Padding to a batch's largest would make a photo's answer depend on its neighbours.
        boolean alone =
                !recipe.hasFixedShape() || model.inputs().keySet().stream().anyMatch(this::comesFromProcessor);
        batchSize = alone ? 1 : fixedBatch > 0 ? Math.toIntExact(fixedBatch) : wantedBatch;
    }

    <T> void run(Photos photos, Set<String> outputs, Reader<T> reader, Receiver<T> receiver) throws IOException {
        for (String name : model.inputs().keySet()) {
            boolean isUnusedText = TEXT.contains(name) && outputs.equals(Set.of(Meaning.IMAGE_EMBEDS));
            if (!name.equals(pixels) && !name.equals(MASK) && !comesFromProcessor(name) && !isUnusedText) {
                throw new IllegalArgumentException(
                        "the model also takes " + name + ", which no photo gives: run it with Model");
            }
        }
        photos.inBatches(context, recipe, processor, batchSize, batch -> {
            List<T> answers = batch.indices().isEmpty() ? List.of() : answers(batch, outputs, reader);
            SortedMap<Integer, IOException> failures = new TreeMap<>(batch.failures());
            for (int i = 0; i <= answers.size(); i++) {
                int index = i < answers.size() ? batch.indices().get(i) : Integer.MAX_VALUE;
                while (!failures.isEmpty() && failures.firstKey() < index) {
                    Map.Entry<Integer, IOException> failure = failures.pollFirstEntry();
                    receiver.failed(failure.getKey(), failure.getValue());
                }
                if (i < answers.size()) {
                    receiver.accept(index, answers.get(i));
                }
            }
        });
    }

    private boolean comesFromProcessor(String name) {
        return processor != null
                && !name.equals(pixels)
                && processor.inputNames().contains(name);
    }

    private <T> List<T> answers(Photos.Batch batch, Set<String> wanted, Reader<T> reader) {
        try (TensorScope _ = TensorScope.open();
                ModelOutputs outputs = model.run(inputs(batch), wanted)) {
            long rows = Math.max(batch.sizes().size(), fixedBatch);
            outputs.asMap().forEach((name, output) -> {
                if (output.rank() == 0 || output.size(0) != rows) {
                    throw new IllegalArgumentException("the model's " + name + " is " + output
                            + "; expected a row for each of " + rows + " photos");
                }
            });
            List<T> answers = new ArrayList<>();
            for (Size photo : batch.sizes()) {
                int row = answers.size();
                answers.add(reader.read(name -> outputs.get(name).slice(0, row, row + 1L), photo));
            }
            return answers;
        }
    }

    /** What it makes belongs to the caller's scope. */
    private Map<String, Tensor> inputs(Photos.Batch batch) {
        Map<String, Tensor> made = new HashMap<>(Map.of(PIXELS, batch.pixels()));
        if (processor != null) {
            ModelInputs all = processor.complete(batch.pixels(), batch.sizes());
            made.putAll(all.asMap());
        }
        Tensor frames = filledUp(made.getOrDefault(PIXELS, batch.pixels()));
        Map<String, Tensor> inputs = new HashMap<>();
        model.inputs().forEach((name, port) -> {
            Tensor given = name.equals(pixels) ? frames : made.get(name);
            long[] shape = port.shape();
            // A photo that runs alone has no padding, and transformers.js declares a mask of its own small size.
            if (name.equals(MASK) && shape.length == 3 && (given == null || shape[1] > 0)) {
                given = ones(port, frames.size(0), frames.size(2), frames.size(3));
            }
            inputs.put(name, given == null ? ones(port, 1, 1) : as(given, port.dtype()));
        });
        return inputs;
    }

    private Tensor filledUp(Tensor frames) {
        if (frames.size(0) >= fixedBatch || !recipe.hasFixedShape()) {
            return frames;
        }
        long[] shape = frames.shape();
        shape[0] = fixedBatch;
        Tensor whole = context.allocate(frames.dtype(), shape);
        Ops.copyInto(frames, whole.slice(0, 0, frames.size(0)));
        return whole;
    }

    /** Takes the sizes of the axes that the model leaves open. */
    private Tensor ones(Port port, long... sizes) {
        long[] shape = port.shape();
        Arrays.setAll(sizes, axis -> axis < shape.length && shape[axis] > 0 ? shape[axis] : sizes[axis]);
        long[] ones = new long[Math.toIntExact(Arrays.stream(sizes).reduce(1, Math::multiplyExact))];
        Arrays.fill(ones, 1);
        return as(context.tensor(ones, sizes), port.dtype());
    }

    /** Exporters give masks and sizes any type. */
    private Tensor as(Tensor tensor, DType type) {
        if (tensor.dtype() != DType.I64 || type == DType.I64) {
            return tensor;
        }
        int[] numbers =
                Arrays.stream(tensor.toLongArray()).mapToInt(Math::toIntExact).toArray();
        float[] reals = new float[numbers.length];
        for (int i = 0; i < reals.length; i++) {
            reals[i] = numbers[i];
        }
        return type == DType.I32
                ? context.tensor(numbers, tensor.shape())
                : Ops.convert(context.tensor(reals, tensor.shape()), type);
    }
}
