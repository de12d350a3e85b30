package io.gatun.onnx;

import ai.onnxruntime.NodeInfo;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import io.gatun.Access;
import io.gatun.Context;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.bindings.loader.NativeEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/**
 * An ONNX model that runs on Gatun tensors. No address leaves it, so no misuse reads freed memory. Any number of threads
 * may run it at once, and closing it waits for them. It turns ONNX Runtime's telemetry off, unless that has already started.
 */
public final class Model implements AutoCloseable {
    /** Changes ONNX Runtime's options, for example to use a GPU or fewer threads. */
    public interface Options {
        /**
         * Changes the options, which are closed with the model.
         *
         * @param session those of the model's session
         * @throws OrtException if ONNX Runtime refuses one
         */
        void configure(OrtSession.SessionOptions session) throws OrtException;
    }

    private static @Nullable OrtEnvironment sharedEnvironment;

    private final Context context;
    private final Path file;
    private final OrtEnvironment environment;
    private final OrtSession.SessionOptions options;
    private final OrtSession session;
    private final Map<String, Port> inputs;
    private final Map<String, Port> outputs;
    private final Map<String, String> metadata;
    private final ReentrantReadWriteLock running = new ReentrantReadWriteLock();
    private boolean closed;

    /** Exporters often give an output's axis the name of an input's that it does not equal. */
    private volatile boolean shapesHold = true;

    private Model(Context context, Path file, OrtSession.SessionOptions options) throws OrtException {
        this.context = Objects.requireNonNull(context, "context");
        this.file = file;
        this.options = options;
        environment = environment();
        session = environment.createSession(file.toString(), options);
        inputs = ports(session.getInputInfo());
        outputs = ports(session.getOutputInfo());
        metadata = Map.copyOf(session.getMetadata().getCustomMetadata());
    }

    /**
     * {@return a model that runs on the CPU} The caller closes it.
     *
     * @param context the context that is to own the outputs
     * @param file an ONNX file
     * @throws IOException if ONNX Runtime cannot load it
     */
    public static Model load(Context context, Path file) throws IOException {
        return load(context, file, _ -> {});
    }

