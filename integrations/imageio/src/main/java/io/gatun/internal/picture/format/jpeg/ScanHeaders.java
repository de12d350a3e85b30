package io.gatun.internal.picture.format.jpeg;

import static io.gatun.internal.picture.codec.Bytes.u16;
import static io.gatun.internal.picture.codec.Bytes.u8;

import io.gatun.internal.op.jpeg.JpegScan;
import io.gatun.internal.op.jpeg.JpegScan.Blocks;
import io.gatun.internal.picture.codec.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the headers of a file for the GPU. It takes only what libjpeg would take, and leaves anything odd to that. */
final class ScanHeaders {
    private static final int MAX_SIDE = 65_500;
    private static final int MAX_UNIT_BLOCKS = 10;
    private static final int TABLES = 4;
    private static final int AC = 0x10;

    private final @Nullable ByteBuffer[] huffman = new ByteBuffer[AC + TABLES];
    private final @Nullable ByteBuffer[] quantisers = new ByteBuffer[TABLES];
    private @Nullable ByteBuffer frame;
    private int restartUnits;
    private boolean markedRgb;

    private ScanHeaders() {}

    /** Returns null if the file is not for the GPU. */
    static @Nullable JpegScan read(ByteBuffer file) {
        ScanHeaders headers = new ScanHeaders();
        try {
            for (int at = 2; u8(file, at) == 0xff; ) {
                int marker = u8(file, at + 1);
                if (marker == 0xff) {
                    at++;
                    continue;
                }
                ByteBuffer segment = Bytes.part(file, at + 4, u16(file, at + 2) - 2);
                at += 4 + segment.limit();
                if (marker == JpegReader.START_OF_SCAN) {
                    return headers.scan(segment, Bytes.from(file, at));
                }
                if (!headers.take(marker, segment)) {
                    break;
                }
            }
            return null;
        } catch (IOException | IndexOutOfBoundsException damaged) {
            return null;
        }
    }

    private boolean take(int marker, ByteBuffer segment) throws IOException {
        return switch (marker) {
            case 0xc0, 0xc1 -> {
                boolean isFirst = frame == null;
                frame = segment;
                yield isFirst;
            }
            case 0xc4 -> takeHuffman(segment);
            case 0xdb -> takeQuantisers(segment);
            case 0xdd -> {
                restartUnits = u16(segment, 0);
                yield segment.limit() == 2;
            }
            default -> {
                markedRgb |= marker == 0xee && Bytes.has(segment, 0, "Adobe") && u8(segment, 11) == 0;
                yield marker >> 4 == 0xe || marker == 0xfe;
            }
        };
    }

    private boolean takeHuffman(ByteBuffer segment) throws IOException {
        for (int at = 0; at < segment.limit(); ) {
            int number = u8(segment, at);
            int codes = 0;
            int taken = 0;
            for (int bits = 1; bits <= 16; bits++) {
                codes += u8(segment, at + bits);
                taken += u8(segment, at + bits) << (16 - bits);
            }
            ByteBuffer table = Bytes.part(segment, at + 1, 16 + codes);
            // No code may be all ones.
            boolean valid = (number & ~AC) < TABLES && codes <= 256 && taken < 1 << 16;
            for (int i = 16; number < AC && i < table.limit(); i++) {
                valid &= u8(table, i) < 16;
            }
            if (!valid) {
                return false;
            }
            huffman[number] = table;
            at += 1 + table.limit();
        }
        return true;
    }

    private boolean takeQuantisers(ByteBuffer segment) throws IOException {
        for (int at = 0; at < segment.limit(); ) {
            ByteBuffer table = Bytes.part(segment, at, u8(segment, at) < 16 ? 65 : 129);
            quantisers[u8(segment, at) & 15] = table;
            at += table.limit();
        }
        return true;
    }

    private @Nullable JpegScan scan(ByteBuffer header, ByteBuffer data) {
        int count = u8(header, 0);
        if (frame == null
                || (count != 1 && count != 3)
                || header.limit() != 4 + 2 * count
                || frame.limit() != 6 + 3 * count
                || u8(frame, 5) != count
                || u8(frame, 0) != 8
                || Math.max(u16(frame, 1), u16(frame, 3)) > MAX_SIDE
                || data.limit() > JpegScan.MAX_BYTES) {
            return null;
        }
        List<JpegScan.Component> components = new ArrayList<>();
        List<Blocks> blocks = new ArrayList<>();
        int names = 0;
        for (int i = 0; i < count; i++) {
            int name = u8(frame, 6 + 3 * i);
            int factors = u8(frame, 7 + 3 * i);
            int tables = u8(header, 2 + 2 * i);
            ByteBuffer dc = huffman[tables >> 4];
            ByteBuffer ac = huffman[AC + (tables & 15)];
            ByteBuffer steps = quantisers[u8(frame, 8 + 3 * i)];
            if (dc == null
                    || ac == null
                    || steps == null
                    || name != u8(header, 1 + 2 * i)
                    || !isOneOrTwoEachWay(factors)) {
                return null;
            }
            components.add(new JpegScan.Component(dc, ac, steps));
            blocks.add(new Blocks(factors >> 4, factors & 15));
            names = names << 8 | name;
        }
        // A lone component's unit is one block, whatever it declares.
        Blocks luma = count == 1 ? new Blocks(1, 1) : blocks.getFirst();
        Blocks chroma = count == 1 ? new Blocks(0, 0) : blocks.getLast();
        boolean usual = count == 1
                || (!markedRgb
                        && names != ('R' << 16 | 'G' << 8 | 'B')
                        && chroma.equals(blocks.get(1))
                        && chroma.across() <= luma.across()
                        && chroma.down() <= luma.down()
                        && luma.count() + 2 * chroma.count() <= MAX_UNIT_BLOCKS);
        return usual ? new JpegScan(u16(frame, 3), u16(frame, 1), luma, chroma, restartUnits, components, data) : null;
    }

    private static boolean isOneOrTwoEachWay(int factors) {
        return ((factors - 0x11) & ~0x11) == 0;
    }
}
