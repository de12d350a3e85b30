/** The tensor work around a model, on any OpenCL device. */
module io.gatun {
    requires io.gatun.bindings;
    requires static jdk.jfr;
    requires static org.jspecify;

    exports io.gatun;
    exports io.gatun.ops;
}
