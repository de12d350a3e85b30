package io.gatun.internal.op.preprocess;

import io.gatun.DType;
import io.gatun.internal.geometry.Size;
import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.fixed.FixedLaunches;
import io.gatun.internal.op.resize.fixed.Input;
import io.gatun.internal.op.resize.fixed.Input.Plane;
import io.gatun.internal.plan.Checks;
import io.gatun.internal.plan.Layout;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Where the samples of video frames lie in a preprocess's operands, and the colours that they stand for. */
public record VideoFormat(Order order, boolean planes, boolean bt709, boolean fullRange) implements Serializable {
    public enum Order {
        NV12,
        NV21,
        I420,
        YUYV,
        UYVY
    }

    public VideoFormat {
        if (planes && isPacked(order)) {
            throw new IllegalArgumentException(order + " has no planes; expected NV12, NV21 or I420");
        }
    }

    private static boolean isPacked(Order order) {
        return order == Order.YUYV || order == Order.UYVY;
    }

    /** Checks a list of frames or one batch. */
    List<Input> inputs(List<Layout> operands) {
        int each = !planes ? 1 : order == Order.I420 ? 3 : 2;
        if (operands.size() % each != 0) {
            throw new IllegalArgumentException("preprocess got " + operands.size() + " tensors; expected " + each
                    + " for each " + order + " frame, one for each plane");
        }
        int rank = operands.size() == each && operands.getFirst().rank() == (isPacked(order) ? 4 : 3) ? 3 : 2;
        List<Input> inputs = new ArrayList<>();
        for (int operand = 0; operand < operands.size(); operand += each) {
            String role = "preprocess's " + order + (rank == 3 ? " batch" : " frame " + inputs.size());
            for (Layout tensor : operands.subList(operand, operand + each)) {
                Checks.requireType(role, tensor, List.of(DType.U8));
            }
            inputs.add(
                    isPacked(order)
                            ? packed(role, operands.get(operand), operand, rank)
                            : planes ? separate(role, operands, operand, rank) : whole(role, operands, operand, rank));
        }
        return inputs;
    }

    /** Each pixel has its Y, and in turn the U or the V that it shares with its neighbour. */
    private Input packed(String role, Layout in, int operand, int rank) {
        if (in.rank() != rank + 1
                || in.size(rank) != 2
                || in.size(rank - 1) % 2 != 0
                || in.size(rank - 2) < 1
                || in.size(rank - 2) > FixedLaunches.TALL * in.size(rank - 1)) {
            throw new IllegalArgumentException(role + " is " + in
                    + "; expected frames [H, W, 2] or one batch [N, H, W, 2], with W even and H from 1 to 100 times W");
        }
        Plane first = plane(operand, in, rank);
        Plane y = first.movedBy(order == Order.YUYV ? 0 : in.stride(rank));
        Plane u = new Plane(operand, in.stride(rank) - y.offset(), y.picture(), y.row(), 2 * y.column());
        Size size = new Size(in.size(rank - 2), in.size(rank - 1));
        return new Input(
                List.of(y, u, u.movedBy(y.column())),
                rank == 3 ? in.size(0) : 1,
                size,
                new Pictures.Axis(Arrangement.COLOURS, 0),
                null);
    }

    private Input whole(String role, List<Layout> operands, int operand, int rank) {
        Layout in = operands.get(operand);
        if (!hasPixels(in, rank) || in.size(rank - 2) % 3 != 0 || in.size(rank - 1) % 2 != 0) {
            throw new IllegalArgumentException(role + " is " + in
                    + "; expected frames [3 * H / 2, W] or one batch [N, 3 * H / 2, W], with H and W even");
        }
        Size size = new Size(in.size(rank - 2) / 3 * 2, in.size(rank - 1));
        Plane y = plane(operand, in, rank);
        long after = size.height() * y.row();
        if (order != Order.I420) {
            return interleaved(
                    in, size, y, new Plane(operand, after, y.picture(), y.row(), 2 * y.column()), y.column());
        }
        if (y.row() != size.width() * y.column()) {
            throw new IllegalArgumentException(role + " has gaps between its rows, so where its U and V lie is not"
                    + " known: pass Y, U and V as three tensors, with Yuv.i420().planes()");
        }
        Plane u = new Plane(operand, after, y.picture(), y.row() / 2, y.column());
        return frame(in, size, y, u, u.movedBy(after / 4));
    }

