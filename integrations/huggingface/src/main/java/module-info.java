/** A Hugging Face model's {@code preprocessor_config.json} as a Gatun recipe. */
@SuppressWarnings("module") // io.gatun.onnx is compiled later
module io.gatun.huggingface {
    requires transitive io.gatun.imageio;
    requires tools.jackson.jr.ob;
    requires static org.jspecify;

    exports io.gatun.huggingface;
    exports io.gatun.internal.json to
            io.gatun.onnx;
}
