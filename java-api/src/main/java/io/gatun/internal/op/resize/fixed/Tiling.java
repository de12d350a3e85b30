package io.gatun.internal.op.resize.fixed;

import io.gatun.DType;
import io.gatun.internal.geometry.Extent;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Variant;

/** How one shape of the kernels shares out a picture, and lays out the {@code rows} between Pillow's two passes. */
sealed interface Tiling {
    String ACROSS = "fixed_across";
    String DOWN = "fixed_down";
    String BLEND = "fixed_blend";
    String WARP = "fixed_warp";
    String BOX = "fixed_box";

    /** The most inputs of one output of {@link #BOX}, on each axis. */
    int BOX_TAPS = 48;

    static Tiling of(Limits limits, boolean video) {
        return limits.cooperative() ? new Gpu(limits, video) : new Cpu(limits);
    }

    /** Returns the file of a kernel, in the shape "cpu" or "gpu". */
    private static String file(String shape, String kernel) {
        boolean hasOwn = !kernel.equals(ACROSS) && !kernel.equals(DOWN);
        return "resize/fixed/" + (hasOwn ? kernel.replace("fixed", shape) : shape) + ".cl";
    }

    /** The channels that are summed. Two are too rare to have code of their own. */
    private static long depth(long channels) {
        return channels == 2 ? 3 : channels;
    }

    /** What the jobs of one launch have in common: the {@code PIXEL_BYTES} and {@code DEPTH} of {@code gpu_stage.cl}. */
    record Packing(int pixelBytes, long depth) {
        static final Packing ANY = new Packing(0, 4);

        /** Warps and boxes take any too, in launches of their own. */
        static final Packing WARPED = new Packing(-1, 4);

        static final Packing BOXED = new Packing(-2, 4);
    }

    /** Takes a picture's first plane as it is read, and the bytes that it spans. */
    Packing packing(Input in, Input.Plane first, long span);

    /** Whether the device can run {@link #BOX}. */
    boolean hasBoxes();

    Variant variant(String kernel, Packing packing);

    int groupSize(String kernel);

    /** The groups that resample {@code lines} lines of a picture. */
    long groupsAcross(long lines, Extent across);

    /** The groups that write a picture's frame. */
    long groupsDown(String kernel, Extent down, Extent across);

    /** The size of an element of {@code rows}. */
    int elementBytes();

    /** The elements between the rows of {@code rows}. */
    long rowStride(Extent across, long channels);

    /** The rows that {@code lines} lines take. */
    long rows(long lines);

    /** As {@code gpu.cl} and {@code gpu_blend.cl} have it. */
    record Gpu(Limits limits, boolean video) implements Tiling {
        /** The lines in an element of {@code rows}, and the pixels that a work-item writes. */
        private static final int FOUR = 4;

        private static final int ACROSS_GROUP_SIZE = 64;
        private static final int STACK = 4;
        private static final int COLUMNS = 2;
        private static final int STAGED = 48;

        private static final int FRAME_GROUP_SIZE = 128;
        private static final int APART = 32;

        /** A box's tiles are nearly square, as each makes its own weights for both axes. */
        private static final int BOX_APART = 8;

        private static final int BOX_LOCAL_BYTES = 18 << 10;

        @Override
        public Packing packing(Input in, Input.Plane first, long span) {
            long apart = first.column();
            long channels = in.channels().size();
            boolean together = !video && (channels == 1 || in.channels().stride() == 1) && channels <= apart;
            boolean inWords = span < Integer.MAX_VALUE && (apart == 1 || (together && (apart == 3 || apart == 4)));
            return new Packing(inWords ? (int) apart : 0, depth(channels));
        }

        @Override
        public boolean hasBoxes() {
            return limits.fp64() && limits.localBytes() >= BOX_LOCAL_BYTES;
        }

        @Override
        public Variant variant(String kernel, Packing packing) {
            Variant variant = new Variant(limits, file("gpu", kernel), kernel)
                    .types(DType.U8, DType.U8)
                    .define("APART", apart(kernel))
                    .flag("YUV", video && !kernel.equals(DOWN));
            if (kernel.equals(BOX)) {
                return variant.define("TAPS", BOX_TAPS).define("STAGED", STAGED);
            }
            if (kernel.equals(BLEND) || kernel.equals(WARP)) {
                return variant;
            }
            long fitting = limits.localBytes() / (packing.depth * (STACK + 1) * elementBytes());
            return variant.define("DEPTH", packing.depth)
                    .define("PIXEL_BYTES", kernel.equals(ACROSS) ? packing.pixelBytes : 0)
                    .define("STACK", limits.groupSize(STACK))
                    .define("COLUMNS", COLUMNS)
                    .define("STAGED", Math.min(fitting, STAGED));
        }

        @Override
        public int groupSize(String kernel) {
            return limits.groupSize(kernel.equals(ACROSS) ? ACROSS_GROUP_SIZE : FRAME_GROUP_SIZE);
        }

        private int apart(String kernel) {
            return limits.groupSize(kernel.equals(BOX) ? BOX_APART : APART);
        }

        @Override
        public long groupsAcross(long lines, Extent across) {
            int stack = limits.groupSize(STACK);
            return Math.ceilDiv(rows(lines), stack)
                    * Math.ceilDiv(across.visible(), groupSize(ACROSS) / stack * COLUMNS);
        }

        @Override
        public long groupsDown(String kernel, Extent down, Extent across) {
            int apart = apart(kernel);
            return Math.ceilDiv(down.frame(), groupSize(kernel) / apart) * Math.ceilDiv(across.frame(), FOUR * apart);
        }

        @Override
        public int elementBytes() {
            return FOUR * Integer.BYTES;
        }

        @Override
        public long rowStride(Extent across, long channels) {
            return across.visible();
        }

        @Override
        public long rows(long lines) {
            return Math.ceilDiv(lines, FOUR);
        }
    }

    /** As {@code cpu.cl} and {@code cpu_blend.cl} have it. */
    record Cpu(Limits limits) implements Tiling {
        private static final int LINES = 8;
        private static final int STRIP = 640;
        private static final int BAND_OUTPUTS = 256;

        @Override
        public Packing packing(Input in, Input.Plane first, long span) {
            return Packing.ANY;
        }

        @Override
        public boolean hasBoxes() {
            return false;
        }

        @Override
        public Variant variant(String kernel, Packing packing) {
            return new Variant(limits, file("cpu", kernel), kernel)
                    .types(DType.U8, DType.U8)
                    .define("LINES", LINES)
                    .define("STRIP", STRIP)
                    .define("BAND_OUTPUTS", BAND_OUTPUTS);
        }

        @Override
        public int groupSize(String kernel) {
            return 1;
        }

        @Override
        public long groupsAcross(long lines, Extent across) {
            long bandLines = LINES * Math.max(BAND_OUTPUTS / across.visible(), 1);
            return Math.ceilDiv(lines, bandLines) * Math.ceilDiv(across.visible(), STRIP);
        }

        @Override
        public long groupsDown(String kernel, Extent down, Extent across) {
            return groupsAcross(down.frame(), across);
        }

        @Override
        public int elementBytes() {
            return LINES * Integer.BYTES;
        }

        /** Odd, so that the rows of one sum do not compete for one set of the cache. */
        @Override
        public long rowStride(Extent across, long channels) {
            return (Math.ceilDiv(across.visible(), LINES) * depth(channels)) | 1;
        }

        @Override
        public long rows(long lines) {
            return Math.ceilDiv(lines, LINES) * LINES / 2;
        }
    }
}
