/** The generated bindings to Gatun's host layer, and the loader of its library. */
@SuppressWarnings("module") // io.gatun is compiled later
module io.gatun.bindings {
    requires static org.jspecify;

    exports io.gatun.bindings to
            io.gatun;
    exports io.gatun.bindings.decoders to
            io.gatun.imageio;
    exports io.gatun.bindings.heif to
            io.gatun.heif;
    exports io.gatun.bindings.loader to
            io.gatun,
            io.gatun.heif,
            io.gatun.imageio,
            io.gatun.onnx;
}
