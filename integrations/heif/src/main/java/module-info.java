/** Lets {@code io.gatun.imageio} read HEIC and AVIF, through the system's libheif. It has no API. */
module io.gatun.heif {
    requires transitive io.gatun.imageio;
    requires io.gatun.bindings;
    requires static org.jspecify;

    provides io.gatun.internal.picture.codec.Codec with
            io.gatun.internal.heif.HeifReader.Avif,
            io.gatun.internal.heif.HeifReader.Heif;
}
