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
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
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
            "AVIF " + Codec.AVIF,
            "HEIF " + Codec.HEIF,
            "JPEG_XL \\xff\n|\0\0\0\\x0cJXL ",
            "JPEG_2000 \\xffO\\xffQ|\0\0\0\\x0cjP  ",
            "JPEG_XR II\\xbc",
            "Apple's_CgBI_form_of_PNG \\x89PNG.{8}CgBI",
            "SVG (\\xef\\xbb\\xbf)?\\s*(<[?!].*)?(<svg|<!DOCTYPE svg)",
            "HTML (\\xef\\xbb\\xbf)?\\s*(?i:<!doctype html|<html)",
            "XML (\\xef\\xbb\\xbf)?<\\?xml",
            "PDF %PDF",
            "PostScript %!PS|\\xc5\\xd0\\xd3\\xc6",
            "CR2 II\\*\0....CR",
            "CR3 ....ftypcrx",
            "ORF IIR[OS]|MMOR",
            "RAF FUJIFILMCCD-RAW",
            "RW2 IIU\0",
            "MP4 ....ftyp",
            "Matroska_or_WebM \\x1aE\\xdf\\xa3",
            "AVI RIFF....AVI ",
            "PSD 8BPS",
            "XCF gimp xcf",
            "ICO \0\0\1\0",
            "Netpbm P[1-7Ff]\\s",
            "QOI qoif",
            "DDS DDS ",
            "OpenEXR v/1\1",
            "Radiance_HDR #\\?(RADIANCE|RGBE)",
            "DICOM .{128}DICM",
            "gzip \\x1f\\x8b",
            "ZIP PK\3\4");

    private Codecs() {}

    /** Takes a file's start, with a character for each byte. */
    static Codec of(String start, Set<String> allowed) throws IOException {
        Codec known = null;
        for (int i = 0; i < ALL.size() && known == null; i++) {
            known = ALL.get(i).recognises(start) ? ALL.get(i) : null;
        }
        if (known != null && isAmong(known.name, allowed)) {
            return known;
        }
        if (start.isEmpty()) {
            throw new IOException("the file is empty");
        }
        String found = known == null ? nameOf(start) : known.name;
        if (known == null && List.of("HEIF", "AVIF").contains(found) && isAmong(found, allowed)) {
            throw new IOException("the format is " + found + ", which needs the dependency io.gatun:gatun-heif");
        }
        List<String> names = ALL.stream()
                .map(codec -> codec.name)
                .filter(name -> isAmong(name, allowed))
                .toList();
        String expected = String.join(", ", names.isEmpty() ? new TreeSet<>(allowed) : names);
        throw new IOException("the format is " + found + "; expected " + expected.replaceFirst(", (\\w+)$", " or $1"));
    }

    private static boolean isAmong(String name, Set<String> allowed) {
        return allowed.isEmpty() || allowed.contains(name.toUpperCase(Locale.ROOT));
    }

    private static String nameOf(String start) {
        return OTHERS.stream()
                .map(other -> other.split(" ", 2))
                .filter(other -> start.matches("(?s)(" + other[1] + ").*"))
                .map(other -> other[0].replace('_', ' '))
                .findFirst()
                .orElse("unknown");
    }
}
