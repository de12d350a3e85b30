package io.gatun.internal.op.jpeg;

import io.gatun.internal.geometry.Orientation;
import io.gatun.internal.geometry.Rectangle;
import io.gatun.internal.plan.Struct;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.List;

/** One file of {@code kernels/jpeg}: the part of it that is wanted, and its share of the memory and of the launches. */
public final class JpegJob {
    static final int GROUP_SIZE = 256;
    static final int BLOCKS_GROUP_SIZE = 128;
    static final int LEAD = 24;
    static final int TILE = 64;
    static final int COMPONENTS = 3;
    static final int VERDICTS = 4;

    private static final int CHUNK_BYTES = 16 * GROUP_SIZE;
    private static final int TABLE_BYTES = 272;
    private static final int TABLES_BYTES = 3 * COMPONENTS * TABLE_BYTES;
    private static final int CODES_BYTES = COMPONENTS * (2 * 1536 + 1024) * Short.BYTES;
    private static final List<String> SCRATCH =
            List.of("codes", "counts", "stream", "ends", "states", "tallies", "index", "samples");

    /** Kernels load this many bytes at once, and may look as far beyond the data. */
    private static final int VECTOR = 16;

    private static final int FEWEST_PIECE_BITS = 512;
    private static final int MOST_PIECE_BITS = 8192;

    /** What a file takes, or all those before it: groups in each of the four ways of sharing, and bytes. */
    record Share(long chunks, long pieces, long blocks, long tiles, long input, long scratch) {
        Share plus(Share other) {
            return new Share(
                    chunks + other.chunks,
                    pieces + other.pieces,
                    blocks + other.blocks,
                    tiles + other.tiles,
                    input + other.input,
                    scratch + other.scratch);
        }
    }

    final Share share;
    final Rectangle wanted;

    private final JpegScan scan;
    private final Orientation turn;
    private final Rectangle stored;
    private final Rectangle units;
    private final long pieceBits;
    private final long intervals;
    private final long[] scratchBytes;

    /** Takes the wanted part of the upright picture. */
    public JpegJob(JpegScan scan, Orientation turn, Rectangle wanted) {
        this.scan = scan;
        this.turn = turn;
        this.wanted = wanted;
        stored = turn.stored(wanted, scan.width(), scan.height());
        int unitWidth = 8 * scan.luma().across();
        int unitHeight = 8 * scan.luma().down();
        // Chroma is interpolated from one more sample on each side.
        units = new Rectangle(
                Math.max(stored.top() - 1, 0) / unitHeight,
                Math.max(stored.left() - 1, 0) / unitWidth,
                Math.ceilDiv(Math.min(stored.bottom() + 1, scan.height()), unitHeight),
                Math.ceilDiv(Math.min(stored.right() + 1, scan.width()), unitWidth));
        intervals = Math.ceilDiv(scan.units(), scan.intervalUnits());
        // Readers fall into step after some units, however long those are.
        long bits = 8 * dataBytes();
        pieceBits = Math.clamp(bits / scan.units(), FEWEST_PIECE_BITS, MOST_PIECE_BITS) / 32 * 32L;
        long pieces = Math.ceilDiv(bits, pieceBits);
        long chunks = Math.ceilDiv(dataBytes(), CHUNK_BYTES);
        scratchBytes = new long[] {
            CODES_BYTES,
            16 * chunks,
            aligned(dataBytes() + VECTOR),
            aligned(4 * intervals),
            aligned(8 * pieces),
            16 * pieces,
            aligned(8 * scan.blocks()),
            64 * units.pixels() * scan.unitBlocks()
        };
        long scratch = 0;
        for (long bytes : scratchBytes) {
            scratch += bytes;
        }
        share = new Share(
                chunks,
                Math.ceilDiv(pieces, GROUP_SIZE - LEAD),
                Math.ceilDiv(units.pixels() * scan.luma().count(), BLOCKS_GROUP_SIZE)
                        + 2 * Math.ceilDiv(units.pixels() * scan.chroma().count(), BLOCKS_GROUP_SIZE),
                (long) Math.ceilDiv(wanted.width(), TILE) * Math.ceilDiv(wanted.height(), TILE),
                TABLES_BYTES + aligned(dataBytes()) + 2 * VECTOR,
                scratch);
    }

    /** The device's memory that it takes, apart from the pixels. */
    public long workingBytes() {
        return JpegPlanner.FILE_BYTES + share.input + share.scratch;
    }

    /** About how long one core would take over it. */
    public long hostNanos() {
        return (long) scan.width() * scan.height() + 8 * dataBytes();
    }

    /** Writes its tables and its data into its share of the input. */
    void copyTo(MemorySegment input) {
        for (int i = 0; i < COMPONENTS; i++) {
            JpegScan.Component component =
                    scan.components().get(i % scan.components().size());
            copy(component.dc(), input, 3L * i * TABLE_BYTES);
            copy(component.ac(), input, (3L * i + 1) * TABLE_BYTES);
            copy(component.quantisers(), input, (3L * i + 2) * TABLE_BYTES);
        }
        long data = TABLES_BYTES + VECTOR;
        input.set(ValueLayout.JAVA_BYTE, data - 1, (byte) 0);
        copy(scan.data(), input, data);
        input.set(ValueLayout.JAVA_BYTE, data + dataBytes() - 2, (byte) 0xff);
        input.set(ValueLayout.JAVA_BYTE, data + dataBytes() - 1, (byte) 0xd9);
    }

    Struct describe(Share before, long out, long outRow) {
        JpegScan.EmptyRun empty = scan.emptyRun();
        Struct file = new Struct("JpegFile")
                .put("first_groups", List.of(before.chunks, before.pieces, before.blocks, before.tiles))
                .put("tables", before.input)
                .put("data", before.input + TABLES_BYTES + VECTOR)
                .put("data_bytes", dataBytes())
                .put("width", scan.width())
                .put("height", scan.height())
                .put("luma_across", scan.luma().across())
                .put("luma_down", scan.luma().down())
                .put("chroma_across", scan.chroma().across())
                .put("chroma_down", scan.chroma().down())
                .put("units_across", scan.unitsAcross())
                .put("blocks", scan.blocks())
                .put("interval_blocks", scan.intervalUnits() * scan.unitBlocks())
                .put("intervals", intervals)
                .put("piece_bits", pieceBits)
                .put("empty_run", empty.code())
                .put("empty_bits", empty.bits())
                .put("empty_blocks", empty.blocks())
                .put("left_unit", units.left())
                .put("top_unit", units.top())
                .put("unit_columns", units.width())
                .put("unit_rows", units.height())
                .put("left", stored.left())
                .put("top", stored.top())
                .put("columns", wanted.width())
                .put("rows", wanted.height())
                .put("transposed", turn.transposed() ? 1 : 0)
                .put("mirror_x", turn.mirrorX() ? 1 : 0)
                .put("mirror_y", turn.mirrorY() ? 1 : 0)
                .put("out", out)
                .put("out_row", outRow);
        long at = before.scratch;
        for (int i = 0; i < scratchBytes.length; at += scratchBytes[i++]) {
            file.put(SCRATCH.get(i), at);
        }
        return file;
    }

    /** With the end marker that follows every file's data, in case it has none. */
    private long dataBytes() {
        return scan.data().limit() + 2L;
    }

    private static long aligned(long bytes) {
        return Math.ceilDiv(bytes, VECTOR) * VECTOR;
    }

    private static void copy(ByteBuffer from, MemorySegment to, long at) {
        MemorySegment.copy(MemorySegment.ofBuffer(from), 0, to, at, from.limit());
    }
}
