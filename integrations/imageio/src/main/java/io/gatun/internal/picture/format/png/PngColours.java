package io.gatun.internal.picture.format.png;

import io.gatun.internal.picture.codec.Backdrop;
import io.gatun.internal.picture.codec.Bytes;
import io.gatun.internal.picture.codec.Channels;
import io.gatun.internal.picture.codec.RowPainter;
import io.gatun.internal.picture.codec.Samples;
import io.gatun.internal.picture.codec.Samples.Alpha;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a PNG file's samples mean. */
final class PngColours {
    static final int INDEXED = 3;

    private final int[] depths;
    private final Alpha alpha;
    private final int[] palette;

    /** The samples of the one colour that is transparent, or none. */
    private final int[] key;

    PngColours(int type, int[] depths, ByteBuffer storedPalette, ByteBuffer transparency) throws IOException {
        this.depths = depths;
        alpha = depths.length % 2 == 0 ? Alpha.STRAIGHT : Alpha.NONE;
        if (type == INDEXED && storedPalette.limit() == 0) {
            throw new IOException("the palette is missing");
        }
        palette = type == INDEXED ? Bytes.palette(storedPalette) : new int[0];
        for (int i = 0; i < Math.min(palette.length, transparency.limit()); i++) {
            palette[i] = Backdrop.withAlpha(palette[i], transparency.get(i));
        }
        boolean keyed = type != INDEXED && alpha == Alpha.NONE && transparency.limit() >= 2 * depths.length;
        key = IntStream.range(0, keyed ? depths.length : 0)
                .map(i -> Bytes.u16(transparency, 2 * i))
                .toArray();
    }

    /** Returns null if the rows must go through {@link #samples}. */
    @Nullable
    RowPainter painter(int width, Backdrop backdrop) {
        if (depths[0] > 8 || depths.length == 2 || key.length > 0) {
            return null;
        }
        if (depths.length == 1) {
            return RowPainter.ofIndices(
                    width,
                    depths[0],
                    palette.length > 0 ? palette : RowPainter.greys(Channels.GREY, depths[0]),
                    backdrop);
        }
        return depths[0] == 8 ? RowPainter.ofRgb(width, depths.length, alpha != Alpha.NONE) : null;
    }

    Samples samples(int pixels) {
        return new Samples(pixels, depths, ByteOrder.BIG_ENDIAN);
    }

    IntUnaryOperator of(Samples row) {
        if (palette.length > 0) {
            return row.colours(palette, Alpha.NONE);
        }
        BitSet clear = row.matching(key);
        IntUnaryOperator colours = row.colours(depths.length < 3 ? Channels.GREY : Channels.RGB, alpha);
        return clear.isEmpty() ? colours : x -> clear.get(x) ? Backdrop.withAlpha(0, 0) : colours.applyAsInt(x);
    }
}
