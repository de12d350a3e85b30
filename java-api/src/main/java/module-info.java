/** The tensor work around a model, on any OpenCL device. */
@SuppressWarnings("module") // The module of the qualified exports is built later.
module io.gatun {
    requires io.gatun.bindings;
    requires static jdk.jfr;
    requires static org.jspecify;

    exports io.gatun;
    exports io.gatun.ops;
    exports io.gatun.internal.geometry to
            io.gatun.imageio;
    exports io.gatun.internal.memory to
            io.gatun.imageio;
    exports io.gatun.internal.op.elementwise to
            io.gatun.imageio;
    exports io.gatun.internal.op.jpeg to
            io.gatun.imageio;
    exports io.gatun.internal.op.preprocess to
            io.gatun.imageio;
    exports io.gatun.internal.plan to
            io.gatun.imageio;
    exports io.gatun.internal.runtime to
            io.gatun.imageio;
}
