package io.gatun.internal.picture.format.tiff;

import io.gatun.internal.picture.codec.Backdrop;
import io.gatun.internal.picture.codec.Canvas;
import io.gatun.internal.picture.codec.Deflate;
import io.gatun.internal.picture.codec.Lzw;
import io.gatun.internal.picture.codec.NativeBytes;
import io.gatun.internal.picture.codec.RowPainter;
import io.gatun.internal.picture.codec.Rows;
import io.gatun.internal.picture.codec.Samples;
import io.gatun.internal.picture.codec.TiffDirectory;
import io.gatun.internal.picture.codec.TiffDirectory.Tag;
import io.gatun.internal.picture.format.tiff.TiffReader.Compression;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Paints the tiles of a TIFF file that is not in JPEG, for one reading of it. */
final class TiffRows {
    private final TiffDirectory tags;
    private final TiffTiles tiles;
    private final Compression compression;
    private final TiffColours colours;
    private final boolean predicted;
    private final @Nullable RowPainter painter;
    private final Samples samples;

    /** One of each for each plane. */
    private final byte[][] rows;

    private final List<Lzw.Strings> strings = new ArrayList<>();

    TiffRows(
            TiffDirectory tags,
            TiffTiles tiles,
            Compression compression,
            TiffColours colours,
            int planes,
            boolean predicted,
            Backdrop backdrop)
            throws IOException {
        this.tags = tags;
        this.tiles = tiles;
        this.compression = compression;
        this.colours = colours;
        this.predicted = predicted;
        int[] depths = colours.depths;
        int wholeRow = Rows.length((long) tiles.width * Arrays.stream(depths).sum(), tags.file.limit());
        rows = new byte[planes][];
        for (int plane = 0; plane < planes; plane++) {
            rows[plane] = new byte
                    [planes == 1 ? wholeRow : Rows.length((long) tiles.width * depths[plane], tags.file.limit())];
            if (compression == Compression.LZW) {
                strings.add(new Lzw.Strings());
            }
        }
        painter = planes == 1 && (!predicted || colours.hasOnlyBytes()) ? colours.painter(tiles.width, backdrop) : null;
        samples = new Samples(painter == null ? tiles.width : 0, depths, tags.file.order());
    }

    void paint(Canvas part, int tile) throws IOException {
        List<Rows> sources = new ArrayList<>();
        List<NativeBytes> copies = new ArrayList<>();
        try {
            for (int plane = 0; plane < rows.length; plane++) {
                long number = (long) plane * tiles.count + tile;
                // A sparse file leaves out extra planes that hold nothing.
                if (plane >= colours.planesUsed() && tiles.start(number) == 0) {
                    sources.add(row -> Arrays.fill(row, (byte) 0));
                    continue;
                }
                ByteBuffer data = tiles.data(number, compression != Compression.NONE);
                if (tags.number(Tag.FILL_ORDER, 1) == 2) {
                    copies.add(NativeBytes.allocate(data.limit()));
                    data = withBitsReversed(data, copies.getLast().buffer());
                }
                sources.add(open(data, plane, part));
            }
            YCbCrBlocks blocks = colours.blocks;
            paint(
                    part,
                    blocks != null && blocks.isSubsampled()
                            ? List.of(blocks.expand(sources.getFirst(), tiles.width))
                            : sources);
        } finally {
            sources.forEach(Rows::close);
            copies.forEach(NativeBytes::close);
        }
    }

    private Rows open(ByteBuffer data, int plane, Canvas part) throws IOException {
        boolean twoDimensional = (tags.number(Tag.GROUP_3_OPTIONS, 0) & 1) != 0;
        return switch (compression) {
            case FAX_RUNS -> new Fax(data, Fax.Kind.BYTE_ALIGNED_RUNS, tiles.width);
            case FAX_3 ->
                new Fax(data, twoDimensional ? Fax.Kind.GROUP_3_TWO_DIMENSIONAL : Fax.Kind.GROUP_3, tiles.width);
            case FAX_4 -> new Fax(data, Fax.Kind.GROUP_4, tiles.width);
            case LZW -> Lzw.ofTiff(data, strings.get(plane));
            case DEFLATE -> {
                // A file that is only being checked gets no memory for all that it declares.
                boolean atOnce =
                        part.memory().byteSize() > 0 && part.height() == tiles.height && colours.blocks == null;
                Rows all = atOnce ? Deflate.atOnce(data, (long) rows[plane].length * tiles.height) : null;
                yield all == null ? new Deflate(data) : all;
            }
            case PACK_BITS -> new PackBits(data);
            default -> data::get;
        };
    }

    private static ByteBuffer withBitsReversed(ByteBuffer data, ByteBuffer reversed) {
        for (int i = 0; i < data.limit(); i++) {
            reversed.put(i, (byte) (Integer.reverse(data.get(i)) >> 24));
        }
        return reversed;
    }

    private void paint(Canvas part, List<Rows> sources) throws IOException {
        for (int y = 0; y < part.height(); y++) {
            for (int plane = 0; plane < rows.length; plane++) {
                sources.get(plane).fill(rows[plane]);
            }
            if (part.wants(y)) {
                paintRow(part, y);
            }
        }
    }

    private void paintRow(Canvas part, int y) throws IOException {
        if (painter != null) {
            if (predicted) {
                Samples.accumulate(rows[0], 0, colours.depths.length);
            }
            painter.paint(part, y, rows[0], 0);
            return;
        }
        for (int plane = 0; plane < rows.length; plane++) {
            samples.unpack(rows[plane], 0, plane, rows.length);
        }
        if (predicted) {
            samples.accumulate();
        }
        part.putRow(y, colours.of(samples));
    }
}
