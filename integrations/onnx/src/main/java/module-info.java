/** Runs ONNX models on Gatun tensors, and on photos. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // ONNX Runtime has no descriptor.
module io.gatun.onnx {
    requires transitive io.gatun.huggingface;
    requires transitive com.microsoft.onnxruntime;
    requires io.gatun.bindings;
    requires static org.jspecify;

    exports io.gatun.onnx;
}
