package io.gatun.internal.op.resize.fixed;

import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.plan.Struct;

/** Where the frames of a job go in the output. Distances are in elements. */
public record Target(long offset, long picture, long channel, Axis rows, Axis columns, Pictures.Axis repeats) {
    /** The stride between pixels, and if {@code patchSize} is not 0, those between patches and between blocks of them. */
    public record Axis(long stride, long patchSize, long patchStride, long merge, long blockStride) {
        Struct struct() {
            return new Struct("Spacing")
                    .put("stride", stride)
                    .put("patch_size", patchSize)
                    .put("patch_stride", patchStride)
                    .put("merge", merge)
                    .put("block_stride", blockStride);
        }
    }

    public static Target of(long offset, Pictures pictures) {
        return new Target(
                offset,
                pictures.batch().stride(),
                pictures.channels().stride(),
                new Axis(pictures.rows().stride(), 0, 0, 0, 0),
                new Axis(pictures.columns().stride(), 0, 0, 0, 0),
                new Pictures.Axis(1, 0));
    }

    Target transposed() {
        return new Target(offset, picture, channel, columns, rows, repeats);
    }
}
