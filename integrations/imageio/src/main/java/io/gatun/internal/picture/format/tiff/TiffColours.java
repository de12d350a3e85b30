package io.gatun.internal.picture.format.tiff;

import io.gatun.bindings.decoders.decoders_h;
import io.gatun.internal.picture.codec.Backdrop;
import io.gatun.internal.picture.codec.Channels;
import io.gatun.internal.picture.codec.RowPainter;
import io.gatun.internal.picture.codec.Samples;
import io.gatun.internal.picture.codec.Samples.Alpha;
import io.gatun.internal.picture.codec.TiffDirectory;
import io.gatun.internal.picture.codec.TiffDirectory.Tag;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a TIFF file's samples mean. Kinds that have no one right rendering in 8-bit RGB are refused by name. */
final class TiffColours {
    // The photometric interpretations.
    private static final int WHITE_IS_ZERO = 0;
    private static final int GREY = 1;
    static final int RGB = 2;
    private static final int PALETTE = 3;
    private static final int INKS = 5;
    private static final int YCBCR = 6;

    private static final int MAX_CHANNELS = 64;

    /** The bits of each channel. */
    final int[] depths;

    /** Null unless the rows are stored as YCbCr. */
    final @Nullable YCbCrBlocks blocks;

    private final @Nullable TiffYCbCr yCbCr;
    private final int photometric;
    private final Channels channels;
    private final boolean premultiplied;
    private final Alpha alpha;
    private final int[] palette;

    TiffColours(TiffDirectory tags, boolean jpeg) throws IOException {
        long count = tags.number(Tag.SAMPLES_PER_PIXEL, 1);
        long guess = tags.count(Tag.COLOUR_MAP) > 0 ? PALETTE : count >= 3 ? RGB : WHITE_IS_ZERO;
        photometric = (int) tags.number(Tag.PHOTOMETRIC, guess);
        channels = switch (photometric) {
            case WHITE_IS_ZERO -> Channels.WHITE_IS_ZERO;
            case GREY, PALETTE -> Channels.GREY;
            case RGB -> Channels.RGB;
            case INKS -> Channels.CMYK;
            case YCBCR -> count == 1 ? Channels.GREY : Channels.RGB;
            case 4 -> throw unsupported("a transparency mask");
            case 8, 9, 10 -> throw unsupported("Lab colour");
            case 32803, 34892 -> throw unsupported("a camera's raw data");
            case 32844, 32845 -> throw unsupported("LogLuv colour");
            default -> throw unsupported("the photometric interpretation " + photometric);
        };
        if (photometric == INKS && tags.number(Tag.INK_SET, 1) != 1) {
            throw unsupported("a set of inks other than CMYK");
        }
        if (count < channels.count || count > MAX_CHANNELS) {
            throw unsupported("the photometric interpretation " + photometric + " with " + count + " samples a pixel");
        }
        depths = new int[(int) count];
        for (int i = 0; i < depths.length; i++) {
            depths[i] = depth(tags, i);
        }
        blocks = photometric == YCBCR && count > 1 && !jpeg ? new YCbCrBlocks(tags, depths) : null;
        yCbCr = blocks == null ? null : new TiffYCbCr(tags);
        premultiplied = count > channels.count && tags.number(Tag.EXTRA_SAMPLES, 0) == 1;
        // As in Pillow, a fourth sample of RGB that no tag explains is alpha.
        boolean straight =
                count > channels.count && tags.number(Tag.EXTRA_SAMPLES, channels == Channels.RGB ? 2 : 0) == 2;
        alpha = premultiplied ? Alpha.PREMULTIPLIED : straight ? Alpha.STRAIGHT : Alpha.NONE;
        palette = photometric == PALETTE ? palette(tags, 1 << depths[0]) : new int[0];
    }

    static IOException unsupported(String feature) {
        return new IOException(feature + " is not supported");
    }

