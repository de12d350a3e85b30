/** Picture files to Gatun tensors, and tensors to PNG. */
@SuppressWarnings("module") // The module of the qualified export is built later.
module io.gatun.imageio {
    requires transitive io.gatun;
    requires transitive java.desktop;
    requires io.gatun.bindings;
    requires static org.jspecify;

    exports io.gatun.imageio;
    exports io.gatun.internal.picture.codec to
            io.gatun.heif;

    uses io.gatun.internal.picture.codec.Codec;
}