    /**
     * {@return a model with other session options} The caller closes it.
     *
     * @param context the context that is to own the outputs
     * @param file an ONNX file
     * @param options such as {@code session -> session.addCUDA()}
     * @throws IOException if ONNX Runtime cannot load it, or refuses an option
     */
    public static Model load(Context context, Path file, Options options) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new NoSuchFileException(file.toString(), null, "expected an ONNX file");
        }
        OrtSession.SessionOptions session = null;
        try {
            var _ = environment();
            session = new OrtSession.SessionOptions();
            // Threads that spin on after a run would take the cores that decode the next photos.
            session.addConfigEntry("session.force_spinning_stop", "1");
            // Its own count is the machine's, whatever a container or taskset allows.
            session.setIntraOpNumThreads(Runtime.getRuntime().availableProcessors());
            options.configure(session);
            Model model = new Model(context, file, session);
            session = null;
            return model;
        } catch (OrtException e) {
            throw new IOException("ONNX Runtime cannot load " + file + ": " + e.getMessage(), e);
        } finally {
            if (session != null) {
                session.close();
            }
        }
    }

    /** {@return the model's inputs by name, in its order} */
    public Map<String, Port> inputs() {
        return inputs;
    }

    /** {@return the model's outputs by name, in its order} */
    public Map<String, Port> outputs() {
        return outputs;
    }

    /** {@return the properties that the file's exporter stored in it} */
    public Map<String, String> metadata() {
        return metadata;
    }

    /**
     * {@return all of the model's outputs} The caller closes them.
     *
     * @param tensors one for each input, by name
     * @throws IllegalArgumentException naming an input that is missing, unknown, or of the wrong type or shape
     * @throws ModelException if ONNX Runtime fails
     */
    public ModelOutputs run(Map<String, Tensor> tensors) {
        return run(tensors, outputs.keySet());
    }

    /**
     * {@return some of the model's outputs} The caller closes them.
     *
     * @param tensors one for each input, by name
     * @param wanted the names of one or more outputs
     */
    public ModelOutputs run(Map<String, Tensor> tensors, Set<String> wanted) {
        Map<String, Tensor> given = Map.copyOf(tensors);
        if (!given.keySet().equals(inputs.keySet())) {
            throw new IllegalArgumentException("the inputs are " + given.keySet() + "; " + file + " takes " + inputs);
        }
        if (wanted.isEmpty() || !outputs.keySet().containsAll(wanted)) {
            throw new IllegalArgumentException(
                    "the outputs asked for are " + wanted + "; " + file + " gives " + outputs);
        }
        Map<String, Long> sizes = new HashMap<>();
        inputs.forEach((name, port) -> port.bind(Objects.requireNonNull(given.get(name)), sizes));
        running.readLock().lock();
        try {
            if (closed) {
                throw new IllegalStateException("the model is closed");
            }
            return runOpen(given, wanted, sizes);
        } catch (OrtException e) {
            throw new ModelException(file + " failed on " + given, e);
        } finally {
            running.readLock().unlock();
        }
    }

    private ModelOutputs runOpen(Map<String, Tensor> given, Set<String> wanted, Map<String, Long> sizes)
            throws OrtException {
        if (!shapesHold || wanted.stream().allMatch(name -> output(name).shapeFor(sizes) == null)) {
            return attempt(given, wanted, null);
        }
        try {
            return attempt(given, wanted, sizes);
        } catch (OrtException perhapsOfAShape) {
            ModelOutputs results = attempt(given, wanted, null);
            shapesHold = false;
            return results;
        }
    }

    /** With the sizes of the named axes, the model writes each output whose shape they decide straight into its tensor. */
    private ModelOutputs attempt(Map<String, Tensor> given, Set<String> wanted, @Nullable Map<String, Long> sizes)
            throws OrtException {
        ModelOutputs results = new ModelOutputs();
        boolean done = false;
        try {
            try (Loans loans = new Loans(environment);
                    OrtSession.RunOptions quiet = new OrtSession.RunOptions()) {
                quiet.setLogLevel(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
                Map<String, OnnxTensor> lent = new HashMap<>();
                for (Map.Entry<String, Port> input : inputs.entrySet()) {
                    String name = input.getKey();
                    lent.put(
                            name,
                            loans.lend(name, Objects.requireNonNull(given.get(name)), input.getValue(), Access.READ));
                }
                Map<String, OnnxTensor> pinned = new HashMap<>();
                Set<String> others = new LinkedHashSet<>(wanted);
                for (String name : wanted) {
                    Port port = output(name);
                    var _ = port.dtype();
                    long[] shape = sizes == null ? null : port.shapeFor(sizes);
                    if (shape != null) {
                        Tensor tensor = context.allocate(port.dtype(), shape);
                        results.tensors.put(name, tensor);
                        pinned.put(name, loans.lend(name, tensor, port, Access.WRITE));
                        others.remove(name);
                    }
                }
                try (OrtSession.Result result = session.run(lent, others, pinned, quiet)) {
                    for (String name : others) {
                        copy(name, (OnnxTensor) result.get(name).orElseThrow(), results);
                    }
                }
            }
            done = true;
            return results;
        } finally {
            if (!done) {
                results.close();
            }
        }
    }

    private void copy(String name, OnnxTensor from, ModelOutputs results) {
        Tensor tensor = context.allocate(output(name).dtype(), from.getInfo().getShape());
        results.tensors.put(name, tensor);
        if (tensor.elementCount() > 0) {
            try (Mapping mapping = tensor.map(Access.WRITE)) {
                mapping.asByteBuffer().put(from.getByteBuffer());
            }
        }
    }

    Port output(String name) {
        return Objects.requireNonNull(outputs.get(name));
    }

    /** Waits for the runs under way, and frees the model. A second call does nothing. */
    @Override
    public void close() {
        running.writeLock().lock();
        try {
            if (!closed) {
                closed = true;
                try (options) {
                    session.close();
                }
            }
        } catch (OrtException e) {
            throw new ModelException("cannot close " + file, e);
        } finally {
            running.writeLock().unlock();
        }
    }

    @Override
    public String toString() {
        return file + " from " + inputs + " to " + outputs;
    }

    /** Only the variable keeps the uploader from starting. Windows has none, and takes the call. */
    private static synchronized OrtEnvironment environment() throws OrtException {
        if (sharedEnvironment == null) {
            NativeEnvironment.setDefault("ORT_DISABLE_TELEMETRY", "1");
            OrtEnvironment started = OrtEnvironment.getEnvironment();
            started.setTelemetry(false);
            sharedEnvironment = started;
        }
        return sharedEnvironment;
    }

    private static Map<String, Port> ports(Map<String, NodeInfo> nodes) {
        Map<String, Port> ports = new LinkedHashMap<>();
        nodes.forEach((name, node) -> ports.put(name, new Port(node)));
        return Collections.unmodifiableMap(ports);
    }
}