    private int depth(TiffDirectory tags, int channel) throws IOException {
        int deepest = photometric == PALETTE ? 16 : 32;
        long bits = ofChannel(tags, Tag.BITS_PER_SAMPLE, channel);
        long format = ofChannel(tags, Tag.SAMPLE_FORMAT, channel);
        // Pillow shows signed bytes of grey as if they had no sign.
        if (format != 1 && format != 4 && !(format == 2 && bits == 8 && photometric == GREY)) {
            throw unsupported(
                    "the " + (format == 2 ? "signed" : format == 3 ? "floating-point" : "complex") + " sample format");
        }
        if (bits < 1 || bits > deepest) {
            throw unsupported("a depth of " + bits + " bits a sample");
        }
        return (int) bits;
    }

    /** One value may stand for every channel. */
    private static long ofChannel(TiffDirectory tags, Tag tag, int channel) throws IOException {
        return channel < tags.count(tag) ? tags.numberAt(tag, channel) : tags.number(tag, 1);
    }

    /** The file has all the reds, then the greens, then the blues, in 16 bits. */
    private static int[] palette(TiffDirectory tags, int size) throws IOException {
        int[] colours = new int[size];
        long stored = Math.max(tags.count(Tag.COLOUR_MAP) / 3, 1);
        long anyBits = 0;
        for (int i = 0; i < Math.min(size, stored); i++) {
            for (int channel = 0; channel < 3; channel++) {
                long value = tags.numberAt(Tag.COLOUR_MAP, channel * stored + i);
                colours[i] = colours[i] << 8 | (int) (value >> 8 & 255);
                anyBits |= value;
            }
        }
        if (anyBits > 0 && anyBits < 256) {
            throw unsupported("a palette of 8-bit values");
        }
        return colours;
    }

    int planesUsed() {
        return channels.count + (premultiplied ? 1 : 0);
    }

    /** Returns null unless whole pixels, one after another, can be painted without {@link Samples}. */
    @Nullable
    RowPainter painter(int width, Backdrop backdrop) {
        if (depths.length == 1 && depths[0] <= 8 && Integer.bitCount(depths[0]) == 1) {
            return RowPainter.ofIndices(
                    width,
                    depths[0],
                    photometric == PALETTE ? palette : RowPainter.greys(channels, depths[0]),
                    backdrop);
        }
        return photometric == RGB && !premultiplied && hasOnlyBytes()
                ? RowPainter.ofRgb(width, depths.length, alpha != Alpha.NONE)
                : null;
    }

    boolean hasOnlyBytes() {
        return Arrays.stream(depths).allMatch(depth -> depth == 8);
    }

    IntUnaryOperator of(Samples row) {
        TiffYCbCr conversion = yCbCr;
        if (conversion != null) {
            return x -> conversion.rgb(row.value(3 * x), row.value(3 * x + 1), row.value(3 * x + 2));
        }
        return photometric == PALETTE ? row.colours(palette, alpha) : row.colours(channels, alpha);
    }

    /** Refuses the kinds of sample that the JPEG decoder would misread. */
    void requireJpegKind() throws IOException {
        if (premultiplied || photometric == PALETTE || photometric == WHITE_IS_ZERO) {
            throw unsupported("JPEG compression with "
                    + (premultiplied ? "premultiplied alpha" : photometric == PALETTE ? "a palette" : "white as zero"));
        }
        if (depths.length > (channels == Channels.GREY ? 2 : photometric == YCBCR ? 3 : 4)) {
            throw unsupported("JPEG compression with " + Arrays.toString(depths) + " bits a pixel");
        }
    }

    /** Returns what to tell the JPEG decoder. */
    int inJpeg() {
        if (channels == Channels.CMYK) {
            return decoders_h.GATUN_JPEG_CMYK();
        }
        return photometric == YCBCR && channels == Channels.RGB
                ? decoders_h.GATUN_JPEG_YCBCR()
                : alpha == Alpha.NONE ? decoders_h.GATUN_JPEG_GREY_OR_RGB() : decoders_h.GATUN_JPEG_WITH_ALPHA();
    }
}
