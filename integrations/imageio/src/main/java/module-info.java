/** Picture files to Gatun tensors, and tensors to PNG. */
module io.gatun.imageio {
    requires transitive io.gatun;
    requires transitive java.desktop;
    requires com.drew.metadata;
    requires com.twelvemonkeys.imageio.core;
    requires com.twelvemonkeys.imageio.jpeg;
    requires com.twelvemonkeys.imageio.webp;
    requires static org.jspecify;

    exports io.gatun.imageio;
}
