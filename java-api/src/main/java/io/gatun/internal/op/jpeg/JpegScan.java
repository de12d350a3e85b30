package io.gatun.internal.op.jpeg;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * The one scan of a sequential JPEG file, in grey or in YCbCr.
 *
 * @param luma has one or two blocks each way, and no fewer than {@code chroma}, which has none in a grey file
 * @param restartUnits the units between restart markers, or 0
 * @param data the rest of the file, from the scan's first symbol on
 */
public record JpegScan(
        int width,
        int height,
        Blocks luma,
        Blocks chroma,
        int restartUnits,
        List<Component> components,
        ByteBuffer data) {
    /** A bit's position must fit in 30 bits. */
    public static final int MAX_BYTES = 127 << 20;

    /** What one component has of each unit. */
    public record Blocks(int across, int down) {
        public int count() {
            return across * down;
        }
    }

    /** Its tables as the file gives them: the Huffman tables without their first byte, and the quantisers with it. */
    public record Component(ByteBuffer dc, ByteBuffer ac, ByteBuffer quantisers) {}

    /** Some units in which nothing changes, as their code, from the top bit down. */
    record EmptyRun(long code, int bits, int blocks) {
        static final EmptyRun NONE = new EmptyRun(0, 0, 0);

        EmptyRun then(EmptyRun next) {
            return new EmptyRun(code | next.code >>> bits, bits + next.bits, blocks + next.blocks);
        }
    }

    int unitBlocks() {
        return luma.count() + 2 * chroma.count();
    }

    int unitsAcross() {
        return Math.ceilDiv(width, 8 * luma.across);
    }

    long units() {
        return (long) unitsAcross() * Math.ceilDiv(height, 8 * luma.down);
    }

    long blocks() {
        return units() * unitBlocks();
    }

    long intervalUnits() {
        return restartUnits == 0 ? units() : restartUnits;
    }

    /** Returns as many empty units as fit in 64 bits. */
    EmptyRun emptyRun() {
        EmptyRun unit = EmptyRun.NONE;
        for (int i = 0; i < components.size(); i++) {
            EmptyRun block = codeOfZero(components.get(i).dc, 0).then(codeOfZero(components.get(i).ac, 1));
            for (int copy = 0; copy < (i == 0 ? luma : chroma).count(); copy++) {
                unit = unit.then(block);
            }
        }
        EmptyRun run = EmptyRun.NONE;
        while (run.bits + unit.bits <= Long.SIZE) {
            run = run.then(unit);
        }
        return run;
    }

    /** The meaning 0 is no change of DC, or the end of a block. If the table lacks it, the code fits in no run. */
    private static EmptyRun codeOfZero(ByteBuffer table, int blocks) {
        long code = 0;
        for (int bits = 1, at = 16; bits <= 16; bits++, code <<= 1) {
            for (int count = table.get(bits - 1) & 255; count > 0 && at < table.limit(); count--, code++) {
                if (table.get(at++) == 0) {
                    return new EmptyRun(code << (Long.SIZE - bits), bits, blocks);
                }
            }
        }
        return new EmptyRun(0, Long.SIZE + 1, blocks);
    }
}
