/** Picture files to Gatun tensors, and tensors to PNG. */
module io.gatun.imageio {
    requires transitive io.gatun;
    requires transitive java.desktop;
    requires io.gatun.bindings;
    requires static org.jspecify;

    exports io.gatun.imageio;

    uses io.gatun.internal.picture.codec.Codec;
}
