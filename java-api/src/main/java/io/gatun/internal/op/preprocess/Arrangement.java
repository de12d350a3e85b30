package io.gatun.internal.op.preprocess;

import io.gatun.DType;
import io.gatun.internal.geometry.Size;
import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.fixed.Target;
import io.gatun.internal.plan.Layout;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The type of a preprocess's result, and the order of its elements. */
public record Arrangement(
        DType type, boolean channelsLast, @Nullable Patches patches) implements Serializable {
    static final int COLOURS = 3;

    /** Squares of {@code size} pixels, in blocks of {@code merge} by {@code merge}, each written {@code repeats} times. */
    public record Patches(int size, int merge, int repeats) implements Serializable {
        private static final int MAX = 1 << 12;

        public Patches {
            if (Math.min(size, Math.min(merge, repeats)) < 1 || Math.max(size, Math.max(merge, repeats)) > MAX) {
                throw new IllegalArgumentException("the patches have size " + size + ", merge " + merge
                        + " and repeats " + repeats + "; expected 1 to " + MAX);
            }
        }

        long countIn(Size frame) {
            if (frame.height() % block() != 0 || frame.width() % block() != 0) {
                throw new IllegalArgumentException("cannot cut a frame of " + frame
                        + " into patches: expected multiples of " + block() + ", which SizeRule.multipleOf gives");
            }
            return frame.height() / size * (frame.width() / size);
        }

        private int block() {
            return size * merge;
        }

        private long length() {
            return (long) COLOURS * repeats * size * size;
        }
    }

    public Arrangement {
        if (type != DType.F32 && type != DType.F16 && type != DType.U8) {
            throw new IllegalArgumentException("cannot preprocess to " + type + ": expected F32, F16 or U8");
        }
    }

    /** Returns the shape for some frames, each {@code copies} times. */
    public long[] shape(List<Size> frames, long copies) {
        if (patches != null) {
            long count = 0;
            for (Size frame : frames) {
                count += patches.countIn(frame) * copies;
            }
            return new long[] {count, patches.length()};
        }
        Size frame = frames.isEmpty() ? new Size(0, 0) : frames.getFirst();
        for (int index = 1; index < frames.size(); index++) {
            Size other = frames.get(index);
            if (!other.equals(frame)) {
                throw new IllegalArgumentException(
                        "preprocess resizes picture 0 to " + frame + " and picture " + index + " to " + other
                                + ", which make no batch: give the recipe a frame or frameLargest, or preprocess them apart");
            }
        }
        long pictures = frames.size() * copies;
        return channelsLast
                ? new long[] {pictures, frame.height(), frame.width(), COLOURS}
                : new long[] {pictures, COLOURS, frame.height(), frame.width()};
    }

    /** Returns where the frame that starts at {@code offset} goes; the next one starts a picture's stride later. */
    Target target(Layout out, long offset, Size frame) {
        if (patches == null) {
            return Target.of(offset, Pictures.of(out, channelsLast));
        }
        long patch = out.stride(0);
        long element = out.stride(1);
        long size = patches.size;
        long merge = patches.merge;
        long column = channelsLast ? COLOURS * element : element;
        long repeat = size * size * column;
        return new Target(
                offset,
                patches.countIn(frame) * patch,
                channelsLast ? element : patches.repeats * repeat,
                new Target.Axis(size * column, size, merge * patch, merge, frame.width() / size * merge * patch),
                new Target.Axis(column, size, patch, merge, merge * merge * patch),
                new Pictures.Axis(patches.repeats, repeat));
    }

    @Override
    public String toString() {
        return type + (channelsLast ? " NHWC" : " NCHW") + (patches == null ? "" : " " + patches);
    }
}
