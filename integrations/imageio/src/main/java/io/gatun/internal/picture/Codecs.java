package io.gatun.internal.picture;

import io.gatun.internal.picture.codec.Codec;
import io.gatun.internal.picture.format.bmp.BmpReader;
import io.gatun.internal.picture.format.gif.GifReader;
import io.gatun.internal.picture.format.jpeg.JpegReader;
import io.gatun.internal.picture.format.png.PngReader;
import io.gatun.internal.picture.format.tiff.TiffReader;
import io.gatun.internal.picture.format.webp.WebPReader;
import java.io.IOException;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** The formats, in the order in which they are tried: this module's, and then those that others provide. */
final class Codecs {
    private static final List<Codec> ALL = Stream.concat(
                    Stream.of(
                            JpegReader.CODEC,
                            PngReader.CODEC,
                            WebPReader.CODEC,
                            GifReader.CODEC,
                            BmpReader.CODEC,
                            TiffReader.CODEC),
                    ServiceLoader.load(Codec.class, Codec.class.getClassLoader()).stream()
                            .map(ServiceLoader.Provider::get))
            .toList();

    /** The name and the signature of each format that a refusal names. */
    private static final List<String> OTHERS = List.of(
            "AVIF ....ftypavi[fs]",
            "HEIF ....ftyp(he[iv][cxms]|m[is]f1)",
            "CR2 II\\*\0....CR",
            "CR3 ....ftypcrx",
            "MP4 ....ftyp",
            "PSD 8BPS",
            "ICO \0\0\1\0",
            "PDF %PDF",
            "ZIP PK\3\4");

    private Codecs() {}

    /** Takes a file's start, with a character for each byte. */
    static Codec of(String start) throws IOException {
        for (Codec codec : ALL) {
            if (codec.recognises(start)) {
                return codec;
            }
        }
        String found = OTHERS.stream()
                .map(other -> other.split(" ", 2))
                .filter(other -> start.matches("(?s)(" + other[1] + ").*"))
                .map(other -> other[0])
                .findFirst()
                .orElse("unknown");
        List<String> names = ALL.stream().map(codec -> codec.name).toList();
        throw new IOException(
                start.isEmpty()
                        ? "the file is empty"
                        : "the format is " + found + "; expected "
                                + String.join(", ", names.subList(0, names.size() - 1)) + " or " + names.getLast());
    }
}
