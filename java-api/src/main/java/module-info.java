/** The tensor work around a model, on any OpenCL device. */
@SuppressWarnings("module") // The module of the qualified export is built later.
module io.gatun {
    requires io.gatun.bindings;
    requires static jdk.jfr;
    requires static org.jspecify;

    exports io.gatun;
    exports io.gatun.ops;
    exports io.gatun.internal.region to
            io.gatun.imageio;
}
