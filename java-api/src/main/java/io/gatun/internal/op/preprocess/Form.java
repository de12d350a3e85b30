package io.gatun.internal.op.preprocess;

import io.gatun.DType;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Variant;

/** How one shape of the kernels shares out a picture, and lays out the {@code rows} between Pillow's two passes. */
sealed interface Form {
    String ACROSS = "preprocess_across";
    String DOWN = "preprocess_down";
    String BLEND = "preprocess_blend";

    static Form of(Limits limits, boolean video) {
        return limits.cooperative() ? new GpuForm(limits, video) : new CpuForm(limits);
    }

    Variant variant(String kernel);

    int groupSize();

    /** The groups that resample {@code lines} lines of a picture. */
    long groupsAcross(long lines, Extent across);

    /** The groups that write a picture's frame. */
    long groupsDown(Extent down, Extent across);

    /** The size of an element of {@code rows}. */
    int elementBytes();

    /** The elements between the rows of {@code rows}. */
    long rowStride(Extent across, long channels);

    /** The rows that {@code lines} lines take. */
    long rows(long lines);

    /** The rows after the last that may be loaded, though with weights of zero. */
    int spareRows();

    /** As {@code gpu.cl} has it. */
    record GpuForm(Limits limits, boolean video) implements Form {
        private static final int GROUP_SIZE = 128;
        private static final int UNITS = 4;
        private static final int LINES = 4;

        @Override
        public Variant variant(String kernel) {
            return new Variant(limits, "preprocess/gpu.cl", kernel)
                    .types(DType.U8, DType.U8)
                    .define("UNITS", UNITS)
                    .define("LINES", LINES)
                    .flag("YUV", video && !kernel.equals(DOWN));
        }

        @Override
        public int groupSize() {
            return limits.groupSize(GROUP_SIZE);
        }

        @Override
        public long groupsAcross(long lines, Extent across) {
            return Math.ceilDiv(Math.ceilDiv(lines, LINES) * across.visible(), groupSize() * UNITS);
        }

        @Override
        public long groupsDown(Extent down, Extent across) {
            return Math.ceilDiv(down.frame() * across.frame(), groupSize() * UNITS);
        }

        @Override
        public int elementBytes() {
            return Integer.BYTES;
        }

        @Override
        public long rowStride(Extent across, long channels) {
            return across.visible();
        }

        @Override
        public long rows(long lines) {
            return lines;
        }

        @Override
        public int spareRows() {
            return 3;
        }
    }

    /** As {@code cpu.cl} and {@code cpu_blend.cl} have it. */
    record CpuForm(Limits limits) implements Form {
        private static final int LINES = 8;
        private static final int STRIP = 640;
        private static final int BAND_OUTPUTS = 256;

        @Override
        public Variant variant(String kernel) {
            return new Variant(limits, kernel.equals(BLEND) ? "preprocess/cpu_blend.cl" : "preprocess/cpu.cl", kernel)
                    .types(DType.U8, DType.U8)
                    .define("LINES", LINES)
                    .define("STRIP", STRIP)
                    .define("BAND_OUTPUTS", BAND_OUTPUTS);
        }

        @Override
        public int groupSize() {
            return 1;
        }

        @Override
        public long groupsAcross(long lines, Extent across) {
            long bandLines = LINES * Math.max(BAND_OUTPUTS / across.visible(), 1);
            return Math.ceilDiv(lines, bandLines) * Math.ceilDiv(across.visible(), STRIP);
        }

        @Override
        public long groupsDown(Extent down, Extent across) {
            return groupsAcross(down.frame(), across);
        }

        @Override
        public int elementBytes() {
            return LINES * Integer.BYTES;
        }

        /** Odd, so that the rows of one sum do not compete for one set of the cache. */
        @Override
        public long rowStride(Extent across, long channels) {
            return (Math.ceilDiv(across.visible(), LINES) * (channels == 2 ? 3 : channels)) | 1;
        }

        @Override
        public long rows(long lines) {
            return Math.ceilDiv(lines, LINES) * LINES / 2;
        }

        @Override
        public int spareRows() {
            return 0;
        }
    }
}
