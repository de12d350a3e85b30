package io.gatun.imageio;

import com.drew.metadata.Metadata;
import com.drew.metadata.adobe.AdobeJpegDirectory;
import com.drew.metadata.jfif.JfifDirectory;
import com.drew.metadata.jpeg.JpegComponent;
import com.drew.metadata.jpeg.JpegDirectory;

/** What a pixel's 8-bit samples mean, and the integer arithmetic that makes RGB of them. */
enum Channels {
    GREY,
    RGB,
    YCBCR,
    CMYK,
    /** A JPEG file's CMYK, in which 255 is no ink. */
    INVERTED_CMYK,
    YCCK;

    /** Decides by the markers, in the order that JPEG decoders have settled on. */
    static Channels ofJpeg(int bands, Metadata metadata) {
        AdobeJpegDirectory adobe = metadata.getFirstDirectoryOfType(AdobeJpegDirectory.class);
        Integer transform = adobe == null ? null : adobe.getInteger(AdobeJpegDirectory.TAG_COLOR_TRANSFORM);
        if (bands < 3) {
            return GREY;
        }
        if (bands > 3) {
            return transform == null || transform == 0 ? INVERTED_CMYK : YCCK;
        }
        if (metadata.containsDirectoryOfType(JfifDirectory.class)) {
            return YCBCR;
        }
        if (transform != null) {
            return transform == 0 ? RGB : YCBCR;
        }
        JpegDirectory frame = metadata.getFirstDirectoryOfType(JpegDirectory.class);
        JpegComponent first = frame == null ? null : frame.getComponent(0);
        return first != null && first.getComponentId() == 'R' ? RGB : YCBCR;
    }

    /** Returns {@code 0xRRGGBB} for the pixel whose samples start at {@code at}. */
    int rgb(int[] samples, int at) {
        return switch (this) {
            case GREY -> samples[at] * 0x010101;
            case RGB -> pack(samples[at], samples[at + 1], samples[at + 2]);
            case YCBCR -> fromYCbCr(samples[at], samples[at + 1] - 128, samples[at + 2] - 128);
            case CMYK -> fromInks(RGB.rgb(samples, at), 255 - samples[at + 3]);
            case INVERTED_CMYK -> fromInks(~RGB.rgb(samples, at), samples[at + 3]);
            case YCCK -> fromInks(YCBCR.rgb(samples, at), samples[at + 3]);
        };
    }

    /** JFIF's matrix, with 16 fractional bits. */
    private static int fromYCbCr(int y, int cb, int cr) {
        int rounded = (y << 16) + (1 << 15);
        return pack(
                Math.clamp((rounded + 91_881L * cr) >> 16, 0, 255),
                Math.clamp((rounded - 22_554L * cb - 46_802L * cr) >> 16, 0, 255),
                Math.clamp((rounded + 116_130L * cb) >> 16, 0, 255));
    }

    /** Each ink, packed as {@code 0xCCMMYY}, takes its share of the light that black leaves. */
    private static int fromInks(int inks, int light) {
        return pack(under(inks >> 16 & 255, light), under(inks >> 8 & 255, light), under(inks & 255, light));
    }

    private static int under(int ink, int light) {
        return light - (ink * light + 127) / 255;
    }

    private static int pack(int red, int green, int blue) {
        return red << 16 | green << 8 | blue;
    }
}
