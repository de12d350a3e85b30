package io.gatun.benchmarks.peers;

import io.gatun.benchmarks.measure.Jmh;
import io.gatun.benchmarks.measure.Threads;
import io.gatun.benchmarks.work.Row;
import io.gatun.benchmarks.work.Work;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;

/** The peers that run in a JVM. Their classes load only in the fork that times them. */
public enum HostPeer implements Peer {
    ONNX_RUNTIME("ONNX Runtime", "ai/onnxruntime/OrtSession.class"),
    OPENCV("OpenCV", "org/opencv/core/Core.class"),
    VECTOR_API("Vector API", "");

    private final String title;
    private final String classFile;

    HostPeer(String title, String classFile) {
        this.title = title;
        this.classFile = classFile;
    }

    @Override
    public String title() {
        return title;
    }

    @Override
    public boolean offers(Row row) {
        return switch (row) {
            case NORMALIZE_ROWS_F16, NORMALIZE_CHANNELS, NORMALIZE_CHANNELS_1, NORMALIZE_CHANNELS_64, POOL ->
                this != OPENCV;
            case SEARCH -> this == VECTOR_API;
            case SEARCH_F16, SEARCH_8, SEARCH_64, SEARCH_256, RESIZE_ARGMAX -> false;
            default -> !row.isOfFrames() && (!row.isPreprocess() || this == ONNX_RUNTIME);
        };
    }

    @Override
    public Optional<String> missing() {
        if (this == VECTOR_API) {
            return Jmh.missingVectorApi();
        }
        if (this == ONNX_RUNTIME && !"1".equals(System.getenv("ORT_DISABLE_TELEMETRY"))) {
            return Optional.of("it would send telemetry; set ORT_DISABLE_TELEMETRY=1");
        }
        return ClassLoader.getSystemResource(classFile) == null
                ? Optional.of("its jar is not on the class path")
                : Optional.empty();
    }

    @Override
    public OptionalDouble millis(Row row) {
        ChainedOptionsBuilder options = Jmh.options(PeerBenchmark.class, "call", 1000, 1000)
                .param("peer", name())
                .param("row", row.name());
        String threads = Threads.of(row).jvmOption();
        return OptionalDouble.of(Jmh.median(
                this == VECTOR_API ? Jmh.forked(options, threads, Jmh.VECTOR_API) : Jmh.forked(options, threads)));
    }

    /** Turns each set of operands into a call. */
    Function<HostOperands, Runnable> open(Work work) {
        return switch (this) {
            case ONNX_RUNTIME -> new OnnxRows(work)::bind;
            case OPENCV -> new OpenCvRows(work)::bind;
            case VECTOR_API -> new VectorRows(work, work.bytes() < 1 << 20 ? Threads.ONE : Threads.ALL)::bind;
        };
    }
}
