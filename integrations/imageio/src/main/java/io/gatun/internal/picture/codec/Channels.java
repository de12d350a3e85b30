package io.gatun.internal.picture.codec;

/** What a pixel's 8-bit levels mean, and Pillow's integer arithmetic that makes RGB of them. */
public enum Channels {
    GREY(1),
    WHITE_IS_ZERO(1),
    RGB(3),
    CMYK(4);

    /** Any further channels, such as alpha, follow these. */
    public final int count;

    Channels(int count) {
        this.count = count;
    }

    /** Keeps the top byte of a deep sample, and stretches a shallow one. */
    public static int level(int sample, int bits) {
        return bits >= 8 ? sample >>> (bits - 8) : sample * 255 / ((1 << bits) - 1);
    }

    public static int pack(int red, int green, int blue) {
        return red << 16 | green << 8 | blue;
    }

    /** Turns the samples of some pixels, which have one channel for each of {@code depths}, into levels. */
    public static void toLevels(int[] samples, int[] depths) {
        for (int channel = 0; channel < depths.length; channel++) {
            int bits = depths[channel];
            for (int at = channel; bits != 8 && at < samples.length; at += depths.length) {
                samples[at] = level(samples[at], bits);
            }
        }
    }

    /** Returns {@code 0xRRGGBB} for the pixel whose levels start at {@code at}. */
    public int rgb(int[] levels, int at) {
        return switch (this) {
            case GREY -> levels[at] * 0x010101;
            case WHITE_IS_ZERO -> (255 - levels[at]) * 0x010101;
            case RGB -> pack(levels[at], levels[at + 1], levels[at + 2]);
            case CMYK -> {
                int light = 255 - levels[at + 3];
                yield pack(under(levels[at], light), under(levels[at + 1], light), under(levels[at + 2], light));
            }
        };
    }

    /** An ink takes its share of the light that black leaves. */
    private static int under(int ink, int light) {
        return light - (ink * light + 127) / 255;
    }
}