    private Input separate(String role, List<Layout> operands, int operand, int rank) {
        Layout luma = operands.get(operand);
        if (!hasPixels(luma, rank)) {
            throw new IllegalArgumentException(role + " has the Y plane " + luma
                    + "; expected [H, W], or [N, H, W] for one batch, with H and W of 1 or more");
        }
        Size size = new Size(luma.size(rank - 2), luma.size(rank - 1));
        long[] shape = luma.shape();
        shape[rank - 2] = Math.ceilDiv(size.height(), 2);
        shape[rank - 1] = Math.ceilDiv(size.width(), 2);
        Plane y = plane(operand, luma, rank);
        Layout chroma = operands.get(operand + 1);
        if (order == Order.I420) {
            Layout last = operands.get(operand + 2);
            requireShape(role + " has the U plane ", chroma, shape);
            requireShape(role + " has the V plane ", last, shape);
            return frame(luma, size, y, plane(operand + 1, chroma, rank), plane(operand + 2, last, rank));
        }
        long[] pairs = Arrays.copyOf(shape, rank + 1);
        pairs[rank] = 2;
        shape[rank - 1] *= 2;
        requireShape(role + " has the plane of U and V ", chroma, chroma.rank() > rank ? pairs : shape);
        Layout paired = chroma.reshape(pairs);
        return interleaved(luma, size, y, plane(operand + 1, paired, rank), paired.stride(rank));
    }

    private static boolean hasPixels(Layout in, int rank) {
        return in.rank() == rank && in.size(rank - 2) > 0 && in.size(rank - 1) > 0;
    }

    private static void requireShape(String role, Layout plane, long[] expected) {
        if (!Arrays.equals(plane.shape(), expected)) {
            throw new IllegalArgumentException(role + plane + "; expected " + Arrays.toString(expected));
        }
    }

    private static Plane plane(int operand, Layout in, int rank) {
        return new Plane(operand, 0, rank == 3 ? in.stride(0) : 0, in.stride(rank - 2), in.stride(rank - 1));
    }

    private Input interleaved(Layout luma, Size size, Plane y, Plane first, long toSecond) {
        Plane second = first.movedBy(toSecond);
        return order == Order.NV12 ? frame(luma, size, y, first, second) : frame(luma, size, y, second, first);
    }

    private static Input frame(Layout luma, Size size, Plane y, Plane u, Plane v) {
        return new Input(
                List.of(y, u, v),
                luma.rank() == 3 ? luma.size(0) : 1,
                size,
                new Pictures.Axis(Arrangement.COLOURS, 0),
                null);
    }

    FixedLaunches.Video colours() {
        return new FixedLaunches.Video(fullRange ? 0 : 16, factors(), !isPacked(order));
    }

    private List<Double> factors() {
        if (!bt709 && !fullRange) {
            // OpenCV's, which are the standard's to about three places.
            return List.of(1220542 / 0x1p20, 1673527 / 0x1p20, -409993 / 0x1p20, -852492 / 0x1p20, 2116026 / 0x1p20);
        }
        double red = bt709 ? 0.2126 : 0.299;
        double blue = bt709 ? 0.0722 : 0.114;
        double green = 1 - red - blue;
        double chroma = fullRange ? 1 : 255.0 / 224;
        double redV = 2 * (1 - red) * chroma;
        double blueU = 2 * (1 - blue) * chroma;
        return List.of(fullRange ? 1 : 255.0 / 219, redV, -blueU * blue / green, -redV * red / green, blueU);
    }

    @Override
    public String toString() {
        return order + (planes ? " planes" : "") + (bt709 ? " BT.709" : " BT.601") + (fullRange ? " full range" : "");
    }
}
