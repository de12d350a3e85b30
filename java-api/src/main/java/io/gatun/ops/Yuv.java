package io.gatun.ops;

import io.gatun.internal.op.preprocess.VideoFormat;
import io.gatun.internal.op.preprocess.VideoFormat.Order;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The format of video frames for {@link Preprocess#from}: a U8 sample of Y for each pixel, and one of U and of V for each
 * 2 by 2 pixels, or 2 by 1 in YUYV and UYVY. Unless set, the colours are BT.601 in limited range, bit for bit as OpenCV's {@code cvtColor} gives them.
 *
 * <p>Any other frame of height H and width W, both even, is one tensor {@code [3 * H / 2, W]}, and a batch is
 * {@code [N, 3 * H / 2, W]}; or see {@link #planes}. Instances are immutable: each switch returns a changed copy.
 */
public final class Yuv implements Serializable {
    private static final long serialVersionUID = 1;

    /** Everything that was set. */
    final VideoFormat format;

    private Yuv(Order order, boolean planes, boolean bt709, boolean fullRange) {
        format = new VideoFormat(order, planes, bt709, fullRange);
    }

    /** {@return the format with U and V interleaved after Y, as hardware decoders give it} */
    public static Yuv nv12() {
        return new Yuv(Order.NV12, false, false, false);
    }

    /** {@return the format with V and U interleaved after Y} */
    public static Yuv nv21() {
        return new Yuv(Order.NV21, false, false, false);
    }

    /** {@return the format with all of U and then all of V after Y} With padded rows, it needs {@link #planes}. */
    public static Yuv i420() {
        return new Yuv(Order.I420, false, false, false);
    }

    /** {@return the webcams' format with Y, U, Y, V for each two pixels of a row} A frame is {@code [H, W, 2]}, with W even. */
    public static Yuv yuyv() {
        return new Yuv(Order.YUYV, false, false, false);
    }

    /** {@return the same as {@link #yuyv} in the order U, Y, V, Y} */
    public static Yuv uyvy() {
        return new Yuv(Order.UYVY, false, false, false);
    }

    /**
     * {@return this format with a tensor for each plane} The list that is preprocessed then has each frame's Y
     * {@code [H, W]}, followed by its interleaved samples {@code [H / 2, W / 2, 2]} or {@code [H / 2, W]}, or for I420 by
     * its U and its V {@code [H / 2, W / 2]}. Halves of odd sides round up. The planes of a batch have a leading axis.
     */
    public Yuv planes() {
        return new Yuv(format.order(), true, format.bt709(), format.fullRange());
    }

    /** {@return this format with the colours of BT.709, which most HD video has} */
    public Yuv bt709() {
        return new Yuv(format.order(), format.planes(), true, format.fullRange());
    }

    /** {@return this format with samples from 0 to 255, as in JPEG, and not with Y from 16 to 235} */
    public Yuv fullRange() {
        return new Yuv(format.order(), format.planes(), format.bt709(), true);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Yuv that && format.equals(that.format);
    }

    @Override
    public int hashCode() {
        return format.toString().hashCode();
    }

    @Override
    public String toString() {
        return format.toString();
    }
}
